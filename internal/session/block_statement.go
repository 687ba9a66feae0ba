package session

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// block makes the statements of a BEGIN ... END, each of which is then like any other.
type block struct {
	whole *Statement
	// markers has the block's ? markers.
	markers []syntax.Marker
	warned  sync.Map
}

func newBlock(st *Statement) *block {
	return &block{whole: st, markers: syntax.PositionalMarkers(st.Source)}
}

// statement resolves a part of the block's text, as things stand now.
func (b *block) statement(source syntax.Source, locals *bind.Locals) *Statement {
	st := new(*b.whole)
	st.Source, st.typed, st.Parsed, st.Last, st.original = source, source.Text, nil, false, st
	st.settings, st.variables, st.locals, st.block = st.session.currentSettings(), st.session.currentVariables(), locals, b
	st.emptyVariables = slices.DeleteFunc(slices.Clone(st.emptyVariables), func(at int) bool { return at < source.Offset || at > source.Offset+len(source.Text) })
	given := st.parameters.positional
	st.parameters.positional = given[min(b.markersBefore(source.Offset), len(given)):min(b.markersBefore(source.Offset+len(source.Text)), len(given))]
	if st.SyntaxError = exec.Guard(st.resolve); st.Source.Role != syntax.OwnStatement {
		st.settings.ANSI = b.whole.settings.ANSI // Spark fixes the mode of operators and casts when it reads the block
	}
	return st
}

func (b *block) markersBefore(offset int) int {
	count, _ := slices.BinarySearchFunc(b.markers, offset, func(m syntax.Marker, offset int) int { return m.Span.Start - offset })
	return count
}

// hasWarned keeps a loop from repeating a warning. The block may be nil.
func (b *block) hasWarned(message string) (already bool) {
	if b != nil {
		_, already = b.warned.LoadOrStore(message, true)
	}
	return already
}

// gather runs a query, and keeps its rows in memory as far as the budget allows. The caller drops them.
func (st *Statement) gather(ctx context.Context) (*Result, *scratch.Table, error) {
	result, err := st.Run(ctx)
	if err != nil {
		return nil, nil, err
	}
	rows, err := st.session.space.NewTable(result.Fields, func(emit func(*vector.Batch) error) error { return result.Read(ctx, emit) })
	return result, rows, err
}

// value computes a statement that is a syntax.BlockValue.
func (st *Statement) value(ctx context.Context) (*logical.Literal, error) {
	result, err := st.Run(ctx)
	if err != nil {
		return nil, err
	}
	values, rows := []types.Value(nil), 0
	err = result.Read(ctx, func(b *vector.Batch) error {
		if rows += b.Len; rows == 1 && b.Len == 1 && len(b.Cols) == 1 {
			values = append(values, b.Cols[0].Value(0))
		}
		return nil
	})
	if err != nil {
		return nil, err
	} else if rows != 1 || values == nil { // as a generator gives
		return nil, st.notACondition("is not one value")
	}
	return &logical.Literal{Type: result.Fields[0].Type.Plain().Nullable(), Value: values[0]}, nil
}

// holds tests a statement that is a syntax.BlockValue: whether it is true, or unless operand is nil whether it equals that.
func (st *Statement) holds(ctx context.Context, operand *logical.Literal) (bool, error) {
	if operand != nil && st.Parsed != nil {
		st = st.comparedWith(operand)
	}
	value, err := st.value(ctx)
	if err != nil {
		return false, err
	} else if value.Type.Kind != types.KindBool {
		return false, st.notACondition("is " + value.Type.String() + ", not a boolean")
	}
	return !value.Value.Null && value.Value.Int != 0, nil
}

func (st *Statement) notACondition(why string) error {
	c := diag.InvalidBooleanStatement.With(strings.ToUpper(st.Source.Text))
	return diag.InScript(c.At(st.Tree().Pos(), "what is tested here %s", why), st.Script)
}

func (st *Statement) comparedWith(operand *logical.Literal) *Statement {
	const name = "the operand of CASE"
	list := *st.Tree().(*syntax.Query).Root.(*syntax.Project)
	list.Items = []syntax.SelectItem{{Expr: &syntax.Binary{Place: list.Place, Op: "=", Left: &syntax.Param{Place: list.Place, Name: name}, Right: list.Items[0].Expr}}}
	other := new(*st)
	other.Parsed, other.parameters.named = new(*st.Parsed), map[string]*logical.Literal{name: operand}
	other.Parsed.Statement = &syntax.Query{Place: list.Place, Root: &list}
	maps.Copy(other.parameters.named, st.parameters.named)
	return other
}

// rowVariables returns the scope of one row of the statement, which is the query of a FOR.
func (st *Statement) rowVariables(label string, fields []types.Field, valueOf func(column int) types.Value) (*bind.Locals, error) {
	locals := st.locals.Inner(label)
	for i, field := range fields {
		if err := locals.Declare(field.Name, &logical.Literal{Type: field.Type.Plain().Nullable(), Value: valueOf(i)}, st.Settings()); err != nil {
			return nil, diag.InScript(diag.Place(st.Tree().Pos(), err), st.Script)
		}
	}
	return locals, nil
}
