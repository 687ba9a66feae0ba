package variant

import (
	"strconv"
	"strings"
)

// Path leads to a part of a variant.
type Path []step

// step goes to an element, or to a field if its index is negative.
type step struct {
	key   string
	index int
}

// ParsePath reads $ and then any of [1], .key, ['key'] and ["key"].
func ParsePath(text string) (path Path, ok bool) {
	text, ok = strings.CutPrefix(text, "$")
	for ok && text != "" {
		next := step{index: -1}
		switch {
		case text[0] == '.':
			end := strings.IndexAny(text[1:], ".[") + 1
			if end == 0 {
				end = len(text)
			}
			next.key, text, ok = text[1:end], text[end:], end > 1
		case strings.HasPrefix(text, "['") || strings.HasPrefix(text, `["`):
			next.key, text, _ = strings.Cut(text[2:], text[1:2])
			text, ok = strings.CutPrefix(text, "]")
		case text[0] == '[':
			var digits string
			digits, text, ok = strings.Cut(text[1:], "]")
			index, err := strconv.ParseUint(digits, 10, 31)
			next.index, ok = int(index), ok && err == nil
		default:
			ok = false
		}
		path = append(path, next)
	}
	return path, ok
}

// LastKey returns the key of the last step that goes to a field.
func (p Path) LastKey() (key string, ok bool) {
	for _, next := range p {
		if next.index < 0 {
			key, ok = next.key, true
		}
	}
	return key, ok
}

// Follow returns the part of v that the path leads to. It may be missing.
func (p Path) Follow(v Value) Value {
	for _, next := range p {
		if v.IsMissing() || next.index < 0 && v.Kind() != Object || next.index >= 0 && v.Kind() != Array {
			return Value{}
		}
		switch members := v.Members(); {
		case next.index < 0:
			v = members.Find(next.key)
		case next.index < members.Len:
			v = members.At(next.index)
		default:
			return Value{}
		}
	}
	return v
}
