package runner

import (
	"fmt"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/aggregate"
	"github.com/tenon-sql/tenon/internal/exec/generate"
	"github.com/tenon-sql/tenon/internal/exec/shared"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/exec/window"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

// rows makes the operator of a node, over those of its inputs. It runs their subqueries on the way.
func (r *run) rows(n physical.Node) (rows stream.Rows, err error) {
	if err := r.runSubqueries(n); err != nil {
		return rows, err
	}
	if err := physical.CheckKeys(n); err != nil {
		return rows, err
	}
	metrics := r.profile.add(n)
	needed := r.neededInputs(n)
	inputs := make([]stream.Rows, len(needed))
	for i, input := range needed {
		if inputs[i], err = r.rows(input); err != nil {
			return rows, err
		}
	}
	operator, err := r.operator(n, inputs, metrics)
	// The time of a node that no report shows counts for the one above it.
	if n.Logical() != nil {
		operator = r.profile.watch(operator, metrics)
	}
	return stream.Rows{Operator: operator, Columns: n.Output()}, err
}

// neededInputs leaves out the input of rows that are computed already, and a step, which each level plans for itself.
func (r *run) neededInputs(n physical.Node) []physical.Node {
	switch n := n.(type) {
	case *physical.Shared:
		if r.shared[n.ID] != nil {
			return nil
		}
	case *physical.Recursion:
		return []physical.Node{n.Anchor()}
	}
	return n.Inputs()
}

func (r *run) operator(n physical.Node, inputs []stream.Rows, metrics *exec.Metrics) (exec.Operator, error) {
	switch n := n.(type) {
	case *physical.Scan:
		return r.scan(n, metrics), nil
	case *physical.Filter:
		return filter(inputs[0], r.withValues(n.Condition), n.Output(), n.Limited), nil
	case *physical.Project:
		return r.project(n, inputs[0]), nil
	case *physical.Join:
		return r.join(n, inputs[0], inputs[1], metrics), nil
	case *physical.Aggregate:
		return aggregate.New(logical.MapItems(n.Keys, r.withValues), logical.MapAggregateCalls(n.Calls, r.withValues), inputs[0], metrics), nil
	case *physical.Expand:
		return r.expand(n, inputs[0]), nil
	case *physical.Sort:
		return sorting.New(logical.MapSortKeys(n.Keys, r.withValues), inputs[0], metrics), nil
	case *physical.TopN:
		return sorting.NewTop(logical.MapSortKeys(n.Keys, r.withValues), n.Count, inputs[0], metrics), nil
	case *physical.Limit:
		return stream.Limit{Input: inputs[0].Operator, Offset: n.Offset, End: n.End}, nil
	case *physical.Window:
		return r.window(n, inputs[0], metrics), nil
	case *physical.Generate:
		return r.generate(n, inputs[0]), nil
	case *physical.Union:
		union := make(stream.Union, len(inputs))
		for i, input := range inputs {
			union[i] = input.Operator
		}
		return union, nil
	case *physical.Shared:
		return r.share(n, inputs, metrics), nil
	case *physical.Recursion:
		return r.loop(n, inputs[0], metrics, func(*physical.Plan) error { return nil }), nil
	case *physical.Repartition:
		return inputs[0].Operator, nil
	case *physical.Gather:
		return oneWorker{inputs[0].Operator}, nil
	}
	return nil, fmt.Errorf("%w: there is no operator for a %T", exec.ErrInternal, n)
}

func filter(input stream.Rows, condition logical.Expr, columns []*logical.Column, limited bool) exec.Operator {
	return stepOver(input, limited, []logical.Expr{condition}, func(rows stream.Rows) exec.Operator {
		return stream.Filter(rows, condition, columns).Operator
	})
}

func (r *run) project(n *physical.Project, input stream.Rows) exec.Operator {
	items, exprs := logical.MapItems(n.Items, r.withValues), make([]logical.Expr, len(n.Items))
	for i, item := range items {
		exprs[i] = item.Expr
	}
	return stepOver(input, n.Limited, exprs, func(rows stream.Rows) exec.Operator { return stream.Project(rows, items).Operator })
}

func (r *run) expand(n *physical.Expand, input stream.Rows) exec.Operator {
	projections := make([][]logical.Expr, len(n.Projections))
	for i, exprs := range n.Projections {
		projections[i] = r.allWithValues(exprs)
	}
	return stream.Expand(input, n.Output(), projections).Operator
}

func (r *run) window(n *physical.Window, input stream.Rows, metrics *exec.Metrics) exec.Operator {
	spec := window.Spec{
		PartitionBy: r.allWithValues(n.PartitionBy), OrderBy: logical.MapSortKeys(n.OrderBy, r.withValues), Calls: logical.MapWindowCalls(n.Calls, r.withValues),
	}
	return window.New(spec, r.withValues(n.Wanted), input, metrics)
}

func (r *run) generate(n *physical.Generate, input stream.Rows) exec.Operator {
	spec := generate.Spec{Collection: r.withValues(n.Collection), Generated: n.Generated, WithPosition: n.WithPosition, Outer: n.Outer}
	return stepOver(input, n.Limited, []logical.Expr{spec.Collection}, func(rows stream.Rows) exec.Operator { return generate.New(spec, rows) })
}

// share gets an input only for the first use of a result.
func (r *run) share(n *physical.Shared, inputs []stream.Rows, metrics *exec.Metrics) exec.Operator {
	if len(inputs) > 0 {
		r.shared[n.ID] = &shared.Result{Input: inputs[0].Operator, Metrics: metrics}
	} else {
		metrics.Note("computed once, where it is first used")
	}
	return r.shared[n.ID]
}

// oneWorker passes all batches on as the first worker's.
type oneWorker struct{ input exec.Operator }

func (o oneWorker) Run(q *exec.Query, out exec.Sink) error {
	var mutex sync.Mutex
	return o.input.Run(q, exec.SinkFunc(func(_ int, b *vector.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		return out.Push(0, b)
	}))
}
