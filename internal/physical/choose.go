package physical

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/joinselect"
)

// choose starts a join with its keys, its strategy and the side to hold.
func (p *planner) choose(n *logical.Join) *Join {
	j := &Join{Type: n.Type, Condition: n.Condition, Exists: n.Exists}
	j.Keys, j.Residual = derive.SplitCondition(n)
	left, right := p.sides(n)
	j.Facts = derive.JoinFacts(n, j.Keys, left, right)
	if p.settings.Rules == conf.Auto {
		j.Facts.UnhashableKeys = false // the operator is given collation keys
	}
	j.Decision = joinselect.Decide(j.Facts, p.settings.Settings)
	if j.Decision.NullAware {
		key, _ := derive.NullAwareKey(n)
		j.Keys, j.Residual = []logical.JoinKey{key}, nil
	}
	for i, key := range j.Keys {
		j.Keys[i].Left, j.Keys[i].Right = expr.Unmarked(key.Left), expr.Unmarked(key.Right)
	}
	if n.CheaperBuild != joinselect.NoSide {
		p.preferCheaperBuild(n, &j.Decision)
	}
	if j.Held = j.Decision.Build; j.Held == joinselect.NoSide {
		j.Held = p.lighterSide(n, j.Facts)
	}
	return j
}

// leastMergedRows is the size from which merging two sorted inputs beats a hash table of the smaller.
const leastMergedRows = 4_000_000

// sides returns what selection knows of a join's inputs, apart from their hints.
func (p *planner) sides(n *logical.Join) (left, right joinselect.Input) {
	if p.settings.Rules != conf.Auto {
		left.Bytes, right.Bytes = p.sparkSizes.Of(n.Left).Bytes, p.sparkSizes.Of(n.Right).Bytes
		return left, right
	}
	left.Bytes, _ = big.NewFloat(p.estimates.Bytes(n.Left)).Int(nil)
	right.Bytes, _ = big.NewFloat(p.estimates.Bytes(n.Right)).Int(nil)
	left.Sorted = min(p.estimates.Rows(n.Left), p.estimates.Rows(n.Right)) >= leastMergedRows && p.estimates.SortedByKey(n)
	right.Sorted = left.Sorted
	return left, right
}

// preferCheaperBuild overrules a decision to build the smaller side, where the search for the join order found the other cheaper.
func (p *planner) preferCheaperBuild(n *logical.Join, decision *joinselect.Decision) {
	deciding := slices.IndexFunc(decision.Checks, func(c joinselect.Check) bool { return c.Passed })
	if decision.Build == n.CheaperBuild || decision.Checks[deciding].Rule != "smaller-side" {
		return
	}
	decision.Build = n.CheaperBuild
	decision.Checks[deciding].Passed = false
	decision.Checks[deciding].Reason += ", but size alone does not decide"
	reason := fmt.Sprintf("building the %s side is estimated to take less time, given about %.0f rows on the left, "+
		"%.0f on the right, and the run-time filters that each order allows", n.CheaperBuild, p.estimates.Rows(n.Left), p.estimates.Rows(n.Right))
	decision.Checks = slices.Insert(decision.Checks, deciding+1, joinselect.Check{Rule: "cheaper-side", Passed: true, Reason: reason})
}

// lighterSide picks the side to hold for a strategy to which Spark gives no build side.
// Spark's estimates ignore filters, so it goes by Tenon's own if it has them.
func (p *planner) lighterSide(n *logical.Join, facts joinselect.Facts) joinselect.Side {
	switch {
	case n.Type == joinselect.LeftSingle:
	case p.estimates != nil && p.estimates.Rows(n.Left) < p.estimates.Rows(n.Right),
		p.estimates == nil && facts.Left.Bytes.Cmp(facts.Right.Bytes) < 0:
		return joinselect.Left
	}
	return joinselect.Right
}
