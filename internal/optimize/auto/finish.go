package auto

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// finish orders the joins of each part, puts the parts together and chooses each join's strategy.
func (p *planner) finish(whole program) (logical.Node, error) {
	l := linker{plans: map[*definition]logical.Node{}, uses: map[*definition]int{}, ids: map[*definition]int64{}}
	for _, part := range whole {
		plan, err := p.Tidy(p.plan(part.plan).node)
		if err != nil {
			return nil, err
		}
		l.plans[part.definition] = plan
	}
	l.count(l.plans[nil])
	return p.chooseAll(l.link(l.plans[nil])), nil
}

// linker replaces the uses of definitions with their plans.
type linker struct {
	plans map[*definition]logical.Node
	uses  map[*definition]int
	ids   map[*definition]int64
}

func (l linker) count(plan logical.Node) {
	logical.Visit(plan, func(n logical.Node) {
		if d, ok := definitionOf(n); ok {
			if l.uses[d]++; l.uses[d] == 1 {
				l.ids[d] = logical.NewSharedID()
				l.count(l.plans[d])
			}
		}
	})
}

func (l linker) link(plan logical.Node) logical.Node {
	return logical.RewriteUp(mapSubqueries(plan, l.link), func(n logical.Node) logical.Node {
		d, ok := definitionOf(n)
		if !ok {
			return n
		}
		use, _ := logical.Clone(l.link(l.plans[d]))
		if l.uses[d] > 1 {
			use = &logical.Shared{Input: use, ID: l.ids[d], Name: fmt.Sprintf("subplan with %d uses", l.uses[d])}
		}
		return &logical.Project{Input: use, Items: pair(n.Output(), use.Output())}
	})
}

func (p *planner) chooseAll(plan logical.Node) logical.Node {
	return logical.RewriteUp(mapSubqueries(plan, p.chooseAll), func(n logical.Node) logical.Node {
		if join, ok := n.(*logical.Join); ok {
			return logical.Edited(join, func(j *logical.Join) { j.Choice = p.choose(join) })
		}
		return n
	})
}

// leastMergedRows is the size from which merging two sorted inputs beats a hash table of the smaller.
const leastMergedRows = 4_000_000

func (p *planner) choose(j *logical.Join) *logical.Choice {
	left, right := p.input(j.Left), p.input(j.Right)
	if min(p.Rows(j.Left), p.Rows(j.Right)) >= leastMergedRows {
		left.Sorted = p.sortedByKey(j)
		right.Sorted = left.Sorted
	}
	choice := p.Choose(j, left, right)
	if j.Choice != nil {
		p.preferBuild(j, &choice.Decision, j.Choice.Decision.Build)
	}
	return choice
}

func (p *planner) input(n logical.Node) joinselect.Input {
	bytes, _ := big.NewFloat(p.Bytes(n)).Int(nil)
	return joinselect.Input{Bytes: bytes}
}

// sortedByKey reports whether a join has one key, and both sides are in its order.
func (p *planner) sortedByKey(j *logical.Join) bool {
	keys, sorted := 0, false
	for _, part := range logical.Conjuncts(j.Condition) {
		if l, r, ok := equatedSides(part, j.Left, j.Right); ok {
			keys, sorted = keys+1, p.distributionOf(l, j.Left).sorted && p.distributionOf(r, j.Right).sorted
		}
	}
	return keys == 1 && sorted
}

// preferBuild overrules a decision to build the smaller side, where the search for the join order found the other cheaper.
func (p *planner) preferBuild(j *logical.Join, decision *joinselect.Decision, build joinselect.Side) {
	deciding := slices.IndexFunc(decision.Checks, func(c joinselect.Check) bool { return c.Passed })
	if decision.Build == build || decision.Checks[deciding].Rule != "smaller-side" {
		return
	}
	decision.Build = build
	decision.Checks[deciding].Passed = false
	decision.Checks[deciding].Reason += ", but size alone does not decide"
	reason := fmt.Sprintf("building the %s side is estimated to take less time, given about %.0f rows on the left, "+
		"%.0f on the right, and the run-time filters that each order allows", build, p.Rows(j.Left), p.Rows(j.Right))
	decision.Checks = slices.Insert(decision.Checks, deciding+1, joinselect.Check{Rule: "cheaper-side", Passed: true, Reason: reason})
}
