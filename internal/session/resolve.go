package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// mostImmediates bounds EXECUTE IMMEDIATE within itself, since a variable's text can name that variable.
const mostImmediates = 32

// resolve parses the statement, and rewrites its text until no part of it has yet to be computed. What runs, explains
// or stores a statement then meets no IDENTIFIER of an expression and no EXECUTE IMMEDIATE.
func (st *Statement) resolve() error {
	var fleeting []diag.Pos
	for immediates := 0; ; {
		parsed, err := syntax.Parse(st.Source)
		if err != nil && immediates == 0 && st.parameters.any() && st.tryArgumentsAsText() {
			continue
		}
		if names, ok := errors.AsType[syntax.ComputedNames](err); ok {
			more, err := st.writeNames(names)
			if fleeting = append(fleeting, more...); err != nil {
				return err
			}
			continue
		} else if err != nil {
			return err
		}
		execute, ok := underExplain(parsed.Statement).(*syntax.ExecuteImmediate)
		if !ok {
			if err = checkNamesLast(parsed.Statement, fleeting); err == nil {
				st.Parsed = parsed
			}
			return err
		}
		if immediates++; immediates > mostImmediates {
			return diag.At(execute.Pos(), "EXECUTE IMMEDIATE is nested more than %d levels deep", mostImmediates)
		}
		if fleeting, err = nil, st.writeImmediate(execute); err != nil {
			return err
		}
	}
}

func underExplain(tree syntax.Statement) syntax.Statement {
	if explain, ok := tree.(*syntax.Explain); ok {
		return underExplain(explain.Statement)
	}
	return tree
}

// writeNames replaces IDENTIFIER clauses with their names. It returns where those stand that may be others on another day.
func (st *Statement) writeNames(names syntax.ComputedNames) (fleeting []diag.Pos, err error) {
	env := st.Env(context.Background())
	later := env
	later.Variables, later.Settings.Now = nil, env.Settings.Now.AddDate(1, 1, 1).Add(3661e9)
	edits, growth := make([]edit, len(names)), 0
	for i, name := range names {
		text, err := bind.IdentifierText(env, name.Argument)
		if err != nil {
			return nil, err
		}
		spelled, err := st.Source.Dialect.Respell(text)
		if err != nil {
			return nil, diag.Place(name.Argument.Pos(), err)
		}
		if other, err := bind.IdentifierText(later, name.Argument); err != nil || other != text {
			fleeting = append(fleeting, diag.Pos(name.Span.Start+growth+2))
		}
		edits[i] = edit{name.Span, " " + spelled + " "}
		if growth += edits[i].growth(); growth > syntax.MaxLength {
			return nil, errOverLength(name.Argument.Pos())
		}
	}
	st.rewrite(edits)
	return fleeting, nil
}

// checkNamesLast refuses a lasting view that would keep a name which Spark computes at each use.
func checkNamesLast(tree syntax.Statement, fleeting []diag.Pos) error {
	view, ok := tree.(*syntax.CreateView)
	if !ok || view.Temporary {
		return nil
	}
	for _, at := range fleeting {
		if at >= view.Query.Pos() {
			c := diag.InvalidTempObjReference.With("VIEW", diag.Parts(view.Name.Parts), "VARIABLE", "")
			return c.At(at, "a lasting view cannot keep a name that IDENTIFIER computes from a variable or the clock")
		}
	}
	return nil
}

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
	if emptyInPath && syntax.WritesDirectory(inner) {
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
		names[i] = syntax.QuoteName(name.Last())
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

// edit puts a text in place of a span of Script.
type edit struct {
	syntax.Span
	text string
}

func (e edit) growth() int { return len(e.text) - (e.End - e.Start) }

func errOverLength(at diag.Pos) error {
	return diag.At(at, "this value takes the statement past its limit of %s", bytesize.Format(syntax.MaxLength))
}

// rewrite applies edits, which are in order, to the statement's text.
func (st *Statement) rewrite(edits []edit) {
	var text strings.Builder
	var replaced []replacement
	var gaps []int
	offset, from, unmoved := st.Source.Offset, st.Source.Offset, st.emptyVariables
	keepUpTo := func(end int) {
		for ; len(unmoved) > 0 && unmoved[0] <= end; unmoved = unmoved[1:] {
			if unmoved[0] >= from {
				gaps = append(gaps, offset+text.Len()+unmoved[0]-from)
			}
		}
		text.WriteString(st.Source.Text[from-offset : end-offset])
	}
	for _, e := range edits {
		keepUpTo(e.Start)
		start := offset + text.Len()
		replaced = append(replaced, replacement{syntax.Span{Start: start, End: start + len(e.text)}, e.End - e.Start})
		text.WriteString(e.text)
		from = e.End
	}
	keepUpTo(offset + len(st.Source.Text))
	st.Source.Text, st.Script = text.String(), st.Script[:offset]+text.String()
	st.replacements, st.emptyVariables = append(slices.Clip(st.replacements), replaced), gaps
}
