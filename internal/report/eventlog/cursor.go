package eventlog

import (
	"bytes"
	"encoding/json"
	"iter"
	"strconv"
)

// cursor reads an event's JSON in one pass. A plan nests hundreds deep, and gjson would scan it again at each level.
// encoding/json would copy every string, though most of a line is skipped, and a line may have 64 MiB.
// After a fault every read gives the zero value.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) fail() { c.rest, c.bad = nil, true }

func (c *cursor) peek() byte {
	for ; len(c.rest) > 0; c.rest = c.rest[1:] {
		if c.rest[0] > ' ' {
			return c.rest[0]
		}
	}
	return 0
}

func (c *cursor) take(b byte) bool {
	if c.peek() != b {
		return false
	}
	c.rest = c.rest[1:]
	return true
}

// fields yields the keys of an object. A value that is left unread is skipped, as is anything but an object.
func (c *cursor) fields() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for more := c.open('{', '}'); more; more = c.next('}') {
			key := c.raw()
			if !c.take(':') {
				c.fail()
				return
			}
			unread := len(c.rest)
			if !yield(key) {
				return
			}
			if len(c.rest) == unread {
				c.skip()
			}
		}
	}
}

// items stops at each value of an array, which must be read.
func (c *cursor) items() func(yield func() bool) {
	return func(yield func() bool) {
		for more := c.open('[', ']'); more && yield(); {
			more = c.next(']')
		}
	}
}

func (c *cursor) open(opener, closer byte) bool {
	if !c.take(opener) {
		c.skip()
		return false
	}
	return !c.take(closer)
}

func (c *cursor) next(closer byte) bool {
	if c.take(',') {
		return true
	}
	if !c.take(closer) {
		c.fail()
	}
	return false
}

// raw returns a string with its escapes, or a number or a word. It skips an object or an array.
func (c *cursor) raw() []byte {
	switch c.peek() {
	case '"':
		return c.quoted()
	case '{', '[':
		c.skip()
		return nil
	}
	end := 0
	for end < len(c.rest) && c.rest[end] > ' ' && c.rest[end] != ',' && c.rest[end] != '}' && c.rest[end] != ']' {
		end++
	}
	word := c.rest[:end]
	if c.rest = c.rest[end:]; end == 0 {
		c.fail()
	}
	return word
}

func (c *cursor) quoted() []byte {
	for end := 1; ; end++ {
		n := bytes.IndexByte(c.rest[end:], '"')
		if n < 0 {
			c.fail()
			return nil
		}
		end += n
		start := end
		for c.rest[start-1] == '\\' {
			start--
		}
		if (end-start)%2 == 0 {
			text := c.rest[1:end]
			c.rest = c.rest[end+1:]
			return text
		}
	}
}

func (c *cursor) skip() {
	if b := c.peek(); b != '{' && b != '[' {
		c.raw()
		return
	}
	for depth := 0; len(c.rest) > 0; {
		switch c.rest[0] {
		case '"':
			c.quoted()
			continue
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		}
		if c.rest = c.rest[1:]; depth == 0 {
			return
		}
	}
	c.fail()
}

// text returns about the first most bytes of a string, or "" for null.
func (c *cursor) text(most int) string {
	isString := c.peek() == '"'
	if raw := c.raw(); isString {
		return unescape(raw, most)
	}
	return ""
}

func unescape(raw []byte, most int) string {
	const longestEscape = len(`\u0000`)
	if raw = raw[:min(len(raw), most)]; bytes.IndexByte(raw, '\\') < 0 {
		return string(raw)
	}
	var text string
	for cut := range min(longestEscape, len(raw)) {
		if json.Unmarshal([]byte(`"`+string(raw[:len(raw)-cut])+`"`), &text) == nil {
			break
		}
	}
	return text
}

// count reads a whole number, with or without quotes. Spark marks one that is absent with -1, which gives 0.
func (c *cursor) count() int64 {
	// Sums of many such numbers must not overflow.
	const most = 1 << 50
	n, _ := strconv.ParseInt(string(c.raw()), 10, 64)
	return min(max(n, 0), most)
}
