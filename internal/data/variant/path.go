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

// Follow returns the part of v that the path leads to, if it has one.
func (p Path) Follow(v Value) (part Value, found bool) {
	for _, next := range p {
		switch kind := v.Kind(); {
		case kind == Object && next.index < 0:
			members := v.Members()
			if v, found = members.Find(next.key); !found {
				return v, false
			}
		case kind == Array && next.index >= 0:
			members := v.Members()
			if next.index >= members.Len {
				return v, false
			}
			v = members.At(next.index)
		default:
			return v, false
		}
	}
	return v, true
}
