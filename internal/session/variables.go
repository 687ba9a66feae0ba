package session

import (
	"fmt"
	"os"
	"strings"

	"github.com/tenon-sql/tenon/internal/syntax"
)

// substitute replaces each ${name} in a statement's text. As in Spark, an undefined name becomes nothing.
func (st *Statement) substitute(text string) string {
	if enabled, _ := st.settings.value(substituteKey); strings.EqualFold(enabled, "false") {
		return text
	}
	var done strings.Builder
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return done.String() + text
		}
		done.WriteString(before)
		if name == "" || strings.ContainsAny(name, " \t\r\n") {
			done.WriteString("${")
			text = rest
			continue
		}
		value, ok := st.variable(name)
		if !ok {
			st.session.options.Warn(fmt.Sprintf("${%s} is not defined and is left empty; define it with --hivevar %s=VALUE", name, name))
		}
		start := st.Source.Offset + done.Len()
		st.replacements = append(st.replacements, replacement{syntax.Span{Start: start, End: start + len(value)}, len("${" + name + "}")})
		done.WriteString(value)
		text = after
	}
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
