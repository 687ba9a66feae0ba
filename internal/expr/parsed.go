package expr

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/expr/charset"
	"github.com/tenon-sql/tenon/internal/expr/javaregex"
	"github.com/tenon-sql/tenon/internal/expr/jsontext"
)

// parsedArguments keeps what a call has made of its patterns.
type parsedArguments struct {
	replacement         javaregex.Replacement
	unit                parseCache[calendar]
	regexes             [2]parseCache[*javaregex.Regex]
	charset             parseCache[*charset.Charset]
	path                parseCache[jsontext.Path]
	pattern, oldPattern parseCache[*spell.Pattern]
}

// mostParsed bounds the texts that a parseCache remembers.
const mostParsed = 1024

// parseCache keeps what was made of texts. A pattern seldom changes, and one from the other side of a join comes round again.
type parseCache[T any] struct {
	last  *parsed[T]
	known map[string]*parsed[T]
}

type parsed[T any] struct {
	text  string
	value T
	err   error
}

func (c *parseCache[T]) get(text string, parse func(string) (T, error)) (T, error) {
	if c.last == nil || c.last.text != text {
		if c.last = c.known[text]; c.last == nil {
			c.add(strings.Clone(text), parse)
		}
	}
	return c.last.value, c.last.err
}

func (c *parseCache[T]) add(text string, parse func(string) (T, error)) {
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
