package jsontext

import (
	"strings"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Dialect lists what a text may have beyond standard JSON.
type Dialect struct {
	SingleQuotes, ControlCharacters, AnyEscape bool
	Comments, BareNames, LeadingZeros          bool
	// NotFinite allows NaN and the infinities as numbers.
	NotFinite bool
}

// notANumber stands for NaN in standard JSON. It is a zero that nobody writes.
const notANumber = "-0.00E-000000000000000000"

// WithNaN returns a parsed value's text with NaN in place of what stands for it.
func WithNaN(raw string) string { return strings.ReplaceAll(raw, notANumber, "NaN") }

// respell rewrites what the dialect allows as standard JSON, and leaves the rest to be refused.
func (d Dialect) respell(s string) string {
	text := make([]byte, 0, len(s))
	// Only an object's names may be bare, so the brackets that are open count.
	var open []byte
	for atName := false; s != ""; {
		c := s[0]
		switch word := s[:wordLength(s)]; {
		case c == '"' || c == '\'' && d.SingleQuotes:
			text, s = d.appendString(text, s)
		case d.Comments && strings.HasPrefix(s, "//"):
			text, s = append(text, ' '), s[lineLength(s):]
			continue
		case d.Comments && strings.HasPrefix(s, "/*"):
			_, rest, closed := strings.Cut(s[2:], "*/")
			if text, s = append(text, ' '), rest; !closed {
				text = append(text, '/')
			}
			continue
		case word == "":
			if text, s = append(text, c), s[1:]; c <= ' ' {
				continue
			}
		case atName && d.BareNames && !strings.Contains(word, "."):
			text, s = append(append(append(text, '"'), word...), '"'), s[len(word):]
		default:
			text, s = d.appendWord(text, word), s[len(word):]
		}
		if c == '{' || c == '[' {
			open = append(open, c)
		} else if (c == '}' || c == ']') && len(open) > 0 {
			open = open[:len(open)-1]
		}
		atName = (c == '{' || c == ',') && len(open) > 0 && open[len(open)-1] == '{'
	}
	return vector.View(text)
}

// wordLength counts the bytes of the number, the keyword or the bare name at the start of s.
func wordLength(s string) (n int) {
	for n < len(s) && (s[n]|0x20-'a' < 26 || s[n]-'0' < 10 || s[n] >= utf8.RuneSelf || strings.IndexByte("_$@#*+-.", s[n]) >= 0) {
		n++
	}
	return n
}

func lineLength(s string) int {
	if end := strings.IndexAny(s, "\r\n"); end >= 0 {
		return end
	}
	return len(s)
}

func (d Dialect) appendWord(text []byte, word string) []byte {
	if d.NotFinite {
		switch word {
		case "NaN":
			return append(text, notANumber...)
		case "Infinity", "+Infinity", "+INF":
			return append(text, "1E999"...)
		case "-Infinity", "-INF":
			return append(text, "-1E999"...)
		}
	}
	if word[0] == '-' {
		text, word = append(text, '-'), word[1:]
	}
	for d.LeadingZeros && len(word) > 1 && word[0] == '0' && word[1]-'0' < 10 {
		word = word[1:]
	}
	return append(text, word...)
}

// appendString appends the string that s starts with, and returns what follows it.
func (d Dialect) appendString(text []byte, s string) (_ []byte, rest string) {
	text = append(text, '"')
	for at := 1; at < len(s); at++ {
		c, escaped := s[at], false
		if c == s[0] {
			return append(text, '"'), s[at+1:]
		}
		if c == '\\' && at+1 < len(s) {
			at++
			c, escaped = s[at], true
			if strings.IndexByte(`"\/bfnrtu`, c) >= 0 || !d.AnyEscape && (c != '\'' || !d.SingleQuotes) {
				text = append(text, '\\', c)
				continue
			}
		}
		if c == '"' || c < ' ' && (escaped || d.ControlCharacters) {
			text = appendUnit(text, rune(c))
		} else {
			text = append(text, c)
		}
	}
	return text, ""
}
