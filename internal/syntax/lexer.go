package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	tokenEnd tokenKind = iota
	tokenWord
	tokenQuotedWord
	// tokenIdentifierClause is a whole IDENTIFIER(...). The parser makes it of the lexer's tokens.
	tokenIdentifierClause
	tokenNumber
	tokenString
	tokenSymbol
	tokenComment
	// tokenUnclosed is a string, quoted name or comment that runs to the end.
	tokenUnclosed
)

type token struct {
	kind       tokenKind
	start, end int
	// key is what the grammar matches: a symbol, or a word in upper case.
	key string
}

// symbols has the operators of several characters, longest first.
var symbols = [...]string{"<=>", ">>>", "/*+", "<=", ">=", "<>", "!=", "==", "!<", "!>", "||", "|>", "::", "->", "=>", "<<", ">>"}

type lexer struct {
	text   string
	at     int
	inHint bool
}

func (l *lexer) next() token {
	l.skipSpace()
	start := l.at
	kind := l.scan()
	return token{kind: kind, start: start, end: l.at}
}

func (l *lexer) skipSpace() {
	for l.at < len(l.text) {
		r, size := utf8.DecodeRuneInString(l.text[l.at:])
		if !unicode.IsSpace(r) && r != '\ufeff' {
			return
		}
		l.at += size
	}
}

func (l *lexer) scan() tokenKind {
	rest := l.text[l.at:]
	if rest == "" {
		return tokenEnd
	}
	switch c := rest[0]; {
	case strings.HasPrefix(rest, "--"):
		return l.lineComment()
	case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*+"):
		return l.blockComment()
	case c == '\'' || c == '"':
		return l.quoted(tokenString)
	case c == '`':
		return l.quoted(tokenQuotedWord)
	case (c == 'r' || c == 'R') && len(rest) > 1 && (rest[1] == '\'' || rest[1] == '"'):
		return l.rawString()
	}
	word, number := wordLength(rest), numberLength(rest)
	switch {
	case number > 0 && number >= word:
		l.at += number
		return tokenNumber
	case word > 0:
		l.at += word
		return tokenWord
	}
	l.at += l.symbolLength(rest)
	return tokenSymbol
}

func (l *lexer) symbolLength(rest string) int {
	if l.inHint && strings.HasPrefix(rest, "*/") {
		l.inHint = false
		return 2
	}
	for _, symbol := range symbols {
		if strings.HasPrefix(rest, symbol) {
			l.inHint = l.inHint || symbol == "/*+"
			return len(symbol)
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	return size
}

// lineComment reads to the end of the line. A final backslash continues it.
func (l *lexer) lineComment() tokenKind {
	for l.at < len(l.text) && l.text[l.at] != '\n' && l.text[l.at] != '\r' {
		if strings.HasPrefix(l.text[l.at:], "\\\n") {
			l.at++
		}
		l.at++
	}
	return tokenComment
}

// blockComment reads a comment and those nested in it.
func (l *lexer) blockComment() tokenKind {
	for depth := 0; l.at < len(l.text); {
		switch rest := l.text[l.at:]; {
		case strings.HasPrefix(rest, "/*") && !strings.HasPrefix(rest, "/*+"):
			depth++
			l.at += 2
		case strings.HasPrefix(rest, "*/"):
			l.at += 2
			if depth--; depth == 0 {
				return tokenComment
			}
		default:
			l.at++
		}
	}
	return tokenUnclosed
}

func (l *lexer) quoted(kind tokenKind) tokenKind {
	quote := l.text[l.at]
	for l.at++; l.at < len(l.text); l.at++ {
		switch c := l.text[l.at]; {
		case c == '\\' && kind == tokenString:
			l.at++
		case c == quote:
			l.at++
			if l.at == len(l.text) || l.text[l.at] != quote {
				return kind
			}
		}
	}
	l.at = len(l.text)
	return tokenUnclosed
}

func (l *lexer) rawString() tokenKind {
	length := strings.IndexByte(l.text[l.at+2:], l.text[l.at+1])
	if length < 0 {
		l.at = len(l.text)
		return tokenUnclosed
	}
	l.at += length + 3
	return tokenString
}

// wordLength measures an unquoted identifier, which may begin with a digit.
func wordLength(text string) int {
	for i, r := range text {
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return i
		}
	}
	return len(text)
}

// numberLength measures a number with its exponent and type suffix. It is 0
// for the ".1" of t.1a, which is a dot and a name.
func numberLength(text string) int {
	end := skipDigits(text, 0)
	whole := end
	if end < len(text) && text[end] == '.' {
		end = skipDigits(text, end+1)
	}
	if whole == 0 && end <= 1 {
		return 0
	}
	end = skipExponent(text, end)
	suffix := wordLength(text[end:])
	switch strings.ToUpper(text[end : end+suffix]) {
	case "", "D", "F", "BD":
		return end + suffix
	case "L", "S", "Y":
		if end == whole {
			return end + suffix
		}
	}
	return whole
}

func skipExponent(text string, at int) int {
	if at == len(text) || text[at] != 'e' && text[at] != 'E' {
		return at
	}
	digits := at + 1
	if digits < len(text) && (text[digits] == '+' || text[digits] == '-') {
		digits++
	}
	if end := skipDigits(text, digits); end > digits {
		return end
	}
	return at
}

func skipDigits(text string, at int) int {
	for at < len(text) && '0' <= text[at] && text[at] <= '9' {
		at++
	}
	return at
}
