package session

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// substitute replaces each ${name} outside the comments of a statement's text. It stops at one that it cannot,
// which Spark would drop: a path or a filter without it means something else.
func (st *Statement) substitute(text string) (string, error) {
	if !st.settings.Substitute {
		return text, nil
	}
	var done strings.Builder
	st.replacements = make([][]replacement, 1)
	comments, values := syntax.Comments(text), &variables{statement: st, expanded: map[string]expansion{}}
	for rest := text; ; {
		before, name, after := cutReference(rest)
		if done.WriteString(before); name == "" {
			return done.String(), nil
		}
		typed, at := "${"+name+"}", len(text)-len(rest)+len(before)
		for len(comments) > 0 && comments[0].End <= at {
			comments = comments[1:]
		}
		if rest = after; len(comments) > 0 && comments[0].Start <= at {
			done.WriteString(typed)
			continue
		}
		start := st.Source.Offset + done.Len()
		value, err := values.expand(name, nil)
		if err == nil && done.Len()+len(value.text) > syntax.MaxLength {
			err = errTooLong(name)
		}
		if err != nil {
			return done.String() + typed + rest, diag.Place(diag.Pos(start+1), err)
		}
		st.replacements[0] = append(st.replacements[0], replacement{syntax.Span{Start: start, End: start + len(value.text)}, len(typed)})
		st.emptyVariables = value.appendGaps(st.emptyVariables, start)
		st.session.rememberSubstituted(value.text)
		done.WriteString(value.text)
	}
}

// cutReference cuts a text around its first ${name}. The name is empty if there is none.
func cutReference(text string) (before, name, after string) {
	for from := 0; ; {
		_, rest, _ := strings.Cut(text[from:], "${")
		end := strings.IndexAny(rest, "} \t\r\n")
		if end < 0 {
			return text, "", ""
		}
		if from = len(text) - len(rest); end > 0 && rest[end] == '}' {
			return text[:from-len("${")], rest[:end], rest[end+1:]
		}
		from += end
	}
}

// variables gives the values of one statement's variables. As in Spark, a value may name others.
type variables struct {
	statement *Statement
	expanded  map[string]expansion
}

// expansion is a variable's value. Gaps are the offsets in it at which a variable was empty, each once.
type expansion struct {
	text string
	gaps []int
}

// appendGaps adds to the gaps of a text those of a value that stands at an offset in it.
func (e expansion) appendGaps(gaps []int, offset int) []int {
	within := e.gaps
	if e.text == "" {
		within = []int{0}
	}
	for _, gap := range within {
		if len(gaps) == 0 || gaps[len(gaps)-1] != offset+gap {
			gaps = append(gaps, offset+gap)
		}
	}
	return gaps
}

// expand returns a variable's value. Trail holds those whose values led to it.
func (v *variables) expand(name string, trail []string) (expansion, error) {
	if value, ok := v.expanded[name]; ok {
		return value, nil
	}
	rest, defined := v.statement.variable(name)
	if !defined {
		return expansion{}, undefinedVariable{name}
	}
	if slices.Contains(trail, name) {
		return expansion{}, fmt.Errorf("${%s} is defined by itself", name)
	}
	var value strings.Builder
	key, stored := withoutNamespace(name), v.statement.settings.gaps
	gaps := slices.Concat(stored[Setting{VariablePrefix + key, rest}], stored[Setting{key, rest}])
	for {
		before, inner, after := cutReference(rest)
		if value.WriteString(before); inner == "" {
			v.expanded[name] = expansion{value.String(), gaps}
			return v.expanded[name], nil
		}
		part, err := v.expand(inner, append(trail, name))
		if err != nil {
			return expansion{}, err
		}
		gaps = part.appendGaps(gaps, value.Len())
		if value.WriteString(part.text); value.Len() > syntax.MaxLength {
			return expansion{}, errTooLong(name)
		}
		rest = after
	}
}

// rememberGaps keeps the places of empty variables in a value that is being set, for a path that is later made of it.
func (st *Statement) rememberGaps(set *syntax.Set) {
	start := st.Source.Offset + strings.LastIndex(st.Source.Text, set.Value)
	var within []int
	for _, gap := range st.emptyVariables {
		if gap >= start && gap <= start+len(set.Value) {
			within = append(within, gap-start)
		}
	}
	s := st.session
	s.mutex.Lock()
	defer s.mutex.Unlock()
	gaps := map[Setting][]int{}
	maps.Copy(gaps, s.settings.gaps)
	if gaps[Setting{set.Key, set.Value}] = within; within == nil {
		delete(gaps, Setting{set.Key, set.Value})
	}
	s.settings.gaps = gaps
}

type undefinedVariable struct{ name string }

func (u undefinedVariable) Error() string {
	return fmt.Sprintf("${%s} is not defined: %s, or SET spark.sql.variable.substitute=false to keep it as text", u.name, u.remedy())
}

func (u undefinedVariable) remedy() string {
	if key, ok := strings.CutPrefix(u.name, "env:"); ok {
		return fmt.Sprintf("set %s in the environment", key)
	}
	return fmt.Sprintf("give --hivevar %s=VALUE", withoutNamespace(u.name))
}

func errTooLong(name string) error {
	return fmt.Errorf("${%s} takes the statement past its limit of %s", name, bytesize.Format(syntax.MaxLength))
}

func (st *Statement) variable(name string) (string, bool) {
	if key, ok := strings.CutPrefix(name, "env:"); ok {
		return os.LookupEnv(key)
	}
	name = withoutNamespace(name)
	if value, ok := st.settings.given[VariablePrefix+name]; ok {
		return value, true
	}
	return st.settings.value(name)
}

func withoutNamespace(name string) string {
	if namespace, key, ok := strings.Cut(name, ":"); ok && slices.Contains([]string{"hivevar", "hiveconf", "spark", "sparkconf"}, namespace) {
		return key
	}
	return name
}

// replacement is where a computed text stands, and how long that was which it replaced.
type replacement struct {
	syntax.Span
	typedLength int
}

// typedSpan finds a span of Script in the text as typed. It reports false if any of it was computed.
func (st *Statement) typedSpan(span syntax.Span) (syntax.Span, bool) {
	for _, replacements := range slices.Backward(st.replacements) {
		shift := 0
		for _, r := range replacements {
			if r.End <= span.Start {
				shift += r.typedLength - (r.End - r.Start)
			} else if r.Start < span.End {
				return span, false
			}
		}
		span = syntax.Span{Start: span.Start + shift, End: span.End + shift}
	}
	return span, true
}
