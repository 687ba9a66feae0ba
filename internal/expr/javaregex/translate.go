package javaregex

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// translator respells a pattern of Java's for regexp2, which follows .NET.
type translator struct {
	rest string
	out  strings.Builder
	flags
	// outer has the flags to go back to at the end of each open group.
	outer []flags
	// groups says of each open group, after the whole pattern, whether it holds a repeat or an alternative.
	groups  []bool
	repeats int
	// risky is set if a match could take very long.
	risky bool
}

// manyRepeats is how many repeats in a row make a pattern risky.
const manyRepeats = 8

func (t *translator) cut(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) copyBytes(n int) {
	n = min(n, len(t.rest))
	t.out.WriteString(t.rest[:n])
	t.rest = t.rest[n:]
}

func (t *translator) pattern() error {
	for t.groups = []bool{false}; t.rest != ""; {
		last := len(t.groups) - 1
		switch c := t.rest[0]; {
		case t.cut(`\Q`):
			quoted, rest, _ := strings.Cut(t.rest, `\E`)
			for _, c := range quoted {
				t.character(regexp2.Escape(string(c)))
			}
			t.rest = rest
		case c == '\\':
			if err := t.escapeAlone(); err != nil {
				return err
			}
		case t.cut("["):
			if err := t.class(); err != nil {
				return err
			}
		case t.cut("."):
			t.out.WriteString(t.dot())
		case t.cut("^"):
			t.out.WriteString(t.lineStart())
		case t.cut("$"):
			t.out.WriteString(t.lineEnd(t.multiline))
		case isLetter(c):
			t.character(t.rest[:1])
			t.rest = t.rest[1:]
		case t.cut("İ"):
			t.character("İ")
		case t.cut("ı"):
			t.character("ı")
		case c == '(':
			t.groupStart()
		case c == ')' && last > 0:
			t.copyBytes(1)
			t.risky = t.risky || t.groups[last] && strings.IndexAny(t.rest, "*+{") == 0
			t.groups[last-1], t.groups = t.groups[last-1] || t.groups[last], t.groups[:last]
			t.flags, t.outer = t.outer[last-1], t.outer[:last-1]
		default:
			if strings.IndexByte("*+{", c) >= 0 {
				t.repeats++
			}
			t.groups[last] = t.groups[last] || strings.IndexByte("*+{?|", c) >= 0
			t.copyBytes(1)
		}
	}
	t.risky = t.risky || t.repeats >= manyRepeats
	return nil
}

// groupStart copies the start of a group. Of its flags the engine gets only those that it reads as Java does.
func (t *translator) groupStart() {
	before := t.flags
	t.copyBytes(1)
	if t.cut("?") {
		t.out.WriteByte('?')
		rest := strings.TrimLeft(t.rest, "idmsuxU-")
		switch {
		case strings.HasPrefix(rest, ")"), strings.HasPrefix(rest, ":") && rest != t.rest:
			t.set(t.rest[:len(t.rest)-len(rest)])
			t.out.WriteString(t.forEngine())
			if t.rest = rest; t.cut(")") {
				t.out.WriteByte(')')
				return
			}
		case len(t.rest) > 1 && t.rest[0] == '<' && isLetter(t.rest[1]):
			t.copyBytes(strings.IndexByte(t.rest, '>') + 1)
		}
	}
	t.groups, t.outer = append(t.groups, false), append(t.outer, before)
}

func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// character writes what stands for one character.
func (t *translator) character(spelled string) {
	if t.foldsASCII() && len(spelled) == 1 && isLetter(spelled[0]) {
		spelled = "[" + spelled + string(spelled[0]^0x20) + "]"
	} else if t.ignoreCase && t.unicodeCase && (spelled == "i" || spelled == "I" || spelled == "İ" || spelled == "ı") {
		spelled = "[iIİı]" // which are one letter to Java
	}
	t.out.WriteString(spelled)
}

// escapeAlone translates an escape outside a class.
func (t *translator) escapeAlone() error {
	if t.cut(`\Z`) {
		t.out.WriteString(t.lineEnd(false))
		return nil
	}
	spelled, isClass, err := t.escape()
	switch {
	case err != nil:
		return err
	case isClass, t.foldsASCII() && len(spelled) > 2 && strings.IndexByte("xu0", spelled[1]) >= 0:
		spelled = t.bracketed(spelled)
	case t.foldsASCII() && len(spelled) > 1 && strings.IndexByte("kpP123456789", spelled[1]) >= 0:
		spelled = "(?i:" + spelled + ")"
	}
	t.out.WriteString(spelled)
	return nil
}

