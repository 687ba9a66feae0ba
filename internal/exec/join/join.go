// Package join runs the five join strategies.
//
// Each holds one side, the build side, in memory behind an index and streams the other, the probe side, past it.
// A strategy is only an index that proposes pairs of rows. The residual condition, the join type's bookkeeping,
// the output and spilling are written once, and work with either side built.
package join

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/keyfilter"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// Side is one input of a join.
type Side struct {
	Input   exec.Operator
	Columns []*logical.Column
	// Keys holds the position in Columns of each key. A nested loop and a cartesian product have none.
	Keys []int
}

// Join is the operator.
type Join struct {
	Type        joinselect.JoinType
	Left, Right Side
	NullSafe    []bool // for each key
	// Residual is what a pair must satisfy besides equal keys, or nil.
	Residual logical.Expr
	// Output is any choice of the columns that the join type yields.
	Output []*logical.Column
	Exists *logical.Column

	Decision joinselect.Decision
	Facts    joinselect.Facts
	// Build is the decision's build side or, for a strategy without one, the side expected to be smaller.
	Build joinselect.Side
	// Filters has a slot, or nil, for each key. It is filled from the build side.
	Filters []*keyfilter.Slot
	Metrics *exec.Metrics
}

// run is one execution of a join with a given strategy and build side.
type run struct {
	*Join
	roles
	q            *exec.Query
	out          exec.Sink
	account      *memory.Account
	strategy     joinselect.Strategy
	build, probe Side
}

// Run implements exec.Operator.
func (j *Join) Run(q *exec.Query, out exec.Sink) error {
	r := &run{Join: j, q: q, out: out, account: q.Memory.NewAccount(), strategy: j.Decision.Strategy}
	r.orient(j.Build)
	defer j.Metrics.Close(r.account)

	intake := newIntake(r)
	defer intake.close()
	if err := intake.fill(); err != nil {
		return err
	}
	probe := r.probe.Input
	switch rows := intake.rows.Load(); {
	case rows == 0 && !r.probeRole.keepsUnmatched():
		j.Metrics.Note("the %s side is empty, so the %s side was not read", j.Build, j.Build.Other())
		return nil
	case j.Decision.NullAware && intake.sawNullKey.Load():
		j.Metrics.Note("NOT IN met a NULL, so no row can pass and the left side was not read")
		return nil
	case j.Decision.NullAware && rows > 0:
		probe = withoutNullKeys{r.probe}
	}
	if intake.overflow != nil {
		r.noteSpill()
		return r.joinPartitions(intake.overflow, probe)
	}
	held, err := intake.held.finish()
	if err != nil {
		return err
	}
	defer r.offerKeys(held)()
	return r.joinAdaptively(held, intake.bytes.Load(), probe)
}

func (r *run) orient(build joinselect.Side) {
	r.roles = rolesOf(r.Type, build)
	r.build, r.probe = r.Right, r.Left
	if build == joinselect.Left {
		r.build, r.probe = r.Left, r.Right
	}
}

// offerKeys fills the run-time filters, and returns the function that clears them.
func (r *run) offerKeys(held *vector.Batch) (withdraw func()) {
	var filled []*keyfilter.Slot
	for key, slot := range r.Filters {
		if slot != nil {
			slot.Fill(held.Cols[r.build.Keys[key]])
			filled = append(filled, slot)
		}
	}
	return func() {
		for _, slot := range filled {
			slot.Clear()
		}
	}
}

// joinInMemory joins all of probe with held.
func (r *run) joinInMemory(held *vector.Batch, probe exec.Operator) error {
	p, err := r.newPass(held)
	if err != nil {
		return err
	}
	if err := probe.Run(r.q, p); err != nil {
		return err
	}
	return p.finish()
}

// withoutNullKeys drops the rows that NOT IN cannot pass once the other side has any row.
type withoutNullKeys struct{ side Side }

func (w withoutNullKeys) Run(q *exec.Query, out exec.Sink) error {
	kept, rows := make([]*vector.Batch, q.Workers), make([][]int32, q.Workers)
	return w.side.Input.Run(q, exec.SinkFunc(func(worker int, b *vector.Batch) error {
		nulls := b.Cols[w.side.Keys[0]].Nulls
		if nulls == nil {
			return out.Push(worker, b)
		}
		if rows[worker] = rowsWhere(nulls, false, rows[worker]); len(rows[worker]) == 0 {
			return nil
		}
		if kept[worker] == nil {
			kept[worker] = vector.NewBatch(b.Types())
		}
		kept[worker].Gather(b, rows[worker])
		return out.Push(worker, kept[worker])
	}))
}
