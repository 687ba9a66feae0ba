package catalogfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
)

const aSize = `a number of bytes, or a size such as "4TB"`

// reader takes values from well-formed JSON, and keeps the first fault with its line. After one, what it returns means nothing.
type reader struct {
	text string
	// within names the table that is being read.
	within string
	err    error
}

// value is a field or an element. One that is missing has the place of its object.
type value struct {
	gjson.Result
	// name is what a message calls it.
	name string
}

func (r *reader) failf(at value, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %s%s", 1+strings.Count(r.text[:at.Index], "\n"), r.within, fmt.Sprintf(format, args...))
	}
}

func (r *reader) must(v value, ok bool, be string) bool {
	if !ok && v.Exists() {
		r.failf(v, "%s must be %s", v.name, be)
	} else if !ok {
		r.failf(v, "%s is missing: it must be %s", v.name, be)
	}
	return ok
}

// members lists the fields of an object, each under its own name.
func (r *reader) members(v value) (members []value) {
	if r.must(v, v.IsObject(), "an object, in { }") {
		v.ForEach(func(key, member gjson.Result) bool {
			members = append(members, value{member, key.Str})
			return true
		})
	}
	return members
}

// fields returns a way to get those of an object, which may have only the known ones and a comment.
func (r *reader) fields(v value, known ...string) func(name string) value {
	found := make([]gjson.Result, len(known))
	for _, member := range r.members(v) {
		switch at := slices.Index(known, member.name); {
		case member.name == "comment" || r.err != nil:
		case at < 0:
			r.failf(member, "%s has no field %q%s", v.name, member.name, diag.Suggest(member.name, known))
		case found[at].Exists():
			r.failf(member, "%s has %q twice", v.name, member.name)
		default:
			found[at] = member.Result
		}
	}
	return func(name string) value {
		field := found[slices.Index(known, name)]
		if !field.Exists() {
			field.Index = v.Index
		}
		return value{field, `"` + name + `"`}
	}
}

// elements lists those of an array, and calls each by a noun.
func (r *reader) elements(v value, noun string) (elements []value) {
	if r.must(v, v.IsArray(), "a list, in [ ]") {
		v.ForEach(func(_, element gjson.Result) bool {
			elements = append(elements, value{element, noun})
			return true
		})
	}
	return elements
}

func (r *reader) words(v value) string {
	r.must(v, v.Type == gjson.String && v.Str != "", "a text in quotes")
	return v.Str
}

func (r *reader) size(v value) int64 {
	size, err := bytesize.Parse(strings.Trim(v.Raw, `"`))
	r.must(v, err == nil && size >= 0, aSize)
	return size
}

func (r *reader) count(v value) int64 {
	n, err := strconv.ParseInt(v.Raw, 10, 64)
	r.must(v, err == nil && n >= 0, "a whole number, from 0 up")
	return n
}

func (r *reader) countOr(v value, otherwise int64) int64 {
	if !v.Exists() {
		return otherwise
	}
	return r.count(v)
}

// scalar returns a text, or a number or a boolean as it was written.
func (r *reader) scalar(v value) string {
	if r.must(v, v.Type != gjson.JSON, "a text, a number, true, false or null"); v.Type == gjson.String {
		return v.Str
	}
	return v.Raw
}
