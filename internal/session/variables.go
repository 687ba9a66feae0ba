package session

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/bytesize"
	"github.com/tenon-sql/tenon/internal/diag"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// substitute replaces each ${name} outside the comments of a statement's text. It stops at one that it cannot,
// which Spark would drop: a path or a filter without it means something else.
func (st *Statement) substitute(text string) (string, error) {
	if !st.settings.Substitute {
		return text, nil
	}
	var done strings.Builder
	comments, values := syntax.Comments(text), &variables{statement: st, expanded: map[string]string{}}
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
		if err == nil && done.Len()+len(value) > syntax.MaxLength {
			err = errTooLong(name)
		}
		if err != nil {
			return done.String() + typed + rest, placed(diag.Pos(start+1), err)
		}
		st.replacements = append(st.replacements, replacement{syntax.Span{Start: start, End: start + len(value)}, len(typed)})
		done.WriteString(value)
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
	expanded  map[string]string
}

// expand returns a variable's value. Trail holds those whose values led to it.
func (v *variables) expand(name string, trail []string) (string, error) {
	if value, ok := v.expanded[name]; ok {
		return value, nil
	}
	rest, defined := v.statement.variable(name)
	if !defined {
		return "", errUndefined(name)
	}
	if slices.Contains(trail, name) {
		return "", fmt.Errorf("${%s} is defined by itself", name)
	}
	var value strings.Builder
	for {
		before, inner, after := cutReference(rest)
		if value.WriteString(before); inner == "" {
			v.expanded[name] = value.String()
			return value.String(), nil
		}
		text, err := v.expand(inner, append(trail, name))
		if err != nil {
			return "", err
		}
		if value.WriteString(text); value.Len() > syntax.MaxLength {
			return "", errTooLong(name)
		}
		rest = after
	}
}

func errUndefined(name string) error {
	namespace, key, qualified := strings.Cut(name, ":")
	if !qualified {
		key = name
	}
	remedy := fmt.Sprintf("give --hivevar %s=VALUE", key)
	if qualified && namespace == "env" {
		remedy = fmt.Sprintf("set %s in the environment", key)
	}
	return fmt.Errorf("${%s} is not defined: %s, or SET spark.sql.variable.substitute=false to keep it as text", name, remedy)
}

func errTooLong(name string) error {
	return fmt.Errorf("${%s} takes the statement past its limit of %s", name, bytesize.Format(syntax.MaxLength))
}

func (st *Statement) variable(name string) (string, bool) {
	switch namespace, key, _ := strings.Cut(name, ":"); namespace {
	case "env":
		return os.LookupEnv(key)
	case "hivevar", "hiveconf", "spark", "sparkconf":
		name = key
	}
	if value, ok := st.settings.given[VariablePrefix+name]; ok {
		return value, true
	}
	return st.settings.value(name)
}
