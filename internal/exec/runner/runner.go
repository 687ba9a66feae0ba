// Package runner makes the operators of a physical plan and runs them. All that changes during a run is kept here,
// so a plan can run again, or twice at once.
package runner

import (
	"errors"
	"sync"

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
	if plan.Withheld {
		return runWhole(q, plan, profile, emit)
	}
	return runStreaming(q, plan, profile, emit)
}

func runStreaming(q *exec.Query, plan *physical.Plan, profile *Profile, emit func(*vector.Batch) error) error {
	fitted := *q
	fitted.BatchRows = batchRowsFor(q, plan.Optimized.Root)
	profile.start(q.Workers)
	r := &run{
		q: &fitted, profile: profile,
		scalars: map[logical.Node]types.Value{}, shared: map[int64]*shared.Result{}, slots: map[physical.FilterID]*keyfilter.Slot{},
	}
	err := exec.Guard(func() error { return r.drain(plan.Root, emit) })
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
	var mutex sync.Mutex
	var failure error
	return rows.Run(r.q, exec.SinkFunc(func(_ int, b *vector.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		if failure == nil {
			failure = b.EachUnshared(vector.BatchBytes, emit)
		}
		return failure
	}))
}
