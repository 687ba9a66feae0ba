package runner

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/shared"
	"github.com/tenon-sql/tenon/internal/physical"
)

// runWhole passes on no row until it has them all. It keeps them on disk if need be.
func runWhole(q *exec.Query, plan *physical.Plan, profile *Profile, emit func(*vector.Batch) error) error {
	held := &shared.Result{Input: wholePlan{q: q, plan: plan, profile: profile}, Metrics: &exec.Metrics{}}
	alone := *q
	alone.Workers = 1
	err := exec.Guard(func() error {
		return held.Run(&alone, exec.SinkFunc(func(_ int, b *vector.Batch) error { return emit(b) }))
	})
	if closeErr := held.Close(); closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}

// wholePlan is a plan as an operator for one worker. It runs on all the workers of its own query.
type wholePlan struct {
	q       *exec.Query
	plan    *physical.Plan
	last    levels
	profile *Profile
}

func (w wholePlan) Run(_ *exec.Query, out exec.Sink) error {
	return runStreaming(w.q, w.plan, w.last, w.profile, func(b *vector.Batch) error { return out.Push(0, b) })
}
