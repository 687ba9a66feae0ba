// Package runner turns an optimised plan into operators and runs them.
package runner

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/shared"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// Run runs root and passes its rows to emit, from one goroutine at a time and in the result's order.
// No list is shared, and a batch with a Payload above vector.BatchBytes has one row.
func Run(q *exec.Query, root logical.Node, profile *Profile, emit func(*vector.Batch) error) error {
	fitted := *q
	fitted.BatchRows = batchRowsFor(q, root)
	q = &fitted
	profile.start(q.Workers)
	p := &planner{q: q, profile: profile, sizes: auto.NewEstimator(q.Context), scalars: map[logical.Node]types.Value{}, shared: map[int64]*shared.Result{}}
	err := exec.Guard(func() error { return p.run(root, emit) })
	for _, result := range p.shared {
		if closeErr := result.Close(); closeErr != nil {
			err = errors.Join(err, closeErr)
		}
	}
	return err
}

// planner makes the operators of one query.
type planner struct {
	q       *exec.Query
	profile *Profile
	scalars map[logical.Node]types.Value
	shared  map[int64]*shared.Result
	sizes   *auto.Estimator
}

// demand is what the operators above want of a node.
type demand struct {
	// columns are those of the node's that are used. It may yield more, and in any order.
	columns []*logical.Column
	// keys lets the node drop rows that a join above would.
	keys []keyDemand
	// ordered says that the order in which tables are stored would show in the result.
	ordered bool
	// repeatable says, with ordered, that the rows must come in the same order in every run.
	repeatable bool
	// limited says, with ordered, that a limit above may stop reading at any row.
	limited bool
	// first, unless it is zero, says that only so many rows are read.
	first int64
	// wanted, unless it is nil, is the condition of a filter right above.
	wanted logical.Expr
}

func (p *planner) run(root logical.Node, emit func(*vector.Batch) error) error {
	rows, err := p.plan(root, demand{columns: root.Output(), ordered: true})
	if err != nil {
		return err
	}
	var mutex sync.Mutex
	var failure error
	return stream.Project(rows, logical.PassThrough(root.Output())).Run(p.q, exec.SinkFunc(func(_ int, b *vector.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		if failure == nil {
			failure = b.EachUnshared(vector.BatchBytes, emit)
		}
		return failure
	}))
}

func (p *planner) plan(original logical.Node, d demand) (stream.Rows, error) {
	if d.repeatable && !derive.KeepsOrder(original) {
		return p.sortedFully(original, d)
	}
	node, err := p.withScalars(original)
	if err != nil {
		return stream.Rows{}, err
	}
	metrics := p.profile.Of(original)
	rows, err := p.operator(node, d, metrics)
	return stream.Rows{Operator: p.profile.watch(rows.Operator, metrics), Columns: rows.Columns}, err
}

func (p *planner) operator(node logical.Node, d demand, metrics *exec.Metrics) (stream.Rows, error) {
	switch node := node.(type) {
	case *logical.Scan, *logical.Values, *logical.Range, *logical.OneRow:
		return p.scan(node, nil, d, metrics), nil
	case *logical.Filter:
		return p.filter(node, d, metrics)
	case *logical.Project:
		return p.project(node, d)
	case *logical.Join:
		return p.join(node, d, metrics)
	case *logical.Aggregate:
		return p.aggregate(node, d, metrics)
	case *logical.Expand:
		return p.expand(node)
	case *logical.Sort:
		return p.sort(node, d, metrics)
	case *logical.Limit:
		return p.limit(node, d)
	case *logical.Window:
		return p.window(node, d, metrics)
	case *logical.Generate:
		return p.generate(node, d, metrics)
	case *logical.Union:
		return p.union(node, d)
	case *logical.Shared:
		return p.share(node, metrics)
	case *logical.Hinted:
		return p.plan(node.Input, d)
	}
	return stream.Rows{}, fmt.Errorf("%w: the optimiser left a %T in the plan", exec.ErrInternal, node)
}

// among returns the columns of all that are in any of the lists, once each and in all's order.
func among(all []*logical.Column, lists ...[]*logical.Column) []*logical.Column {
	wanted := map[*logical.Column]bool{}
	for _, column := range slices.Concat(lists...) {
		wanted[column] = true
	}
	var columns []*logical.Column
	for _, column := range all {
		if wanted[column] {
			columns = append(columns, column)
			delete(wanted, column)
		}
	}
	return columns
}
