// Package stream holds the operators that pass rows on as they come.
package stream

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Rows is an operator with the columns of its batches.
type Rows struct {
	exec.Operator
	Columns []*logical.Column
}

// Positions returns where columns are in the batches, with -1 for one that is not.
func (r Rows) Positions(columns []*logical.Column) []int {
	known := make(map[*logical.Column]int, len(r.Columns))
	for i, column := range slices.Backward(r.Columns) {
		known[column] = i + 1
	}
	positions := make([]int, len(columns))
	for i, column := range columns {
		positions[i] = known[column] - 1
	}
	return positions
}

// step is one worker's way of handling a batch.
type step func(b *vector.Batch, emit func(*vector.Batch) error) error

// transform applies a step to each batch. Each worker makes its own when its first batch comes.
type transform struct {
	input   exec.Operator
	newStep func(q *exec.Query) (step, error)
}

func (t transform) Run(q *exec.Query, out exec.Sink) error {
	steps, emits := make([]step, q.Workers), make([]func(*vector.Batch) error, q.Workers)
	return t.input.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) (err error) {
		if steps[worker] == nil {
			if steps[worker], err = t.newStep(q); err != nil {
				return err
			}
			emits[worker] = func(b *vector.Batch) error { return out.Push(worker, b) }
		}
		return steps[worker](b, emits[worker])
	}))
}

// Project computes items.
func Project(input Rows, items []logical.Item) Rows {
	columns, exprs, same := make([]*logical.Column, len(items)), make([]logical.Expr, len(items)), len(items) == len(input.Columns)
	for i, item := range items {
		columns[i], exprs[i] = item.Column, item.Expr
		same = same && item.Expr == logical.Expr(input.Columns[i])
	}
	if same {
		return Rows{input.Operator, columns}
	}
	return Expand(input, columns, [][]logical.Expr{exprs})
}

// Expand yields each batch once for each projection.
func Expand(input Rows, columns []*logical.Column, projections [][]logical.Expr) Rows {
	return Rows{transform{input, func(q *exec.Query) (_ step, err error) {
		lists := make([]*expr.List, len(projections))
		for i, exprs := range projections {
			if lists[i], err = expr.CompileList(exprs, input.Columns, q.Settings); err != nil {
				return nil, err
			}
		}
		return func(b *vector.Batch, emit func(*vector.Batch) error) error {
			for _, list := range lists {
				if err := list.Each(b, func(projected *vector.Batch, _ int) error { return emit(projected) }); err != nil {
					return err
				}
			}
			return nil
		}, nil
	}}, columns}
}

// Filter yields some columns of the rows that satisfy condition.
func Filter(input Rows, condition logical.Expr, columns []*logical.Column) Rows {
	positions := input.Positions(columns)
	return Rows{transform{input, func(q *exec.Query) (step, error) {
		predicate, err := expr.CompilePredicate(condition, input.Columns, q.Settings)
		if err != nil {
			return nil, err
		}
		var picked vector.Batch
		kept := vector.NewBatch(logical.TypesOf(columns))
		return func(b *vector.Batch, emit func(*vector.Batch) error) error {
			rows, err := predicate.Select(b)
			if err != nil || len(rows) == 0 {
				return err
			}
			if picked.Pick(b, positions); len(rows) == b.Len {
				return emit(&picked)
			}
			kept.Gather(&picked, rows)
			return emit(kept)
		}, nil
	}}, columns}
}

// Union runs its inputs one after another.
type Union []exec.Operator

// Run implements exec.Operator.
func (u Union) Run(q *exec.Query, out exec.Sink) error {
	for _, input := range u {
		if err := input.Run(q, out); err != nil {
			return err
		}
	}
	return nil
}
