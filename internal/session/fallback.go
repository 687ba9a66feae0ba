package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/runner"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

// finishedRun is the plan that gave a query's rows, with the statement as it was planned and what its operators did.
type finishedRun struct {
	statement *Statement
	plan      *physical.Plan
	profile   *runner.Profile
}

// runPlan runs the plan of a written query.
//
// The auto rules move expressions to rows that Spark's plan may keep from them. So if their plan fails before
// it has given a row or committed a write, Spark's plan runs in its place, and decides whether the query fails.
func (st *Statement) runPlan(ctx context.Context, written *logical.Query, plan *physical.Plan, timed bool, emit func(*vector.Batch) error) (finishedRun, error) {
	run, emitted := finishedRun{st, plan, runner.NewProfile(timed)}, false
	failure := st.execute(ctx, plan, run.profile, func(b *vector.Batch) error {
		emitted = true
		return emit(b)
	})
	if failure == nil || emitted || run.profile.TargetDecided() || st.settings.Rules != conf.Auto || ctx.Err() != nil || errors.Is(failure, exec.ErrInternal) {
		return run, failure
	}
	asSpark := *st
	asSpark.settings.Rules = conf.Spark41
	plan, err := asSpark.plan(ctx, written, forRun)
	if err != nil {
		return run, errors.Join(failure, ctx.Err())
	}
	if run, err = asSpark.runPlan(ctx, written, plan, timed, emit); err == nil {
		st.session.options.Note("the query ran again by Spark's rules, since the plan of the auto rules failed: " + failure.Error())
	}
	return run, err
}
