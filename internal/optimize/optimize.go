// Package optimize rewrites a bound plan as Spark's optimiser would.
//
// The order of the rules, which is in rules.go, decides which joins there are and how large their sides seem.
// Every rule keeps the output columns of the plan that it is given, and returns that same plan if it changes nothing.
package optimize

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/features"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
)

// Result is an optimised query.
type Result struct {
	*logical.Query
	// Estimates are Tenon's own. They remember what the auto rules have learnt of the tables.
	Estimates *auto.Estimator
}

// Plan optimises a query.
func Plan(ctx context.Context, q *logical.Query, settings *conf.Settings) (*Result, error) {
	return newOptimizer(ctx, settings).query(q, preparation)
}

// PlanAsSpark is Plan with the NULL checks that Tenon can do without, so that each step has the rows that it has in Spark.
func PlanAsSpark(ctx context.Context, q *logical.Query, settings *conf.Settings) (*Result, error) {
	o := newOptimizer(ctx, settings)
	o.keepsNullChecks = true
	return o.query(q, preparation)
}

// optimizer holds what the rules share while they work on one query.
type optimizer struct {
	ctx      context.Context
	settings *conf.Settings
	features *features.Set
	// err is the first failure. No rule runs after it.
	err error
	// unpredicted is that of the optimised query.
	unpredicted error

	sizes           *estimate.Estimator
	estimates       *auto.Estimator
	ids             exprIDs
	simplified      map[*logical.Call]bool
	constraints     map[logical.Node]*predicateSet
	nullChecks      map[*logical.Column]logical.Expr
	keepsNullChecks bool
	// volatile says that the query takes a sample or calls a non-deterministic function somewhere.
	volatile bool
	// mergesSpellings says that the query groups collated strings somewhere.
	mergesSpellings bool
	// These count the semi and anti joins, and the computing projections, that were made for the inputs of unions.
	semiJoinCopies, projectionCopies int
	// hints lists the hints as they were written, to report those that end up on no join.
	hints []writtenHint

	// observe, if set, is called after each rule that changes the plan.
	observe func(r rule, before, after logical.Node)
	// exhausted, if set, is called when rules still change the plan after maxRounds.
	exhausted func()
}

func newOptimizer(ctx context.Context, settings *conf.Settings) *optimizer {
	return &optimizer{
		ctx:         ctx,
		settings:    settings,
		features:    settings.Features(),
		sizes:       estimate.NewEarly(settings),
		estimates:   auto.NewEstimator(ctx),
		ids:         newExprIDs(logical.ModeOf(settings)),
		simplified:  map[*logical.Call]bool{},
		constraints: map[logical.Node]*predicateSet{},
		nullChecks:  map[*logical.Column]logical.Expr{},
		// Cost-based estimates count the NULLs that a check drops.
		keepsNullChecks: settings.CostBased && settings.Rules != conf.Auto,
	}
}

func (o *optimizer) query(q *logical.Query, first []rule) (*Result, error) {
	if write, ok := q.Root.(*logical.Write); ok {
		return o.write(q, write, first)
	}
	if o.settings.ReadsAnalysis() && !o.features.CostBased {
		o.unpredicted = fmt.Errorf("the cost-based optimiser of %s is not predicted: use newer rules, "+
			"or turn off spark.sql.cbo.enabled and spark.sql.cbo.planStats.enabled", o.features.Version)
	}
	o.volatile = expr.Volatile(q.Root)
	o.noteMergedSpellings(q.Root)
	root := o.once(q.Root, first)
	root = o.once(o.level(root), conclusion)
	if o.err != nil {
		return nil, o.err
	}
	optimized := &logical.Query{Root: root, Names: q.Names, IgnoredHints: slices.Concat(q.IgnoredHints, o.lostHints(root)), Unpredicted: o.unpredicted}
	return &Result{optimized, o.estimates}, nil
}

// write optimises the rows of a write as a query's, whose columns and order the rules keep. So no rule meets a Write.
func (o *optimizer) write(q *logical.Query, write *logical.Write, first []rule) (*Result, error) {
	result, err := o.query(&logical.Query{Root: write.Input, IgnoredHints: q.IgnoredHints}, first)
	if err == nil {
		result.Root = logical.WithInput(write, result.Root)
	}
	return result, err
}

// A rule rewrites one query level: it enters no subquery, shared plan or recursion unless it says so.
type rule func(*optimizer, logical.Node) logical.Node

func (o *optimizer) once(n logical.Node, rules []rule) logical.Node {
	for _, apply := range rules {
		if o.stopped() {
			break
		}
		before := n
		if n = apply(o, n); n != before && o.observe != nil && o.err == nil {
			o.observe(apply, before, n)
		}
	}
	return n
}

// stopped reports whether the query has failed or been cancelled. A rule that can take long asks as it goes.
func (o *optimizer) stopped() bool {
	if o.err == nil {
		o.err = o.ctx.Err()
	}
	return o.err != nil
}

// maxRounds is Spark's spark.sql.optimizer.maxIterations. A plan is valid wherever the rounds stop.
const maxRounds = 100

// repeat applies rules until they change nothing.
func (o *optimizer) repeat(n logical.Node, rules []rule) logical.Node {
	for range maxRounds {
		before := n
		if n = o.once(n, rules); n == before {
			return n
		}
	}
	if o.exhausted != nil {
		o.exhausted()
	}
	return n
}

// attempt applies a rewrite that can fail.
func (o *optimizer) attempt(n logical.Node, rewrite func(logical.Node) (logical.Node, error)) logical.Node {
	rewritten, err := rewrite(n)
	if err != nil {
		o.err = err
		return n
	}
	return rewritten
}
