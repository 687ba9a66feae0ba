package session

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/runner"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/syntax"
)

var errNotSparksRules = errors.New("advice is about Spark's plan: use the rules spark-4.1, spark-3.5 or spark-2.4")

// Advise examines the query that the statement holds, and returns the advice with the plan that it is about.
// The advice's edits count into the script as it was typed, before its variables were replaced.
func (st *Statement) Advise(ctx context.Context, options advise.Options) (advice *finding.Advice, report *explain.Report, err error) {
	if st.Settings().Rules == conf.Auto {
		return nil, nil, errNotSparksRules
	}
	err = st.guard(ctx, func() error {
		written, plan, err := st.plans(ctx, forReport)
		if err != nil {
			return err
		}
		report = explain.New(ctx, plan, explain.Options{Settings: st.Settings(), Script: st.Script, EstimateRows: true})
		var held heldRows
		defer held.drop()
		advice, err = advise.Examine(&advise.Query{
			Options: options, Context: ctx, Estimates: auto.NewGuesser(ctx),
			Script: st.Script, Parsed: st.Parsed, Settings: st.Settings(), Written: written, Plan: plan,
			Spot: st.spotOf, Missing: st.missingFrom, ReadsPartial: st.readsPartial,
			AsSpark: func() (adaptive.Query, error) { return st.adaptiveQuery(ctx, written, &held) },
			Replan:  func(text string) (*physical.Plan, error) { return st.replan(ctx, text) },
			Editable: func(span syntax.Span) bool {
				_, typed := st.typedSpan(span)
				return typed
			},
			IsFleeting: st.isFleeting,
			Run: func(root logical.Node, in *physical.Recursion, emit func(*vector.Batch) error) error {
				root, err := opaque.ReachIn(root).Blanked(root)
				if err != nil {
					return err
				} else if in != nil {
					return st.executeInStep(ctx, root, in, emit)
				}
				return st.executeAsIs(ctx, root, emit)
			},
		})
		if err != nil {
			return err
		}
		if err := st.finishEdits(ctx, options, plan, advice); err != nil {
			return err
		}
		st.addGaps(ctx, advice)
		return ctx.Err()
	})
	return advice, report, err
}

// executeInStep runs parts of the step of a recursion, as they are, on its largest level.
func (st *Statement) executeInStep(ctx context.Context, root logical.Node, in *physical.Recursion, emit func(*vector.Batch) error) error {
	if err := opaque.CheckRunnable(in.Logical()); err != nil {
		return err
	}
	plan, err := st.planAsIs(ctx, root)
	if err != nil {
		return err
	}
	affordable := func(level physical.Node) bool { return canRun(ctx, level) }
	return st.withQuery(ctx, func(q *exec.Query) error { return runner.RunOnLargestLevel(q, in, affordable, plan, emit) })
}

func (st *Statement) replan(ctx context.Context, text string) (*physical.Plan, error) {
	other, err := st.WithText(text)
	if err != nil {
		return nil, err
	}
	return other.Plan(ctx)
}
