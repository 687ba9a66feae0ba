package json

import (
	"fmt"
	"strings"

	"github.com/tenon-sql/tenon/internal/data/textvalue"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/text"
)

// maxNames is how many different names the objects at one place may have. More mean that the names are data.
const maxNames = 10000

// sorts is a set of the sorts of JSON value, without null.
type sorts uint8

const (
	sawBool sorts = 1 << iota
	sawNumber
	sawString
	sawEmptyString
	sawNotFinite // a string such as "NaN", which is how a double that JSON lacks is written
	sawObject
	sawArray
)

// shape is what a sample says about the values at one place in the records.
type shape struct {
	sorts   sorts
	numbers textvalue.Numbers
	members map[string]*shape
	element *shape
}

// shaper adds values to shapes.
type shaper struct {
	records
	memory *vector.Vector
}

func (t *table) shapeOf(chunk *text.Chunk) (*shape, error) {
	s, top := shaper{memory: vector.New(types.String)}, &shape{}
	for s.reset(chunk, t); s.next(); {
		if s.mode != text.FailFast && s.fault == "" {
			// A record that will be skipped must not shape the table.
			if s.value(0); s.fault == "" {
				s.at = s.start
			}
		}
		if s.fault == "" {
			s.add(top, 0)
		}
		if s.fault != "" {
			if err := s.skipFault(); err != nil {
				return nil, err
			}
		}
	}
	return top, nil
}

func (s *shaper) add(to *shape, depth int) {
	switch first := s.peek(); {
	case first != '{' && first != '[':
		if value := s.of(s.value(depth)); s.fault == "" {
			to.addScalar(value)
		}
	case !s.allows(depth):
	case first == '{':
		to.sorts |= sawObject
		for more := s.enter('}'); more; more = s.more('}') {
			if name := s.key(); s.fault == "" {
				s.add(to.member(unquote(s.of(name), s.memory)), depth+1)
			}
		}
	default:
		if to.sorts |= sawArray; to.element == nil {
			to.element = &shape{}
		}
		for more := s.enter(']'); more; more = s.more(']') {
			s.add(to.element, depth+1)
		}
	}
}

func (s *shape) addScalar(value string) {
	switch {
	case value == "null":
	case value == "true" || value == "false":
		s.sorts |= sawBool
	case isQuote(value[0]) && len(value) == 2:
		s.sorts |= sawEmptyString
	case !isQuote(value[0]) && s.numbers.Add(value):
		s.sorts |= sawNumber
	case isQuote(value[0]) && textvalue.IsNotFinite(value[1:len(value)-1]):
		s.sorts |= sawNotFinite
		s.numbers.Add("NaN")
	default:
		s.sorts |= sawString
	}
}

func (s *shape) member(name string) *shape {
	member := s.members[name]
	if member == nil {
		if member = (&shape{}); s.members == nil {
			s.members = map[string]*shape{}
		}
		if len(s.members) <= maxNames {
			s.members[strings.Clone(name)] = member
		}
	}
	return member
}

func (s *shape) merge(o *shape) {
	s.sorts |= o.sorts
	s.numbers.Merge(o.numbers)
	for name, member := range o.members {
		s.member(name).merge(member)
	}
	if s.element == nil {
		s.element = o.element
	} else if o.element != nil {
		s.element.merge(o.element)
	}
}

// isEmpty reports whether there was nothing but nulls and empty strings, arrays and objects.
func (s *shape) isEmpty() bool {
	for _, member := range s.members {
		if !member.isEmpty() {
			return false
		}
	}
	return s.sorts&^(sawEmptyString|sawObject|sawArray) == 0 && (s.element == nil || s.element.isEmpty())
}

func (s *shape) checkNames(path string) error {
	if len(s.members) > maxNames {
		return fmt.Errorf("%s has objects with more than %d different names; give a schema that reads them as a MAP", path, maxNames)
	}
	for _, member := range s.members {
		if err := member.checkNames(path); err != nil {
			return err
		}
	}
	if s.element == nil {
		return nil
	}
	return s.element.checkNames(path)
}
