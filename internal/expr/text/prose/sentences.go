// Package prose finds sentences and words where Java's BreakIterator does. Its rules are older than Unicode's, and differ:
// a hyphen joins words, and a line's end does not end a sentence.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const paragraphEnd = '\u2029'

func isSpace(c rune) bool {
	return strings.ContainsRune("\t\r\f\n\u2028", c) || unicode.Is(unicode.Zs, c)
}
func isDanda(c rune) bool      { return c == '।' || c == '॥' }
func isTerminator(c rune) bool { return strings.ContainsRune("!?。！？", c) }
func isPeriod(c rune) bool     { return c == '.' || c == '．' }
func isQuote(c rune) bool      { return c == '"' || c == '\'' }
func isCloser(c rune) bool     { return isQuote(c) || unicode.In(c, unicode.Pe, unicode.Pf) }
func isMark(c rune) bool       { return c >= utf8.RuneSelf && unicode.In(c, unicode.Mn, unicode.Me) }
func isFormat(c rune) bool     { return c >= utf8.RuneSelf && unicode.Is(unicode.Cf, c) }

// isOpener reports whether c may come before the first letter of a sentence.
func isOpener(c rune) bool {
	return isQuote(c) || !unicode.IsLetter(c) && !unicode.IsNumber(c) && !isSpace(c) && !isCloser(c) && !isTerminator(c) && !isPeriod(c) && c != ',' && c != paragraphEnd
}

// skip returns the offset after the characters that pass a test. Marks and format characters always do.
func skip(s string, at int, passes func(rune) bool) int {
	for i, c := range s[at:] {
		if !isMark(c) && !isFormat(c) && !passes(c) {
			return at + i
		}
	}
	return len(s)
}

// Splitter cuts a text into sentences.
type Splitter struct {
	// Rest is what has not been cut off.
	Rest string
	// pastFallback is how much of the text followed the last vain search for a letter, plus one. Any period before that is known to lead to it.
	pastFallback int
}

// Next cuts off a sentence.
func (p *Splitter) Next() (sentence string) {
	end := p.firstEnd(p.Rest)
	sentence, p.Rest = p.Rest[:end], p.Rest[end:]
	return sentence
}

func (p *Splitter) firstEnd(s string) int {
	_, plain := utf8.DecodeRuneInString(s) // the end of the last character that does not follow a period
	for at := 0; at < len(s); {
		c, size := utf8.DecodeRuneInString(s[at:])
		switch at += size; {
		case c == paragraphEnd:
			return skip(s, at, func(rune) bool { return false })
		case isDanda(c):
			return skip(s, at, isSpace)
		case isTerminator(c):
			at = skip(s, skip(s, at, func(c rune) bool { return isTerminator(c) || isPeriod(c) || isCloser(c) }), isSpace)
			return len(s) - len(strings.TrimPrefix(s[at:], string(paragraphEnd)))
		case isPeriod(c) && p.pastFallback > 0 && len(s)-at >= p.pastFallback:
			return plain
		case isPeriod(c):
			closed := skip(s, at, func(c rune) bool { return isPeriod(c) || isCloser(c) })
			spaced := skip(s, closed, isSpace)
			at = skip(s, spaced, isOpener)
			first, _ := utf8.DecodeRuneInString(s[at:])
			// After two spaces or a quote, any letter starts a sentence.
			eager := utf8.RuneCountInString(s[closed:spaced]) > 1 || spaced == closed && isQuote(rune(s[closed-1]))
			if unicode.IsLetter(first) && (at > spaced || eager || spaced > closed && !unicode.IsLower(first)) {
				return spaced
			} else if at > spaced && (eager || at == len(s)) {
				p.pastFallback = len(s) - at + 1
				return plain // Java falls back on it if the letter that it awaits does not come
			}
		default:
			plain = at
		}
	}
	return len(s)
}
