package jsontext

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Path is a list of steps into a value, such as $.a[0]['b c'][*].
type Path []step

type step struct {
	name  string
	index int
}

// The indexes of steps that are not to one element.
const (
	byName       = -1
	everyElement = -2
)

// ParsePath reads a path. One with * for a name leads nowhere in Spark, and so is none.
func ParsePath(s string) (path Path, ok bool) {
	for s, ok = strings.CutPrefix(s, "$"); ok && s != ""; {
		next := step{index: byName}
		switch {
		case s[0] == '.':
			end := 1 + strings.IndexAny(s[1:]+".", ".[")
			next.name, s, ok = strings.TrimLeft(s[1:end], " "), s[end:], end > 1 && s[1] != '*'
		case strings.HasPrefix(s, "['"):
			next.name, s, ok = strings.Cut(strings.TrimLeft(s[2:], " "), "']")
			ok = ok && next.name != "" && next.name != "*" && !strings.Contains(next.name, "'")
		case strings.HasPrefix(s, "[*]"):
			next.index, s = everyElement, s[3:]
		default:
			inside, rest, closed := strings.Cut(s[1:], "]")
			index, err := strconv.ParseUint(strings.TrimLeft(inside, " "), 10, 31)
			next.index, s, ok = int(index), rest, closed && s[0] == '[' && err == nil
		}
		path = append(path, next)
	}
	return path, ok
}

// style says how what a path ends at is written.
type style struct {
	form
	escapeFrom rune
}

type form uint8

const (
	bare      form = iota // a string has no quotes
	quoted                // as JSON
	flattened             // an array leaves only its elements, and so do those within it
)

// Append appends what the path leads to, a string without its quotes, and reports whether there is anything.
func (p Path) Append(dst []byte, value gjson.Result) ([]byte, bool) {
	return p.append(dst, value, style{bare, EscapeSurrogates})
}

func (p Path) append(dst []byte, value gjson.Result, s style) (_ []byte, found bool) {
	switch {
	case len(p) == 0 && value.Type == gjson.String && s.form == bare:
		return append(dst, value.Str...), true
	case len(p) == 0 && value.IsArray() && s.form == flattened:
		dst, count := p.appendEach(dst, value, s)
		return dst, count > 0
	case len(p) == 0:
		return AppendCompact(dst, value, s.escapeFrom), true
	case p[0].index == byName && !value.IsObject(), p[0].index != byName && !value.IsArray():
		return dst, false
	case p[0].index == everyElement:
		return p[1:].appendList(dst, value, s)
	case p[0].index >= 0 && len(p) > 1 && p[1].index == everyElement:
		s.form = quoted
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if p[0].index == byName && key.Str == p[0].name && member.Type != gjson.Null || p[0].index == int(key.Num) {
			dst, found = p[1:].append(dst, member, s)
		}
		return !found
	})
	return dst, found
}

// appendList appends an array of what the path leads to in each element. A second [*] at once flattens it instead.
// A lone value has no brackets, unless it is within a list that is quoted.
func (p Path) appendList(dst []byte, array gjson.Result, outer style) ([]byte, bool) {
	inner, bracketed := style{max(outer.form, quoted), outer.escapeFrom}, outer.form == quoted
	if len(p) > 0 && p[0].index == everyElement {
		p, inner.form, bracketed = p[1:], flattened, true
	} else if !bracketed {
		inner.escapeFrom = EscapeNone // Spark gathers such a list with another writer.
	}
	start := len(dst)
	dst, count := p.appendEach(append(dst, '['), array, inner)
	if count == 1 && !bracketed {
		return append(dst[:start], dst[start+1:]...), true
	}
	return append(dst, ']'), count > 0
}

// appendEach appends what the path leads to in each element, with commas between, and counts those that have something.
func (p Path) appendEach(dst []byte, array gjson.Result, s style) (_ []byte, count int) {
	array.ForEach(func(_, element gjson.Result) bool {
		if more, found := p.append(dst, element, s); found {
			dst, count = append(more, ','), count+1
		}
		return true
	})
	return dst[:len(dst)-min(count, 1)], count
}
