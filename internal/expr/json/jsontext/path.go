package jsontext

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/expr/textual"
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

// Append appends what the path leads to, a string without its quotes, and reports whether there is anything.
func (p Path) Append(dst []byte, value gjson.Result) ([]byte, bool) {
	return p.append(dst, value, false)
}

func (p Path) append(dst []byte, value gjson.Result, inList bool) (_ []byte, found bool) {
	switch {
	case len(p) == 0 && value.Type == gjson.String && !inList:
		return append(dst, value.Str...), true
	case len(p) == 0:
		return AppendCompact(dst, value), true
	case len(p) > 1 && p[0].index == everyElement && p[1].index == everyElement && value.IsArray():
		return p[2:].appendFlat(dst, value)
	case p[0].index == everyElement && value.IsArray():
		return p[1:].appendEach(dst, value, inList)
	case p[0].index == byName && !value.IsObject(), p[0].index != byName && !value.IsArray():
		return dst, false
	}
	value.ForEach(func(key, member gjson.Result) bool {
		if p[0].index == byName && key.Str == p[0].name && member.Type != gjson.Null || p[0].index == int(key.Num) {
			dst, found = p[1:].append(dst, member, inList || len(p) > 1 && p[0].index >= 0 && p[1].index == everyElement)
		}
		return !found
	})
	return dst, found
}

// appendEach appends an array of what the path leads to in each element. One such value at the top has no brackets.
func (p Path) appendEach(dst []byte, array gjson.Result, inList bool) ([]byte, bool) {
	start, count := len(dst), 0
	dst = append(dst, '[')
	array.ForEach(func(_, element gjson.Result) bool {
		if more, found := p.append(dst, element, true); found {
			dst, count = append(more, ','), count+1
		}
		return true
	})
	if count == 1 && !inList {
		return append(dst[:start], dst[start+1:len(dst)-1]...), true
	}
	return textual.CloseList(dst, ']'), count > 0
}

// appendFlat is appendEach for [*][*], which goes into all the arrays within an array.
func (p Path) appendFlat(dst []byte, array gjson.Result) (_ []byte, found bool) {
	var visit func(_, element gjson.Result) bool
	visit = func(_, element gjson.Result) bool {
		if len(p) == 0 && element.IsArray() {
			element.ForEach(visit)
		} else if more, ok := p.append(dst, element, true); ok {
			dst, found = append(more, ','), true
		}
		return true
	}
	dst = append(dst, '[')
	array.ForEach(visit)
	return textual.CloseList(dst, ']'), found
}
