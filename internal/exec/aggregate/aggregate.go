// Package aggregate runs GROUP BY and DISTINCT.
package aggregate

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
)

type operator struct {
	keys    []logical.Item
	calls   []logical.AggregateCall
	input   stream.Rows
	metrics *exec.Metrics
}

// New returns an operator that yields a row for each group of input: its keys, and then its calls.
func New(keys []logical.Item, calls []logical.AggregateCall, input stream.Rows, metrics *exec.Metrics) exec.Operator {
	return &operator{keys: keys, calls: calls, input: input, metrics: metrics}
}

// aggregation is one execution of a plan.
type aggregation struct {
	*run
	*plan
	main     *grouper
	distinct []*grouper // by set; their keys are the main keys and then the arguments
}

func (o *operator) Run(q *exec.Query, out exec.Sink) (err error) {
	r := &run{q: q, account: q.Memory.NewAccount(), metrics: o.metrics}
	defer func() { err = cmp.Or(err, r.close()) }()
	a, err := r.aggregate(newPlan(o.keys, o.calls, q.Settings), o.input)
	if err != nil {
		return err
	}
	if len(o.keys) == 0 && !slices.ContainsFunc(a.main.partials, func(p *partial) bool { return p != nil }) {
		a.main.partial(0)
	}
	return a.main.drain(a.emitter(out))
}

func (r *run) close() (err error) {
	for _, g := range r.groupers {
		err = cmp.Or(err, g.disk.close())
	}
	r.metrics.Close(r.account)
	return err
}

// aggregate runs input to its end, and leaves the groups in the main grouper.
func (r *run) aggregate(p *plan, input stream.Rows) (*aggregation, error) {
	a := &aggregation{run: r, plan: p, main: r.newGrouper(p.keys, p.states)}
	for _, set := range p.sets {
		a.distinct = append(a.distinct, r.newGrouper(slices.Concat(p.keys, set.args), nil))
	}
	intakes := make([]*intake, r.q.Workers)
	err := input.Run(r.q, exec.SinkFunc(func(worker int, b *vector.Batch) (err error) {
		if intakes[worker] == nil {
			if intakes[worker], err = a.newIntake(worker, input.Columns); err != nil {
				return err
			}
		}
		return intakes[worker].push(b)
	}))
	for i := 0; i < len(p.sets) && err == nil; i++ {
		err = a.drainSet(i)
	}
	return a, err
}

// drainSet passes the members of a set to the states that wait for them.
func (a *aggregation) drainSet(i int) error {
	members, keys := a.batches(a.distinct[i].keys), len(a.keys)
	return a.distinct[i].drain(func(worker int, set *partial, rows []int32) error {
		b := members(worker)
		b.Len = len(rows)
		set.table.Keys(rows, b.Cols)
		return b.EachWithin(vector.BatchBytes, func(part *vector.Batch) error {
			p := a.main.partial(worker)
			groups := p.add(part.Cols[:keys], part.Len)
			for _, state := range a.sets[i].states {
				p.states[state].Update(groups, part.Cols[keys:])
			}
			return a.main.settle(worker)
		})
	})
}

// batches returns a function that gives each worker a batch of its own.
func (a *aggregation) batches(columns []types.Type) func(worker int) *vector.Batch {
	batches := make([]*vector.Batch, a.q.Workers)
	return func(worker int) *vector.Batch {
		if batches[worker] == nil {
			batches[worker] = vector.NewBatch(columns)
		}
		return batches[worker]
	}
}

func (a *aggregation) emitter(out exec.Sink) visitor {
	batches := a.batches(a.output)
	return func(worker int, p *partial, groups []int32) error {
		b := batches(worker)
		b.Len = len(groups)
		p.table.Keys(groups, b.Cols)
		if err := a.finish(p, groups, b.Cols[len(a.keys):]); err != nil {
			return err
		}
		return out.Push(worker, b)
	}
}

func (p *plan) finish(from *partial, groups []int32, out []*vector.Vector) error {
	for i, r := range p.results {
		if err := r.finish(from.states[r.state], groups, out[i]); err != nil {
			return err
		}
	}
	return nil
}
