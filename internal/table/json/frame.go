package json

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/table/text"
)

// position says what may come next in a file of arrays.
type position uint8

const (
	undecided     position = iota // nothing has been seen
	betweenArrays                 // an array
	afterBracket                  // an object or the array's end
	afterObject                   // a comma or the array's end
	afterComma                    // an object
)

// framer cuts a file between its top objects, which follow one another or stand in arrays.
type framer struct {
	// hasArrays is set before the file's first chunk is handed out, and so may be read by its decoder.
	hasArrays bool
	position  position
}

func (f *framer) Frame(chunk *text.Chunk) (from, to int, err error) {
	c := cursor{text: chunk.Text}
	if f.position == undecided {
		if c.peek(); c.at == len(c.text) {
			return c.at, c.at, nil
		}
		f.position, f.hasArrays = betweenArrays, c.peek() == '['
	}
	if !f.hasArrays {
		if chunk.Last {
			return 0, len(chunk.Text), nil
		}
		return 0, lastBoundary(chunk.Text), nil
	}
	for moved := true; moved; {
		c.peek()
		moved = c.at < len(c.text) && f.advance(&c)
	}
	if chunk.Last && f.position != betweenArrays {
		c.fail("the file ends inside an array")
	}
	if c.fault != "" {
		return 0, 0, syntaxError(chunk, &c)
	}
	return 0, c.at, nil
}

// lastBoundary returns the start of the last object that follows another on a new line. No value holds such a place.
func lastBoundary(s string) int {
	for end := len(s); ; {
		if end = strings.LastIndexAny(s[:end], "\r\n"); end < 0 {
			return 0
		}
		c := cursor{text: s, at: end}
		for end > 0 && isSpace(s[end-1]) {
			end--
		}
		if end > 0 && s[end-1] == '}' && c.peek() == '{' {
			return c.at
		}
	}
}

// advance moves past a bracket, a comma or a whole object, and reports whether it could.
func (f *framer) advance(c *cursor) bool {
	switch b := c.text[c.at]; {
	case b == '{' && (f.position == afterBracket || f.position == afterComma):
		end := objectEnd(c.text, c.at)
		if end >= 0 {
			c.at, f.position = end, afterObject
		}
		return end >= 0
	case b == '[' && f.position == betweenArrays:
		f.position = afterBracket
	case b == ']' && (f.position == afterBracket || f.position == afterObject):
		f.position = betweenArrays
	case b == ',' && f.position == afterObject:
		f.position = afterComma
	default:
		c.expected(map[position]string{
			betweenArrays: "the end of the file", afterBracket: "an object", afterComma: "an object", afterObject: "a comma or ]",
		}[f.position])
		return false
	}
	c.at++
	return true
}

// objectEnd returns the position after an object, or -1 if the text ends first. Only braces and strings are checked.
func objectEnd(s string, at int) int {
	for depth := 0; at < len(s); at++ {
		switch s[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at + 1
			}
		case '"', '\'':
			quote := s[at]
			for at++; at < len(s) && s[at] != quote && s[at] != '\n'; at++ {
				if s[at] == '\\' {
					at++
				}
			}
		}
	}
	return -1
}

func syntaxError(chunk *text.Chunk, c *cursor) error {
	return chunk.Errorf(c.faultAt, "malformed JSON: %s", c.fault)
}

// records walks the top objects of a chunk.
type records struct {
	cursor
	chunk   *text.Chunk
	mode    text.Mode
	inArray bool
	// anyValue says that a record need not be an object.
	anyValue bool
	// start is where the current record starts.
	start int
}

func (r *records) reset(chunk *text.Chunk, t *table) {
	*r = records{
		cursor: cursor{text: chunk.Text, doubleQuotesOnly: t.doubleQuotesOnly},
		chunk:  chunk, mode: t.config.Mode, inArray: chunk.Framer.(*framer).hasArrays, anyValue: t.wholeRecords,
	}
}

// next moves to the next record and reports whether there is one. If it is not an object, that is a fault.
func (r *records) next() bool {
	b := r.peek()
	for ; r.inArray && (b == '[' || b == ']' || b == ','); b = r.peek() {
		r.at++ // the framer has checked these
	}
	if r.start = r.at; r.at == len(r.text) {
		return false
	}
	if b != '{' && !r.anyValue {
		r.expected("an object")
	}
	return true
}

// skipFault returns the current record's fault as an error or, if the mode allows it, moves on to the next line.
func (r *records) skipFault() error {
	// An array among the objects holds rows, which skipping it would lose.
	if r.mode == text.FailFast || r.inArray || r.text[r.start] == '[' && !r.anyValue {
		return syntaxError(r.chunk, &r.cursor)
	}
	r.fault, r.at = "", len(r.text)
	if end := strings.IndexByte(r.text[r.start:], '\n'); end >= 0 {
		r.at = r.start + end
	}
	return nil
}
