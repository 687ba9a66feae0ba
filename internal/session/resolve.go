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
	// written is the text before its names were computed, which took the rewrites after the first so many.
	var written string
	var rewrites int
	for immediates := 0; ; {
		parsed, err := syntax.Parse(st.Source)
		if err != nil && immediates == 0 && st.parameters.given() && st.tryArgumentsAsText() {
			continue
		}
		if names, ok := errors.AsType[syntax.ComputedNames](err); ok {
			if written == "" {
				written, rewrites = st.Source.Text, len(st.replacements)
			}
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
			if create, ok := parsed.Statement.(*syntax.CreateFunction); ok && create.Temporary && create.Body != nil && fleeting != nil {
				create.Body.Text = st.endBefore(create.Body.Text, written, st.replacements[rewrites:])
			}
			if err = st.checkNamesLast(parsed.Statement, fleeting); err == nil {
				st.Parsed = parsed
			}
			return err
		}
		if immediates++; immediates > mostImmediates {
			return diag.At(execute.Pos(), "EXECUTE IMMEDIATE is nested more than %d levels deep", mostImmediates)
		}
		if fleeting, written, err = nil, "", st.writeImmediate(execute); err != nil {
			return err
		}
	}
}

// endBefore returns what the end of the statement was in an earlier text, which some rewrites have changed since.
// A temporary function keeps its body so, as each call computes its names anew.
func (st *Statement) endBefore(end, earlier string, rewrites [][]replacement) string {
	at := st.Source.Offset + strings.LastIndex(st.Source.Text, end)
	for _, rewrite := range slices.Backward(rewrites) {
		shift := 0
		for _, r := range rewrite {
			if r.End <= at {
				shift += r.typedLength - (r.End - r.Start)
			} else if r.Start < at {
				shift += r.Start - at
			}
		}
		at += shift
	}
	return strings.TrimSpace(earlier[at-st.Source.Offset:])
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
	later.Variables, later.Locals, later.Settings.Now = nil, nil, env.Settings.Now.AddDate(1, 1, 1).Add(3661e9)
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

// checkNamesLast refuses a lasting view or function that would keep a name which Spark computes at each use.
func (st *Statement) checkNamesLast(tree syntax.Statement, fleeting []diag.Pos) error {
	var kind string
	var name *syntax.Name
	switch tree := tree.(type) {
	case *syntax.CreateView:
		if !tree.Temporary {
			kind, name = "VIEW", tree.Name
			fleeting = slices.DeleteFunc(fleeting, func(at diag.Pos) bool { return at < tree.Query.Pos() })
		}
	case *syntax.AlterView:
		if tree.Query != nil && st.session.tables.Find(tree.Name.Parts, st.Viewpoint()) == nil {
			kind, name = "VIEW", tree.Name
			fleeting = slices.DeleteFunc(fleeting, func(at diag.Pos) bool { return at < tree.Query.Pos() })
		}
	case *syntax.CreateFunction:
		if !tree.Temporary {
			kind, name = "FUNCTION", tree.Name
			fleeting = slices.DeleteFunc(fleeting, func(at diag.Pos) bool { return at <= name.Pos() })
		}
	}
	if name == nil || len(fleeting) == 0 {
		return nil
	}
	c := diag.InvalidTempObjReference.With(kind, diag.Parts(name.Parts), "VARIABLE", "")
	return c.At(fleeting[0], "a stored %s cannot keep a name that IDENTIFIER computes from a variable or the clock", strings.ToLower(kind))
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
