package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/table/scratch"
)

// blockRun is one run of a BEGIN ... END block.
type blockRun struct {
	*block
	// result is that of the last query to have ended well, and rows holds it.
	result *Result
	rows   *scratch.Table
}

// frame is what a statement can see of the blocks around it.
type frame struct {
	locals   *bind.Locals
	handlers *handlers
}

// jump is the error by which LEAVE and ITERATE reach their label.
type jump struct{ *syntax.Jump }

func (j jump) Error() string { return "no block or loop has the label " + j.Label }

// runBlock returns the rows of the last query that the block runs, or nil.
func (st *Statement) runBlock(ctx context.Context, tree *syntax.Compound) (*Result, error) {
	r := &blockRun{block: newBlock(st)}
	defer r.keep(nil, nil) // the rows can still be read, and no longer count against the budget
	if err := r.compound(ctx, tree, frame{}); err != nil {
		return nil, err
	}
	return r.result, nil
}

func (r *blockRun) keep(result *Result, rows *scratch.Table) {
	if r.rows != nil {
		r.rows.Drop()
	}
	r.result, r.rows = result, rows
}

func (r *blockRun) steps(ctx context.Context, steps []syntax.Step, in frame) error {
	for _, step := range steps {
		if err := r.step(ctx, step, in); err != nil {
			return err
		}
	}
	return nil
}

func (r *blockRun) step(ctx context.Context, step syntax.Step, in frame) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	switch step := step.(type) {
	case *syntax.Simple:
		return r.handle(ctx, r.simple(ctx, r.statement(step.Source, in.locals)), in)
	case *syntax.Compound:
		return r.compound(ctx, step, in)
	case *syntax.Choice:
		return r.choice(ctx, step, in)
	case *syntax.Loop:
		return left(r.loop(ctx, step, in), step.Label)
	case *syntax.For:
		return left(r.forLoop(ctx, step, in), step.Label)
	}
	return jump{step.(*syntax.Jump)}
}

// left returns what remains of an error outside a block or a loop.
func left(err error, label string) error {
	if j, ok := errors.AsType[jump](err); ok && j.Label == label {
		return nil
	}
	return err
}

func (r *blockRun) simple(ctx context.Context, st *Statement) error {
	if !st.IsQuery() {
		return st.Exec(ctx)
	}
	result, rows, err := st.gather(ctx)
	if err != nil {
		return err
	}
	held := st.NewResult(result.Fields, rows.Each)
	held.scope = result.scope
	r.keep(held, rows)
	return nil
}

func (r *blockRun) compound(ctx context.Context, tree *syntax.Compound, in frame) error {
	in.locals = in.locals.Inner(tree.Label)
	own := &handlers{tree.Handlers, in}
	in.handlers = own
	err := r.steps(ctx, tree.Declarations, in)
	if err == nil {
		err = r.steps(ctx, tree.Body, in)
	}
	if errors.Is(err, blockExit{own}) {
		return nil
	}
	return left(err, tree.Label)
}

// choice, like the loops, is over once one of its own tests has failed, even if a handler continues.
func (r *blockRun) choice(ctx context.Context, tree *syntax.Choice, in frame) (err error) {
	var operand *logical.Literal
	if tree.Operand != nil {
		if operand, err = r.statement(*tree.Operand, in.locals).value(ctx); err != nil {
			return r.handle(ctx, err, in)
		}
	}
	for _, branch := range tree.Branches {
		if holds, err := r.statement(branch.Test, in.locals).holds(ctx, operand); err != nil {
			return r.handle(ctx, err, in)
		} else if holds {
			return r.steps(ctx, branch.Body, in)
		}
	}
	return r.steps(ctx, tree.Else, in)
}

// iteration runs a loop's body once.
func (r *blockRun) iteration(ctx context.Context, body []syntax.Step, label string, in frame) error {
	err := r.steps(ctx, body, in)
	if j, ok := errors.AsType[jump](err); ok && j.Label == label && j.Iterates {
		return nil
	}
	return err
}

func (r *blockRun) loop(ctx context.Context, tree *syntax.Loop, in frame) error {
	for {
		if tree.While != nil {
			if holds, err := r.statement(*tree.While, in.locals).holds(ctx, nil); err != nil || !holds {
				return r.handle(ctx, err, in)
			}
		}
		if err := r.iteration(ctx, tree.Body, tree.Label, in); err != nil {
			return err
		}
		if tree.Until != nil {
			if holds, err := r.statement(*tree.Until, in.locals).holds(ctx, nil); err != nil || holds {
				return r.handle(ctx, err, in)
			}
		}
	}
}

// forLoop has all its rows before the body first runs, which may then change their tables.
func (r *blockRun) forLoop(ctx context.Context, tree *syntax.For, in frame) error {
	query := r.statement(tree.Query, in.locals)
	result, rows, err := query.gather(ctx)
	if err != nil {
		return r.handle(ctx, err, in)
	}
	defer rows.Drop()
	return rows.Each(ctx, func(b *vector.Batch) error {
		for row := range b.Len {
			locals, err := query.rowVariables(tree.Variable, result.Fields, func(column int) types.Value { return b.Cols[column].Value(row) })
			if err == nil {
				err = r.iteration(ctx, tree.Body, tree.Label, frame{locals, in.handlers})
			} else {
				err = r.handle(ctx, err, in)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
