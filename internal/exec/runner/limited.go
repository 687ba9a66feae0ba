package runner

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

// Spark computes a row at a time, so a row past a limit never fails. Here such a row may share a batch with rows
// that are wanted. So under a limit, a step yields the rows before its fault, and fails only if more are asked for.

// stepOver returns step(input), where step computes exprs for each batch and then passes it on.
func stepOver(input stream.Rows, limited bool, exprs []logical.Expr, step func(stream.Rows) exec.Operator) exec.Operator {
	// A second attempt would draw other values from a seed.
	if limited && slices.ContainsFunc(exprs, expr.CanFail) && !slices.ContainsFunc(exprs, expr.Seeded) {
		return upToFault{input, step}
	}
	return step(input)
}

// upToFault halves a batch that its step fails on, until only the row with the fault is left.
type upToFault struct {
	input stream.Rows
	step  func(stream.Rows) exec.Operator
}

func (u upToFault) Run(q *exec.Query, out exec.Sink) error {
	halver := halving{u.input, make([]bool, q.Workers)}
	return u.step(stream.Rows{Operator: halver, Columns: u.input.Columns}).Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		halver.passedOn[worker] = true
		return out.Push(worker, b)
	}))
}

type halving struct {
	input exec.Operator
	// passedOn says, for each worker, that rows of its batch have got past the step, so that it cannot be tried again.
	passedOn []bool
}

func (h halving) Run(q *exec.Query, step exec.Sink) error {
	var push exec.SinkFunc
	push = func(worker int, b *vector.Batch) error {
		h.passedOn[worker] = false
		err := step.Push(worker, b)
		if err == nil || h.passedOn[worker] || b.Len == 1 || q.Context.Err() != nil {
			return err
		}
		return b.Each((b.Len+1)/2, func(half *vector.Batch) error { return push(worker, half) })
	}
	return h.input.Run(q, push)
}

// scan makes the operator of a scan. Under a limit, one that fails is resumed with the terms that can fail tested
// outside it. Which those are depends on the values of subqueries, so the plan cannot say.
func (r *run) scan(n *physical.Scan, metrics *exec.Metrics) exec.Operator {
	condition := r.withValues(n.Condition)
	quick := r.read(n, n.Output(), condition, metrics)
	if !n.Limited || !expr.CanFail(condition) {
		return quick
	}
	var safe, fallible logical.Expr
	for _, term := range logical.Conjuncts(condition) {
		if physical.IsPushable(term) && !expr.CanFail(term) {
			safe = logical.AllOf(safe, term)
		} else {
			fallible = logical.AllOf(fallible, term)
		}
	}
	columns := logical.Among(n.Source.Output(), n.Output(), logical.ColumnsIn(fallible))
	if n.Place != nil {
		columns = append(slices.Clip(columns), n.Place)
	}
	unsifted := stream.Rows{Operator: r.read(n, columns, safe, metrics), Columns: columns}
	return resumed{quick, filter(unsifted, fallible, n.Output(), true)}
}

// resumed runs careful from where quick failed. They yield the same rows in the same order.
type resumed struct{ quick, careful exec.Operator }

func (r resumed) Run(q *exec.Query, out exec.Sink) error {
	var yielded int64
	var above error
	err := r.quick.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		yielded += int64(b.Len)
		above = out.Push(worker, b)
		return above
	}))
	if err == nil || above != nil || q.Context.Err() != nil {
		return err
	}
	return stream.Limit{Input: r.careful, Offset: yielded, End: math.MaxInt64}.Run(q, out)
}
