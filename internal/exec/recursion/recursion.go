// Package recursion computes WITH RECURSIVE: it runs a query on its own last result until that is empty.
package recursion

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Loop is the operator. It computes a level only once the one before has been taken, so a limit can end an endless query.
type Loop struct {
	Node *logical.Recursion
	// Columns are the positions, among the node's columns, of those to yield.
	Columns []int
	// Anchor, and the operator that Step makes for each level, yield all the node's columns.
	Anchor  exec.Operator
	Step    func(last *Level) (exec.Operator, error)
	Metrics *exec.Metrics
}

// Run implements exec.Operator.
func (l *Loop) Run(q *exec.Query, out exec.Sink) (err error) {
	var last *Level
	defer func() { err = cmp.Or(err, last.Close()) }()
	for {
		next, err := l.after(q, last)
		if next == nil {
			return err
		}
		if err, last = last.Close(), next; err != nil {
			return err
		}
		if err := l.yield(q, last, out); err != nil {
			return err
		}
	}
}

// after computes the level that follows last, or the first if that is nil. It returns nil if there is none.
func (l *Loop) after(q *exec.Query, last *Level) (_ *Level, err error) {
	source, level := l.Anchor, newLevel(q, l.Node.Columns, l.Metrics)
	if last != nil {
		level.depth, level.before = last.depth+1, last.before+last.rows
		if source, err = l.Step(last); err != nil {
			return nil, err
		}
	}
	err = exec.Drain(q, source, func(b *vector.Batch) error {
		if most := l.Node.MaxRows; level.before+level.rows+int64(b.Len) >= most {
			return diag.RecursionRowLimitExceeded.With(most).At(l.Node.Pos, "the recursive query has reached %d rows; a LIMIT or spark.sql.cteRecursionRowLimit allows more", most)
		}
		return level.add(q, b)
	})
	if most := l.Node.MaxLevels; err == nil && level.rows > 0 && level.depth >= most {
		err = diag.RecursionLevelLimitExceeded.With(most).At(l.Node.Pos, "the recursion goes on after %d levels; MAX RECURSION LEVEL allows more", most)
	}
	if err != nil || level.rows == 0 {
		return nil, cmp.Or(err, level.Close())
	}
	return level, nil
}

func (l *Loop) yield(q *exec.Query, level *Level, out exec.Sink) error {
	var picked vector.Batch
	push := func(b *vector.Batch) error { return out.Push(0, b) }
	for i := range level.blocks() {
		b, err := level.block(i)
		if err = cmp.Or(err, q.Context.Err()); err != nil {
			return err
		}
		picked.Pick(b, l.Columns)
		if err := picked.Each(q.BatchRows, push); err != nil {
			return err
		}
	}
	return nil
}

// Largest runs the loop, and returns the largest level that the step is run on, for the caller to close.
// It passes over the last level unless that is the only one, as the condition for ending usually drops its rows.
// If a level fails, it returns the error together with the largest before it, or with nil if there is none.
func (l *Loop) Largest(q *exec.Query) (*Level, error) {
	largest, err := l.after(q, nil)
	if largest == nil && err == nil {
		return newLevel(q, l.Node.Columns, l.Metrics), nil
	}
	for last := largest; last != nil; {
		var next, spare *Level
		next, err = l.after(q, last)
		if last.rows > largest.rows && (next != nil || err != nil) {
			largest, spare = last, largest
		} else if last != largest {
			spare = last
		}
		if closeErr := spare.Close(); closeErr != nil {
			return largest, cmp.Or(closeErr, next.Close())
		}
		last = next
	}
	return largest, err
}
