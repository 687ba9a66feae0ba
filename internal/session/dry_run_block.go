package session

import (
	"context"
	"iter"
	"slices"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// A dry run meets each statement of a block once, in the order written. It follows the tests, but makes one pass of each loop
// and takes no jump. What it would then not reach, it examines aside.

// rehearsedStatements is Statements for a dry run, with the statements of each block in its place.
// A cluster cannot be given a block's variables, so there a block stays whole.
func (s *Session) rehearsedStatements(ctx context.Context, script string, args ...any) iter.Seq[*Statement] {
	return func(yield func(*Statement) bool) {
		for st := range s.Statements(script, args...) {
			tree, isBlock := st.Tree().(*syntax.Compound)
			if !isBlock || !s.forked || st.argumentError != nil {
				if !yield(st) {
					return
				}
				continue
			}
			w := &blockWalk{block: newBlock(st), yield: yield}
			if st.Last && tree.Body != nil {
				w.last = tree.Body[len(tree.Body)-1]
			}
			if w.step(ctx, tree, route{}); w.stopped {
				return
			}
		}
	}
}

type blockWalk struct {
	*block
	yield   func(*Statement) bool
	stopped bool
	// last is the statement that ends the script, or nil.
	last syntax.Step
}

// route is how a dry run comes to a statement.
type route struct {
	locals *bind.Locals
	// aside says that it would not run, and handled that its block has a handler.
	aside, handled bool
}

// isCarriedOut reports whether a dry run carries out a statement that changes something. Aside, that must be easy to undo.
func (st *Statement) isCarriedOut() bool {
	switch tree := st.Tree().(type) {
	case *syntax.DeclareVariables:
		return !st.aside || st.locals != nil
	case *syntax.SetVariables:
		return true
	case *syntax.CreateView:
		return !st.aside || tree.Temporary
	}
	return !st.aside
}

func (w *blockWalk) statementOn(on route, source syntax.Source) *Statement {
	st := w.statement(source, on.locals)
	st.aside, st.mayFail = on.aside, on.aside || on.handled
	return st
}

func (w *blockWalk) offer(st *Statement) { w.stopped = w.stopped || !w.yield(st) }

func (w *blockWalk) steps(ctx context.Context, steps []syntax.Step, on route) {
	for i := 0; i < len(steps) && !w.stopped; i++ {
		w.step(ctx, steps[i], on)
	}
}

// branch walks steps that are taken, or else walks them aside and then undoes what they did.
func (w *blockWalk) branch(ctx context.Context, steps []syntax.Step, on route, taken bool) {
	if taken {
		w.steps(ctx, steps, on)
		return
	}
	s := w.whole.session
	tables, variables := s.tables.Tables(), s.currentVariables()
	on.locals, on.aside = on.locals.Copy(), true
	w.steps(ctx, steps, on)
	s.restoreVariables(variables)
	after := s.tables.Tables()
	for _, t := range after {
		if !slices.Contains(tables, t) {
			s.tables.Remove(t)
		}
	}
	for _, t := range tables {
		if !slices.Contains(after, t) {
			s.tables.Put(t)
		}
	}
}

func (w *blockWalk) step(ctx context.Context, step syntax.Step, on route) {
	switch tree := step.(type) {
	case *syntax.Simple:
		st := w.statementOn(on, tree.Source)
		st.Last = step == w.last
		w.offer(st)
	case *syntax.Compound:
		on.locals, on.handled = on.locals.Inner(tree.Label), on.handled || tree.Handlers != nil
		w.steps(ctx, tree.Declarations, on)
		for _, handler := range tree.Handlers {
			w.branch(ctx, []syntax.Step{handler.Body}, on, false)
		}
		w.steps(ctx, tree.Body, on)
	case *syntax.Choice:
		w.choice(ctx, tree, on)
	case *syntax.Loop:
		w.branch(ctx, tree.Body, on, tree.While == nil || w.mayHold(ctx, w.test(on, *tree.While), nil))
		if tree.Until != nil {
			w.test(on, *tree.Until)
		}
	case *syntax.For:
		w.forLoop(ctx, tree, on)
	}
}

// test offers a test or the query of a FOR if it has a plan worth a report, or a fault. It returns it ready to be computed.
func (w *blockWalk) test(on route, source syntax.Source) *Statement {
	st := w.statementOn(on, source)
	if st.Parsed == nil || len(st.Parsed.Tables)+len(st.Parsed.Selects) > 0 {
		w.offer(st)
	}
	st.rehearsed = true
	return st
}

// mayHold takes a test that cannot be computed here for true.
func (w *blockWalk) mayHold(ctx context.Context, test *Statement, operand *logical.Literal) bool {
	if w.stopped || test.aside {
		return false
	}
	holds, err := test.holds(ctx, operand)
	return holds || err != nil
}

func (w *blockWalk) choice(ctx context.Context, tree *syntax.Choice, on route) {
	var operand *logical.Literal
	var unknown error
	if tree.Operand != nil {
		operand, unknown = w.test(on, *tree.Operand).value(ctx)
	}
	open := true
	for _, branch := range tree.Branches {
		test := w.test(on, branch.Test)
		taken := open && (unknown != nil || w.mayHold(ctx, test, operand))
		w.branch(ctx, branch.Body, on, taken)
		open = open && !taken
	}
	w.branch(ctx, tree.Else, on, open)
}

// forLoop walks the body with the first row. With none, its columns are NULL.
func (w *blockWalk) forLoop(ctx context.Context, tree *syntax.For, on route) {
	query := w.test(on, tree.Query)
	if w.stopped {
		return
	}
	var fields []types.Field
	var row []types.Value
	result, err := query.Run(ctx)
	if err == nil {
		first, _ := result.First(1)
		fields, err = result.Fields, first.Read(ctx, func(b *vector.Batch) error {
			for i := 0; i < len(b.Cols) && b.Len > 0; i++ {
				row = append(row, b.Cols[i].Value(0))
			}
			return nil
		})
	}
	taken := row != nil || err != nil
	if row == nil {
		row = slices.Repeat([]types.Value{types.NullValue}, len(fields))
	}
	if locals, err := query.rowVariables(tree.Variable, fields, func(column int) types.Value { return row[column] }); err == nil {
		on.locals = locals
	}
	w.branch(ctx, tree.Body, on, taken)
}