// escapeLength returns the length of the escape that s starts with.
func escapeLength(s string) int {
	if len(s) <= 2 {
		return len(s)
	}
	switch kind := s[1]; {
	case s[2] == '{' && strings.IndexByte("pPx", kind) >= 0:
		return max(2, strings.IndexByte(s, '}')+1)
	case kind == 'k':
		return max(2, strings.IndexByte(s, '>')+1)
	case kind == 'u':
		return min(6, len(s))
	case kind == 'x':
		return min(4, len(s))
	case kind == 'c', kind == 'p', kind == 'P':
		return 3
	case kind-'0' <= 9:
		return len(s) - len(strings.TrimLeft(s[1:], "0123456789"))
	}
	return 2
}

// escape reads an escape, and returns it respelled, or the members of the class that it stands for.
func (t *translator) escape() (spelled string, isClass bool, err error) {
	escape := t.rest[:escapeLength(t.rest)]
	t.rest = t.rest[len(escape):]
	var name string
	var negated bool
	switch {
	case escape == `\_`:
		return "_", false, nil
	case len(escape) == 2:
		name, negated = strings.ToLower(escape[1:]), escape[1] < 'a'
	case len(escape) > 3 && escape[1]|0x20 == 'p':
		name, negated = strings.Trim(escape[2:], "{}"), escape[1] == 'P'
	}
	ranges := []rune(classRanges(name))
	if len(ranges) == 0 {
		return strings.Replace(escape, "{Is", "{", 1), false, nil
	}
	if t.unicodeClasses {
		if ranges, err = unicodeRanges(name, ranges); err != nil {
			return "", false, err
		}
	}
	return spellRanges(ranges, negated), true, nil
}

// classRanges returns the first and last of each range of a class, in order.
func classRanges(name string) string {
	switch name {
	case "d", "Digit":
		return "09"
	case "w":
		return "09AZ__az"
	case "s", "Space":
		return "\t\r  "
	case "h":
		return "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"
	case "v":
		return "\n\r\u0085\u0085\u2028\u2029"
	case "Lower":
		return "az"
	case "Upper":
		return "AZ"
	case "Alpha":
		return "AZaz"
	case "Alnum":
		return "09AZaz"
	case "XDigit":
		return "09AFaf"
	case "Punct":
		return "!/:@[`{~"
	case "Graph":
		return "!~"
	case "Print":
		return " ~"
	case "Blank":
		return "\t\t  "
	case "Cntrl":
		return "\x00\x1f\x7f\x7f"
	case "ASCII":
		return "\x00\x7f"
	}
	return ""
}

func spellRanges(bounds []rune, negated bool) string {
	if negated {
		for i := range bounds {
			bounds[i] += rune(2*(i%2) - 1)
		}
		bounds = append(append([]rune{0}, bounds...), '\U0010ffff')
	}
	var spelled []byte
	for ; len(bounds) > 0; bounds = bounds[2:] {
		if bounds[0] <= bounds[1] {
			spelled = fmt.Appendf(spelled, `\x{%x}-\x{%x}`, bounds[0], bounds[1])
		}
	}
	return string(spelled)
}

// class translates what follows a [. A class with others in it becomes a group that matches one character.
func (t *translator) class() error {
	negated := t.cut("^")
	outer := t.out.String()
	var required, union []string
	t.out = strings.Builder{}
	endUnion := func() string {
		if t.out.Len() > 0 {
			union = append(union, t.bracketed(t.out.String()))
		}
		either := strings.Join(union, "|")
		t.out, union = strings.Builder{}, nil
		return either
	}
	for first := true; first || !t.cut("]"); first = false {
		switch {
		case t.rest == "":
			return errors.New("a [ is not closed")
		case t.cut("&&"):
			required = append(required, "(?="+endUnion()+")")
		case t.cut("["):
			inner := translator{rest: t.rest, flags: t.flags}
			if err := inner.class(); err != nil {
				return err
			}
			t.rest, union = inner.rest, append(union, inner.out.String())
		case t.rest[0] == '\\':
			members, _, err := t.escape()
			if err != nil {
				return err
			}
			t.out.WriteString(members)
		case t.rest[0] == ']' || t.rest[0] == '^':
			t.out.WriteByte('\\')
			fallthrough
		default:
			t.copyBytes(1)
		}
	}
	plain := union == nil && required == nil
	class := endUnion()
	if required != nil {
		class = strings.Join(required, "") + "(?:" + class + ")"
	}
	switch {
	case plain && negated:
		class = "[^" + class[1:]
	case negated:
		class = `(?:(?!` + class + `)[\s\S])`
	case !plain:
		class = "(?:" + class + ")"
	}
	t.out.WriteString(outer + class)
	return nil
}
