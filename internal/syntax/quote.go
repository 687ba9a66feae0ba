package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// QuoteName returns name in backquotes, safe to place in a statement.
func QuoteName(name string) string {
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func unquoteName(quoted string) string {
	quote := quoted[:1]
	return strings.ReplaceAll(quoted[1:len(quoted)-1], quote+quote, quote)
}

// unquoteString resolves escapes. Two quotes in a row are one, or nothing if adjacentQuotesJoin.
func unquoteString(quoted string, adjacentQuotesJoin bool) string {
	quote := quoted[0]
	if quote == 'r' || quote == 'R' {
		return quoted[2 : len(quoted)-1]
	}
	var out strings.Builder
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		switch rest[0] {
		case '\\':
			text, length := unescape(rest)
			out.WriteString(text)
			rest = rest[length:]
		case quote:
			if !adjacentQuotesJoin {
				out.WriteByte(quote)
			}
			rest = rest[2:]
		default:
			out.WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	return out.String()
}

// unescape reads the backslash sequence that text begins with.
func unescape(text string) (value string, length int) {
	if r, ok := codePoint(text, `\u`, 4, 16); ok {
		if low, ok := codePoint(text[6:], `\u`, 4, 16); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			return string(utf16.DecodeRune(r, low)), 12
		}
		return string(r), 6
	}
	if r, ok := codePoint(text, `\U`, 8, 16); ok {
		return string(r), 10
	}
	if r, ok := codePoint(text, `\`, 3, 8); ok && r < utf8.RuneSelf {
		return string(r), 4
	}
	if i := strings.IndexByte("0bnrtZ", text[1]); i >= 0 {
		return "\x00\b\n\r\t\x1a"[i : i+1], 2
	}
	if text[1] == '%' || text[1] == '_' { // kept for LIKE
		return text[:2], 2
	}
	return text[1:2], 2
}

func codePoint(text, prefix string, digits, base int) (rune, bool) {
	rest, ok := strings.CutPrefix(text, prefix)
	if !ok || len(rest) < digits {
		return 0, false
	}
	code, err := strconv.ParseUint(rest[:digits], base, 31)
	return rune(code), err == nil
}

// str reads a string literal. Adjacent literals are one string.
func (p *parser) str() string { return p.joinedStrings(p.unquote) }

// stringValue is str for a string that is an expression. Only those can be verbatim.
func (p *parser) stringValue() string {
	if !p.dialect.VerbatimStrings {
		return p.str()
	}
	// Spark drops the first character and the last, even where the first is the r of a raw string.
	return p.joinedStrings(func(quoted string) string { return quoted[1 : len(quoted)-1] })
}

func (p *parser) unquote(quoted string) string {
	return unquoteString(quoted, p.dialect.AdjacentQuotesJoin)
}

func (p *parser) joinedStrings(unquote func(string) string) string {
	if p.peek(0).kind != tokenString {
		p.unexpected("a string")
	}
	var text strings.Builder
	for p.peek(0).kind == tokenString {
		text.WriteString(unquote(p.textOf(p.take())))
	}
	return text.String()
}
