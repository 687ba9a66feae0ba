package session

import (
	"context"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// writeImmediate replaces an EXECUTE IMMEDIATE with its statement. With INTO, that is a SET VAR.
func (st *Statement) writeImmediate(execute *syntax.ExecuteImmediate) error {
	given, err := bind.ExecuteImmediate(st.Env(context.Background()), execute)
	if err != nil {
		return err
	}
	text, err := st.immediateText(execute, given)
	if err != nil {
		return err
	}
	locals := st.locals
	st.locals, st.Source.Role = nil, syntax.OwnStatement
	inner := syntax.Source{Text: text, Dialect: st.Source.Dialect}
	if given.Unnamed != nil && slices.ContainsFunc(syntax.Markers(inner), func(m syntax.Marker) bool { return m.Name != "" }) {
		return diag.AllParametersMustBeNamed.With("").At(given.Unnamed.Pos(), "the text has :name markers, so this argument needs a name, as in USING 1 AS n")
	}
	emptyInPath := slices.ContainsFunc(st.emptyVariables, func(at int) bool {
		return at > 0 && at < len(st.Script) && leavesNameEmpty(st.Script[at-1], strings.ReplaceAll(st.Script[at:at+1], `\`, "'")[0])
	})
	whole := func() syntax.Span {
		return syntax.Span{Start: int(execute.Pos()) - 1, End: st.Source.Offset + len(st.Source.Text)}
	}
	st.rewrite([]edit{{whole(), text}})
	if err := st.writeArguments(parameters{given.Positional, given.Named}, whole().Start); err != nil {
		return err
	}
	inner.Text = st.Script[whole().Start:]
	if emptyInPath && syntax.NamesFolder(inner) {
		return diag.At(execute.Pos(), "a variable is empty in a path here, so a whole folder might be replaced: give it a value")
	}
	if execute.Into == nil {
		return nil
	}
	if !syntax.IsQuery(inner) {
		return diag.InvalidStatementForExecuteInto.With(inner.Text).At(execute.Pos(), "INTO takes the row of a query, and this is no query")
	}
	names := make([]string, len(execute.Into))
	for i, name := range execute.Into {
		for _, part := range name.Parts {
			names[i] += "." + syntax.QuoteName(part)
		}
		names[i] = names[i][1:]
	}
	if locals != nil {
		st.locals = locals.AssignOnly()
	}
	st.rewrite([]edit{{whole(), "SET VAR (" + strings.Join(names, ", ") + ") = (" + inner.Text + ")"}})
	return nil
}

// immediateText returns the one statement in the text of an EXECUTE IMMEDIATE, without the comments around it.
func (st *Statement) immediateText(execute *syntax.ExecuteImmediate, given *bind.Immediate) (string, error) {
	switch sources, at := syntax.Split(given.Text), execute.Text.Pos(); {
	case len(sources) == 0:
		return "", diag.ParseEmptyStatement.With().At(at, "the text for EXECUTE IMMEDIATE holds no statement")
	case len(sources) > 1:
		return "", diag.ParseSyntaxError.With("';'", "").At(at, "EXECUTE IMMEDIATE takes one statement, but the text holds %d", len(sources))
	case syntax.IsBlock(sources[0].Text):
		return "", diag.ScriptInExecuteImmediate.With(given.Text).At(at, "EXECUTE IMMEDIATE takes no BEGIN ... END block")
	default:
		return sources[0].Text, nil
	}
}
