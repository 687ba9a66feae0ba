package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/runner"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/opaque"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// Env returns what the statement is bound in.
func (st *Statement) Env(ctx context.Context) bind.Env {
	env := bind.Env{
		Catalog:    st.newScope(),
		Functions:  st.session.functions,
		Routines:   routines{st},
		Settings:   *st.settingsUnder(ctx),
		Positional: st.parameters.positional,
		Named:      st.parameters.named,
		Variables:  st.variables,
		Locals:     st.locals,
		Cache:      st.newCacheView(),
		Trace:      st.trace,
	}
	if st.review != nil {
		env.Review = st.review
	}
	return env
}

// settingsUnder returns the statement's settings, with what bounds the time and memory of its function calls.
func (st *Statement) settingsUnder(ctx context.Context) *conf.Settings {
	s, options := st.settings.Settings, &st.session.options
	s.Context, s.Budget, s.Workers = ctx, options.Memory.Limit(), int64(options.Memory.Workers(options.Threads))
	return &s
}

// planUse says whether a plan will be run.
type planUse bool

const (
	forRun    planUse = true
	forReport planUse = false
)

// plan optimises a query and chooses how it runs.
func (st *Statement) plan(ctx context.Context, written *logical.Query, use planUse) (*physical.Plan, error) {
	if write, ok := written.Root.(*logical.Write); ok {
		if err := expr.CheckTimeColumns(write.Request.Fields, write.Pos, st.Settings()); err != nil {
			return nil, err
		}
	}
	written, err := st.withCachedQueries(ctx, written)
	if err != nil {
		return nil, err
	}
	settings := st.settingsUnder(ctx)
	optimized, err := optimize.Plan(ctx, written, settings)
	if err != nil {
		return nil, err
	}
	// Tenon's estimates read footers and sample small tables, which a report of Spark's plan is spared.
	if use == forReport && settings.Rules != conf.Auto {
		return physical.New(optimized.Query, settings, nil)
	}
	return physical.New(optimized.Query, settings, optimized.Estimates)
}

// bind resolves the query in a statement.
func (st *Statement) bind(ctx context.Context, tree syntax.Statement) (*logical.Query, error) {
	if tree == nil {
		return nil, st.SyntaxError
	}
	if set, ok := underExplain(tree).(*syntax.SetVariables); ok {
		_, query, err := bind.SetVariables(st.Env(ctx), set)
		return query, err
	}
	query := syntax.QueryIn(tree)
	if query == nil {
		return nil, diag.At(tree.Pos(), "this statement holds no query, so it has no plan")
	}
	bound, err := bind.Query(st.Env(ctx), query)
	if _, caches := tree.(*syntax.Cache); caches && err == nil {
		bound.Root, _ = bind.WithoutOuterHints(bound.Root)
	}
	return bound, err
}

func (st *Statement) query(ctx context.Context, tree *syntax.Query) (*Result, error) {
	env := st.Env(ctx)
	query, err := bind.Query(env, tree)
	if err != nil {
		return nil, err
	}
	result, err := st.resultOf(ctx, query)
	if err != nil {
		return nil, err
	}
	if err := expr.CheckTimeColumns(result.Fields, tree.Pos(), st.Settings()); err != nil {
		return nil, err
	}
	result.query, result.scope = query, env.Catalog
	return result, nil
}

// resultOf plans a query, and returns a result that runs it when it is read.
func (st *Statement) resultOf(ctx context.Context, query *logical.Query) (*Result, error) {
	plan, err := st.plan(ctx, query, forRun)
	if err != nil {
		return nil, err
	}
	if err := listPartitions(ctx, plan); err != nil {
		return nil, err
	}
	for _, hint := range explain.Warnings(plan) {
		if st.review == nil { // a review has findings for them
			st.warnAt(hint.Pos, fmt.Sprintf("the hint %s is ignored: %s", hint.Text, hint.Reason))
		}
	}
	return st.resultOfPlan(query, plan), nil
}

func (st *Statement) resultOfPlan(query *logical.Query, plan *physical.Plan) *Result {
	return st.NewResult(derive.Fields(query, st.Settings()), func(ctx context.Context, emit func(*vector.Batch) error) error {
		run, err := st.runPlan(ctx, query, plan, false, emit)
		for _, change := range run.profile.Switches() {
			st.session.options.Note(change)
		}
		return err
	})
}

// listPartitions has a plan read its tables as they are now, however much later it runs.
func listPartitions(ctx context.Context, plan *physical.Plan) (err error) {
	physical.Visit(plan.Root, func(n physical.Node) {
		if scan, ok := n.(*physical.Scan); ok && err == nil {
			if table, ok := scan.Table().(catalog.Partitioned); ok {
				_, err = table.Pick(ctx)
			}
		}
	})
	return err
}

// RunBound plans and runs another query, which is bound already, under the statement's settings.
func (st *Statement) RunBound(ctx context.Context, query *logical.Query, emit func(*vector.Batch) error) error {
	plan, err := st.plan(ctx, query, forRun)
	if err != nil {
		return err
	}
	return st.execute(ctx, plan, runner.NewProfile(false), emit)
}

// executeAsIs runs a plan that needs no optimising.
func (st *Statement) executeAsIs(ctx context.Context, root logical.Node, emit func(*vector.Batch) error) error {
	plan, err := st.planAsIs(ctx, root)
	if err != nil {
		return err
	}
	return st.execute(ctx, plan, runner.NewProfile(false), emit)
}

func (st *Statement) planAsIs(ctx context.Context, root logical.Node) (*physical.Plan, error) {
	return physical.New(&logical.Query{Root: atHand(root)}, st.Settings(), auto.NewEstimator(ctx))
}

func (st *Statement) execute(ctx context.Context, plan *physical.Plan, profile *runner.Profile, emit func(*vector.Batch) error) error {
	if st.rehearsed {
		obstacle := st.obstacle(ctx, plan)
		if st.review != nil {
			plan, obstacle = st.stageable(ctx, plan, obstacle)
		}
		if obstacle != nil {
			return st.guessInstead(ctx, plan, obstacle)
		}
	} else if st.review != nil {
		if err := opaque.CheckRunnable(plan.Optimized.Root); err != nil {
			return err
		}
	}
	return st.withQuery(ctx, func(q *exec.Query) error { return runner.Run(q, plan, profile, emit) })
}

// withQuery gives run all that operators need, and cleans up after them.
func (st *Statement) withQuery(ctx context.Context, run func(*exec.Query) error) (err error) {
	options := &st.session.options
	q := &exec.Query{
		Context:      ctx,
		Settings:     st.settingsUnder(ctx),
		Workers:      options.Memory.Workers(options.Threads),
		BatchRows:    options.Hostile.BatchRows,
		Memory:       options.Memory,
		Spill:        st.session.newSpillDir(),
		ConstantHash: options.Hostile.ConstantHash,
		OnJoin:       options.Hostile.OnJoin,
		Progress:     options.Progress,
	}
	defer func() { err = errors.Join(err, q.Spill.Close()) }()
	return run(q)
}
