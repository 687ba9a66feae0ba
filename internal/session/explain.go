package session

import (
	"context"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Plan returns the plan of the query that the statement holds, for a report.
func (st *Statement) Plan(ctx context.Context) (*physical.Plan, error) {
	_, plan, err := st.plans(ctx, forReport)
	return plan, err
}

// plans returns the query as it was written, and its plan.
func (st *Statement) plans(ctx context.Context, use planUse) (written *logical.Query, plan *physical.Plan, err error) {
	err = st.guard(ctx, func() error {
		if err := st.session.backend.Prepare(ctx, st); err != nil {
			return err
		}
		if written, err = st.bind(ctx, st.Tree()); err != nil {
			return err
		}
		if plan, err = st.plan(ctx, written, use); err != nil {
			return err
		}
		return plan.Optimized.Unpredicted
	})
	return written, plan, err
}

// ExplainOptions says how far an explanation goes.
type ExplainOptions struct {
	// Analyze runs the query too, and drops the rows.
	Analyze bool
	// EstimateRows adds Tenon's estimates of rows to Spark's of bytes.
	EstimateRows bool
}

// Explain plans the query that the statement holds.
func (st *Statement) Explain(ctx context.Context, how ExplainOptions) (e *Explanation, err error) {
	err = st.guard(ctx, func() (err error) {
		e, err = st.session.backend.Explain(ctx, st, how)
		return err
	})
	return e, err
}

// ExplainLocally is Explain with Tenon's own plan, whatever the backend.
func (st *Statement) ExplainLocally(ctx context.Context, how ExplainOptions) (*Explanation, error) {
	written, plan, err := st.plans(ctx, planUse(how.Analyze))
	if err != nil {
		return nil, err
	}
	options := explain.Options{Settings: st.Settings(), Script: st.Script, Start: st.Tree().Pos(), EstimateRows: how.EstimateRows}
	options.Writes = st.writesIn(underExplain(st.Tree()))
	if how.Analyze {
		run, err := st.runPlan(ctx, written, plan, true, discard)
		if err != nil {
			return nil, err
		}
		plan, options.Settings, options.Metrics = run.plan, run.statement.Settings(), run.profile.Of
		if st.Settings().Rules != conf.Auto {
			if options.Outcomes, err = st.predictFinal(ctx, written, plan); err != nil {
				return nil, err
			}
		}
	}
	return &Explanation{Root: plan.Root, Report: explain.New(ctx, plan, options)}, nil
}

func (st *Statement) explainAsRows(ctx context.Context, tree *syntax.Explain) (*Result, error) {
	explanation, err := st.Explain(ctx, ExplainOptions{Analyze: tree.Mode == "ANALYZE"})
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	if err := explanation.WriteText(&text); err != nil {
		return nil, err
	}
	result := st.listing([]string{"plan"}, [][]string{{strings.TrimRight(text.String(), "\n")}})
	result.IsText = true
	return result, nil
}
