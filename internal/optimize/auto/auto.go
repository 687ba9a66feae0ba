// Package auto plans for the shortest run, from Tenon's own statistics and costs.
//
// It starts from a plan that Spark's rewrites have simplified. Each of its own rewrites proposes another plan,
// which is kept only if it is estimated to be cheaper with its joins in their best order.
package auto

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Tidy prunes the columns of one query level. It leaves joins and conditions where they are.
type Tidy func(logical.Node) (logical.Node, error)

// Plan returns a plan with the rows of root, and its joins in their best order.
func Plan(ctx context.Context, root logical.Node, estimates *Estimator, tidy Tidy) (logical.Node, error) {
	if !hasChoices(root) {
		return root, nil
	}
	p := &planner{
		Estimator: estimates, tidy: tidy, ctx: ctx,
		plans: map[logical.Node]planned{}, settled: map[*logical.Aggregate]bool{}, distinct: map[logical.Node]logical.Node{},
	}
	whole := newProgram(root)
	for i, part := range whole {
		if plan := logical.RewriteUp(part.plan, outerJoinToAnti); plan != part.plan {
			var err error
			if whole[i].plan, err = p.tidy(plan); err != nil {
				return nil, err
			}
		}
	}
	rewrites, picks := []func(program) program{p.cascadeGroupingSets, p.shareRepeats, p.reduceScans}, false
	logical.Visit(root, func(n logical.Node) { picks = picks || picksSpellings(n) })
	if picks {
		rewrites = nil
	}
	for _, rewrite := range rewrites {
		if whole = rewrite(whole); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return p.finish(whole)
}

// picksSpellings reports whether a node shows, or puts first, the first of some strings that a collation holds equal.
// It must then know the place of each in its table, which rows lose where they are shared or grouped in stages.
func picksSpellings(n logical.Node) bool {
	switch n.(type) {
	case *logical.Aggregate, *logical.Sort:
		return slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return e.DataType().HasCollation() })
	}
	return false
}

// hasChoices reports whether a plan has anything that could be done in another way.
func hasChoices(root logical.Node) bool {
	found := false
	logical.Visit(root, func(n logical.Node) {
		_, expands := n.(*logical.Expand)
		found = found || expands || len(logical.Inputs(n)) > 1 || logical.HasSubquery(logical.AllOf(logical.Exprs(n)...))
	})
	return found
}

type planner struct {
	*Estimator
	tidy  Tidy
	ctx   context.Context
	plans map[logical.Node]planned
	// settled holds the aggregates that are stages of another.
	settled map[*logical.Aggregate]bool
	// distinct holds the answers of withoutRepeats.
	distinct map[logical.Node]logical.Node
}

// planned is the best plan found for a node. Its joins are in order, and those that were moved have their build side.
type planned struct {
	node logical.Node
	cost cost
}

func (p *planner) plan(n logical.Node) planned {
	best, known := p.plans[n]
	if known {
		return best
	}
	if p.ctx.Err() != nil {
		return planned{node: n}
	}
	best = p.planAsWritten(n)
	if aggregate, ok := n.(*logical.Aggregate); ok {
		for _, other := range p.earlyAggregations(aggregate) {
			if candidate := p.planAsWritten(other); candidate.cost.total() < worthwhile*best.cost.total() {
				best = candidate
			}
		}
	}
	p.plans[n] = best
	return best
}

// worthwhile is the share of a plan's cost that another must beat, since estimates are rough.
const worthwhile = 0.95

func (p *planner) planAsWritten(n logical.Node) planned {
	if startsRegion(n) {
		return p.orderJoins(newRegion(n))
	}
	var inputs cost
	node := logical.MapInputs(n, func(input logical.Node) logical.Node {
		best := p.plan(input)
		inputs = inputs.plus(best.cost)
		return best.node
	})
	return planned{node, p.stepCost(n, inputs)}
}
