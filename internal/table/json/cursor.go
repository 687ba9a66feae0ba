package json

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// maxDepth is how deep objects and arrays may nest.
const maxDepth = 100

// span is where a value stands in a chunk. The zero span is a value that is missing.
type span struct{ from, to int32 }

// cursor walks JSON text and checks its syntax. After a fault it stands at the end, so every loop stops.
type cursor struct {
	text             string
	at               int
	doubleQuotesOnly bool
	// fault says what is wrong at faultAt. It is empty while all is well.
	fault   string
	faultAt int
}

func (c *cursor) fail(fault string) {
	if c.fault == "" {
		c.fault, c.faultAt = fault, c.at
	}
	c.at = len(c.text)
}

func (c *cursor) expected(what string) {
	found := "the end of the text"
	if rest := c.text[c.at:]; rest != "" {
		line, _, _ := strings.Cut(rest, "\n")
		found = text.Quote(strings.ToValidUTF8(line[:min(len(line), 20)], ""))
	}
	c.fail(fmt.Sprintf("expected %s but found %s", what, found))
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }

func isQuote(b byte) bool { return b == '"' || b == '\'' }

// peek moves past spaces and returns the next byte, or 0 at the end.
func (c *cursor) peek() byte {
	for ; c.at < len(c.text); c.at++ {
		if b := c.text[c.at]; b > ' ' || !isSpace(b) {
			return b
		}
	}
	return 0
}

// enter moves past an opening bracket and reports whether an item follows.
func (c *cursor) enter(closer byte) bool {
	if c.at++; c.peek() == closer {
		c.at++
		return false
	}
	return true
}

// more moves past what follows an item and reports whether it was a comma.
func (c *cursor) more(closer byte) bool {
	b := c.peek()
	if b != ',' && b != closer {
		c.expected("a comma or " + string(closer))
		return false
	}
	c.at++
	return b == ','
}

// key moves past a member's name and colon, and returns the name with its quotes.
func (c *cursor) key() span {
	if !isQuote(c.peek()) {
		c.expected("a name in quotes")
		return span{}
	}
	name := c.value(0)
	if c.peek() != ':' {
		c.expected("a colon")
		return span{}
	}
	c.at++
	return name
}

// value moves past a value that is inside depth objects and arrays.
func (c *cursor) value(depth int) span {
	first := c.peek()
	from := c.at
	switch {
	case first == '"' || first == '\'' && !c.doubleQuotesOnly:
		c.skipString()
	case first != '{' && first != '[':
		c.skipLiteral()
	case !c.allows(depth):
	case first == '{':
		for more := c.enter('}'); more; more = c.more('}') {
			c.key()
			c.value(depth + 1)
		}
	default:
		for more := c.enter(']'); more; more = c.more(']') {
			c.value(depth + 1)
		}
	}
	return span{int32(from), int32(c.at)}
}

func (c *cursor) allows(depth int) bool {
	if depth >= maxDepth {
		c.fail(fmt.Sprintf("values nest deeper than the limit of %d", maxDepth))
	}
	return depth < maxDepth
}

func (c *cursor) skipString() {
	text, quote := c.text, c.text[c.at]
	for at := c.at + 1; at < len(text); at++ {
		if at += plainBytes(text[at:], quote); at == len(text) {
			break
		}
		switch text[at] {
		case quote:
			c.at = at + 1
			return
		case '\\':
			size := escapeSize(text[at:])
			if size == 0 || c.doubleQuotesOnly && text[at+1] == '\'' {
				c.at = at
				c.expected("a valid escape")
				return
			}
			at += size - 1
		case '\n':
			at = len(text)
		}
	}
	c.fail("a string is not closed on its line")
}

// plainBytes counts bytes at the start of s that are no quote, backslash or line end, a word at a time. It may stop short.
func plainBytes(s string, quote byte) (n int) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(s); n += 8 {
		word := binary.LittleEndian.Uint64(vector.ViewBytes(s[n : n+8]))
		a, b, c := word^ones*uint64(quote), word^ones*'\\', word^ones*'\n'
		if zeros := ((a-ones)&^a | (b-ones)&^b | (c-ones)&^c) & tops; zeros != 0 {
			return n + bits.TrailingZeros64(zeros)/8
		}
	}
	return n
}

// escapeSize returns the length of the escape that starts s, or 0 if it is not one.
func escapeSize(s string) int {
	if len(s) >= 2 && strings.IndexByte(escapeLetters, s[1]) >= 0 {
		return 2
	}
	if _, ok := codeUnit(s); ok {
		return len(`\u0000`)
	}
	return 0
}

const (
	escapeLetters = `'"\/bfnrt`
	escapedBytes  = "'\"\\/\b\f\n\r\t"
)

func codeUnit(s string) (rune, bool) {
	if len(s) < len(`\u0000`) || s[:2] != `\u` {
		return 0, false
	}
	unit, err := strconv.ParseUint(s[2:6], 16, 16)
	return rune(unit), err == nil
}

// skipLiteral moves past a number or a word. NaN and Infinity are allowed, since Python and Spark allow them.
func (c *cursor) skipLiteral() {
	rest, end := c.text[c.at:], 0
	for end < len(rest) && rest[end] > ' ' && rest[end] != ',' && rest[end] != '}' && rest[end] != ']' {
		end++
	}
	if word := rest[:end]; isNumber(word) || word == "null" || word == "true" || word == "false" || textvalue.IsNotFinite(word) {
		c.at += end
	} else {
		c.expected("a value")
	}
}

func isNumber(s string) bool {
	s = strings.TrimPrefix(s, "-")
	rest, ok := cutDigits(s)
	ok = ok && (s[0] != '0' || len(rest) == len(s)-1)
	if ok && rest != "" && rest[0] == '.' {
		rest, ok = cutDigits(rest[1:])
	}
	if ok && len(rest) > 1 && rest[0]|0x20 == 'e' {
		if rest = rest[1:]; rest[0] == '+' || rest[0] == '-' {
			rest = rest[1:]
		}
		rest, ok = cutDigits(rest)
	}
	return ok && rest == ""
}

func cutDigits(s string) (rest string, found bool) {
	n := 0
	for n < len(s) && s[n]-'0' <= 9 {
		n++
	}
	return s[n:], n > 0
}

func (c *cursor) of(s span) string { return c.text[s.from:s.to] }

// unquote returns what a valid string holds, in memory's arena if it has escapes.
func unquote(quoted string, memory *vector.Vector) string {
	s := quoted[1 : len(quoted)-1]
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	plain := memory.Alloc(len(s))[:0]
	for {
		at := strings.IndexByte(s, '\\')
		if at < 0 {
			return vector.View(append(plain, s...))
		}
		plain, s = append(plain, s[:at]...), s[at:]
		r, isUnit := codeUnit(s)
		if !isUnit {
			plain, s = append(plain, escapedBytes[strings.IndexByte(escapeLetters, s[1])]), s[2:]
			continue
		}
		s = s[len(`\u0000`):]
		if low, ok := codeUnit(s); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			r, s = utf16.DecodeRune(r, low), s[len(`\u0000`):]
		}
		plain = utf8.AppendRune(plain, r)
	}
}
