package javaregex

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// lineEnds are the characters that Java's dot does not match.
const lineEnds = `\n\r\u0085\u2028\u2029`

// translator respells a pattern of Java's for regexp2, which follows .NET.
type translator struct {
	rest   string
	out    strings.Builder
	dotAll bool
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
			t.out.WriteString(regexp2.Escape(quoted))
			t.rest = rest
		case c == '\\':
			if members, ok := t.escape(); ok {
				t.out.WriteString("[" + members + "]")
			}
		case t.cut("["):
			if err := t.class(); err != nil {
				return err
			}
		case !t.dotAll && t.cut("."):
			t.out.WriteString("[^" + lineEnds + "]")
		case c == '(':
			t.groups = append(t.groups, false)
			t.groupStart()
		case c == ')' && last > 0:
			t.copyBytes(1)
			t.risky = t.risky || t.groups[last] && strings.IndexAny(t.rest, "*+{") == 0
			t.groups[last-1], t.groups = t.groups[last-1] || t.groups[last], t.groups[:last]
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

// groupStart copies the start of a group, without the flags that .NET has no need of.
func (t *translator) groupStart() {
	if t.copyBytes(1); !t.cut("?") {
		return
	}
	rest := strings.TrimLeft(t.rest, "idmsuxU-")
	flags := strings.NewReplacer("u", "", "U", "", "d", "").Replace(t.rest[:len(t.rest)-len(rest)])
	if on, off, _ := strings.Cut(flags, "-"); strings.Contains(flags, "s") {
		t.dotAll = strings.Contains(on, "s") && !strings.Contains(off, "s")
	}
	if flags == "" && strings.HasPrefix(rest, ")") {
		flags = ":"
	}
	t.out.WriteString("?" + flags)
	t.rest = rest
}

// escape reads an escape. It returns the members if that stands for a class, and otherwise copies it.
func (t *translator) escape() (members string, isClass bool) {
	end := min(2, len(t.rest))
	if len(t.rest) > 2 && t.rest[2] == '{' && strings.IndexByte("pPx", t.rest[1]) >= 0 {
		end = max(end, strings.IndexByte(t.rest, '}')+1)
	}
	escape := t.rest[:end]
	t.rest = t.rest[end:]
	name, negated := strings.Trim(escape[min(2, end):], "{}"), strings.HasPrefix(escape, `\P`)
	if escape == `\_` {
		escape = "_"
	} else if end == 2 {
		name, negated = strings.ToLower(escape[1:]), escape[1] < 'a'
	}
	if ranges := classRanges(name); ranges != "" && !strings.HasPrefix(escape, `\x`) {
		return spellRanges([]rune(ranges), negated), true
	}
	t.out.WriteString(strings.Replace(escape, "{Is", "{", 1))
	return "", false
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
			union = append(union, "["+t.out.String()+"]")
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
			inner := translator{rest: t.rest}
			if err := inner.class(); err != nil {
				return err
			}
			t.rest, union = inner.rest, append(union, inner.out.String())
		case t.rest[0] == '\\':
			members, _ := t.escape()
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
