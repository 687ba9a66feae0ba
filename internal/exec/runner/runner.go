// Package runner makes the operators of a physical plan and runs them. All that changes during a run is kept here,
// so a plan can run again, or twice at once.
package runner

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
	"github.com/tenon-sql/tenon/internal/exec/shared"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

// Run runs a plan and passes its rows to emit, from one goroutine at a time and in the result's order.
// No list is shared, and a batch with a Payload above vector.BatchBytes has one row.
func Run(q *exec.Query, plan *physical.Plan, profile *Profile, emit func(*vector.Batch) error) error {
	if write, ok := plan.Root.(*physical.Write); ok {
		return runWrite(q, plan, write, profile)
	}
	if plan.Withheld {
		return runWhole(q, plan, profile, emit)
	}
	return runStreaming(q, plan, nil, profile, emit)
}

func runStreaming(q *exec.Query, plan *physical.Plan, last levels, profile *Profile, emit func(*vector.Batch) error) error {
	return withRun(q, plan.Optimized.Root, last, profile, func(r *run) error { return r.drain(plan.Root, emit) })
}

// withRun gives work a run for the operators of root, and then frees what they have shared.
func withRun(q *exec.Query, root logical.Node, last levels, profile *Profile, work func(*run) error) error {
	fitted := *q
	fitted.BatchRows = batchRowsFor(q, root)
	profile.start(q.Workers)
	r := &run{
		q: &fitted, profile: profile, last: last,
		scalars: map[logical.Node]types.Value{}, shared: map[int64]*shared.Result{}, slots: map[physical.FilterID]*keyfilter.Slot{},
	}
	err := exec.Guard(func() error { return work(r) })
	for _, result := range r.shared {
		if closeErr := result.Close(); closeErr != nil {
			err = errors.Join(err, closeErr)
		}
	}
	return err
}

// run is one execution of a plan.
type run struct {
	q       *exec.Query
	profile *Profile
	// last has the levels that the plan may read, if it is the step of a recursion.
	last levels
	// scalars holds the values of the subqueries that have run, by their logical plans.
	scalars map[logical.Node]types.Value
	shared  map[int64]*shared.Result
	// slots pass the keys of joins to the scans under them.
	slots map[physical.FilterID]*keyfilter.Slot
}

// drain runs the query or one of its subqueries.
func (r *run) drain(root physical.Node, emit func(*vector.Batch) error) error {
	rows, err := r.rows(root)
	if err != nil {
		return err
	}
	return exec.Drain(r.q, rows, emit)
}
