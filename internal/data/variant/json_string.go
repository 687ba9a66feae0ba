package variant

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

func (p *parser) seesQuote() bool { return p.peek() == '"' || p.Lenient && p.peek() == '\'' }

// quoted reads a string. The result lasts until the next is read.
func (p *parser) quoted() (string, bool) {
	quote := p.peek()
	p.at++
	from, room := p.at, p.unescaped[:0]
	for {
		switch c := p.peek(); {
		case c < ' ' && (!p.Lenient || p.at == len(p.text)):
			return "", false
		case c == quote:
			s := p.text[from:p.at]
			if p.at++; len(room) > 0 {
				p.unescaped = append(room, s...)
				s = vector.View(p.unescaped)
			}
			return s, true
		case c == '\\':
			room = append(room, p.text[from:p.at]...)
			r, ok := p.escape()
			if !ok {
				return "", false
			}
			room, from = utf8.AppendRune(room, r), p.at
		case c < utf8.RuneSelf:
			p.at++
		default:
			r, size := utf8.DecodeRuneInString(p.text[p.at:])
			if size == 1 {
				room, from = utf8.AppendRune(append(room, p.text[from:p.at]...), r), p.at+1
			}
			p.at += size
		}
	}
}

// escape reads from a backslash. Half of a surrogate pair is a question mark, as Java encodes it.
func (p *parser) escape() (rune, bool) {
	r, ok := codeUnit(p.text[p.at:])
	if !ok {
		if p.at++; p.Lenient && p.accept('\'') {
			return '\'', true
		}
		i := strings.IndexByte(`"\/bfnrt`, p.peek())
		if i < 0 {
			return 0, false
		}
		p.at++
		return rune("\"\\/\b\f\n\r\t"[i]), true
	}
	if p.at += len(`\u0000`); !utf16.IsSurrogate(r) {
		return r, true
	}
	low, _ := codeUnit(p.text[p.at:])
	if r = utf16.DecodeRune(r, low); r == unicode.ReplacementChar {
		return '?', true
	}
	p.at += len(`\u0000`)
	return r, true
}

func codeUnit(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || s[:2] != `\u` {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(n), err == nil
}
