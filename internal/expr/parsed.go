package expr

import "strings"

// mostParsed bounds the texts that a ParseCache remembers.
const mostParsed = 1024

// ParseCache keeps what was made of texts. A pattern seldom changes, and one from the other side of a join comes round again.
type ParseCache[T any] struct {
	last  *parsed[T]
	known map[string]*parsed[T]
}

type parsed[T any] struct {
	text  string
	value T
	err   error
}

// Get returns what parse makes of text.
func (c *ParseCache[T]) Get(text string, parse func(string) (T, error)) (T, error) {
	if c.last == nil || c.last.text != text {
		if c.last = c.known[text]; c.last == nil {
			c.add(strings.Clone(text), parse)
		}
	}
	return c.last.value, c.last.err
}

func (c *ParseCache[T]) add(text string, parse func(string) (T, error)) {
	const longestKept = 1 << 10
	c.last = &parsed[T]{text: text}
	c.last.value, c.last.err = parse(text)
	if c.known == nil || len(c.known) == mostParsed {
		c.known = map[string]*parsed[T]{}
	}
	if len(text) <= longestKept {
		c.known[text] = c.last
	}
}
