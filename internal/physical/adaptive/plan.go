package adaptive

import (
	"maps"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
	"github.com/tenon-sql/tenon/joinselect"
)

type size = estimate.Size

// choices are what one planning has settled. Their joins are those of the query's own plan.
type choices struct {
	decisions map[*logical.Join]joinselect.Decision
	skews     map[*logical.Join][2]Skew
	// heeded has the stages that had ended by then, whose rows or lack of any may have removed joins.
	heeded map[*stage]bool
	// first marks the plan that the query starts with. It has every join, even one that was made too late to lose its empty side.
	first bool
}

// plan is what is left of a query, with a leaf in place of each stage.
type plan struct {
	choices
	root logical.Node
	top  *exchange.Operator
	// origins gives for each node the one in the query's own plan that has the same rows.
	origins map[logical.Node]logical.Node
	leaves  map[logical.Node]*stage
	layouts map[logical.Node]exchange.Layout
	sizes   *estimate.Estimator
	// sides has the stages right under each join, those that are gone included.
	sides     map[*logical.Join][2]*stage
	emptySide map[*logical.Join]joinselect.Side
}

// keep returns the plan with the same choices, and the stages as they are now.
func (c *course) keep(earlier *plan) *plan {
	p := c.remainder(earlier.choices)
	c.arrange(p, p.decided)
	return p
}

// replan chooses afresh, from all that the stages have told. current is nil at first.
func (c *course) replan(current *plan) *plan {
	fresh := choices{decisions: map[*logical.Join]joinselect.Decision{}, skews: map[*logical.Join][2]Skew{}, heeded: map[*stage]bool{}, first: current == nil}
	for _, s := range c.stages {
		fresh.heeded[s] = s.ended
	}
	p := c.remainder(fresh)
	c.arrange(p, func(j *logical.Join, facts joinselect.Facts) joinselect.Decision {
		if sides := p.sides[p.own(j)]; sides[0].isBroadcast() || sides[1].isBroadcast() {
			p.decisions[p.own(j)] = current.decisions[p.own(j)]
		} else {
			p.decisions[p.own(j)] = joinselect.DecideMeasured(facts, c.Settings.Settings, sides[0].measurement(), sides[1].measurement())
		}
		return p.decisions[p.own(j)]
	})
	c.splitSkewedPartitions(p)
	return p
}

func (s *stage) isBroadcast() bool { return s != nil && s.shuffle == nil }

func (p *plan) own(j *logical.Join) *logical.Join { return p.origins[j].(*logical.Join) }

func (p *plan) decided(j *logical.Join, _ joinselect.Facts) joinselect.Decision {
	return p.decisions[p.own(j)]
}

// arrange works out the plan's exchanges.
func (c *course) arrange(p *plan, decide func(*logical.Join, joinselect.Facts) joinselect.Decision) {
	known := maps.Clone(p.layouts)
	for n, origin := range p.origins {
		if j, ok := origin.(*logical.Join); ok && p.leaves[n] == nil && (p.skews[j][0].IsSplit() || p.skews[j][1].IsSplit()) {
			known[n] = exchange.Unpartitioned("the partitions of a skewed join are split")
		}
	}
	planner := exchange.Planner{Settings: c.Settings, Sizes: p.sizes, Decide: decide, Known: known, NoRemedies: true}
	p.top = planner.Plan(p.root)
	p.top.Visit(func(o *exchange.Operator) {
		for _, in := range o.Inputs {
			in.Broadcast = in.Broadcast && !p.leaves[in.From.Logical].isBroadcast()
		}
	})
}

func (p *plan) costsNoMoreThan(other *plan, splitsComeFirst bool) bool {
	if splitsComeFirst && p.countSplitJoins() != other.countSplitJoins() {
		return p.countSplitJoins() > other.countSplitJoins()
	}
	return p.top.CountShuffles() <= other.top.CountShuffles()
}

// joinsUnder lists the joins that an operator's rows come through.
func (p *plan) joinsUnder(o *exchange.Operator) (joins []*logical.Join) {
	o.Visit(func(o *exchange.Operator) {
		if s := p.leaves[o.Logical]; s != nil {
			joins = append(joins, s.joins...)
		} else if j, ok := o.Logical.(*logical.Join); ok {
			joins = append(joins, p.own(j))
		}
	})
	return joins
}

func (c *course) remainder(settled choices) *plan {
	p := &plan{
		choices: settled, origins: map[logical.Node]logical.Node{}, leaves: map[logical.Node]*stage{},
		layouts: map[logical.Node]exchange.Layout{}, sizes: estimate.New(c.Settings), sides: map[*logical.Join][2]*stage{},
		emptySide: map[*logical.Join]joinselect.Side{},
	}
	p.root = c.remainderOf(c.root, p)
	return p
}

func (c *course) remainderOf(n logical.Node, p *plan) logical.Node {
	var rest logical.Node
	if s := c.stageOf(n); s == nil {
		rest = c.withoutEmptyInputs(n, logical.MapInputs(n, func(input logical.Node) logical.Node { return c.remainderOf(input, p) }), p)
	} else {
		rest = c.leaf(n, s, p)
	}
	if p.origins[rest] == nil {
		p.origins[rest] = n
	}
	return rest
}

// stageOf takes an aggregate and the projection above it for one node, as they are in Spark.
func (c *course) stageOf(n logical.Node) *stage {
	if project, ok := n.(*logical.Project); ok && c.stages[n] == nil {
		if s := c.stages[project.Input]; s != nil && s.shuffle != nil && s.shuffle.Groups != nil {
			return s
		}
	}
	return c.stages[n]
}

func (c *course) leaf(n logical.Node, s *stage, p *plan) logical.Node {
	leaf := &logical.Scan{Name: "a stage", Table: &catalog.Unreachable{}, Columns: n.Output()}
	p.leaves[leaf], p.layouts[leaf] = s, s.layout
	if project, ok := n.(*logical.Project); ok && c.stages[n] != s {
		p.layouts[leaf] = s.layout.After(project.Items)
	}
	known := size{Bytes: s.estimate.Bytes, Rows: s.estimate.Rows}
	if s.output != nil && s.shuffle != nil {
		known = size{Bytes: big.NewInt(s.output.Bytes), Rows: big.NewInt(s.output.Rows)}
	} else if s.output != nil && known.Bytes.Cmp(big.NewInt(leastBroadcastBytes)) < 0 {
		known.Bytes = big.NewInt(leastBroadcastBytes)
	}
	p.sizes.Assume(leaf, known)
	return leaf
}

// leastBroadcastBytes is the first page of a hash table, which Spark counts however little of it is used.
const leastBroadcastBytes = 1 << 20

// withoutEmptyInputs settles rest, which is n with the remainders of its inputs, where those show what it yields.
func (c *course) withoutEmptyInputs(n, rest logical.Node, p *plan) logical.Node {
	if j, ok := rest.(*logical.Join); ok {
		p.sides[n.(*logical.Join)] = [2]*stage{p.leaves[j.Left], p.leaves[j.Right]}
	}
	if p.first {
		return rest
	}
	hollow := logical.MapInputs(rest, func(input logical.Node) logical.Node {
		if s := p.leaves[input]; p.heeded[s] && s.isEmpty() {
			return &logical.Values{Columns: input.Output()}
		}
		return input
	})
	if j, ok := rest.(*logical.Join); ok {
		if at := slices.IndexFunc(logical.Inputs(hollow), isEmptyList); at >= 0 {
			p.emptySide[n.(*logical.Join)] = sideNames[at]
		} else if right := p.leaves[j.Right]; p.heeded[right] && right.output != nil && j.Condition == nil {
			// All that such a join asks is whether the right side has rows.
			switch j.Type {
			case joinselect.LeftSemi:
				return j.Left
			case joinselect.LeftAnti:
				return &logical.Values{Columns: j.Output()}
			}
		}
	}
	settled := optimize.WithoutEmptyInputs(hollow, c.Settings)
	if settled == hollow {
		return rest
	} else if project, ok := settled.(*logical.Project); ok && slices.Equal(project.Output(), project.Input.Output()) {
		return project.Input
	}
	return settled
}

func isEmptyList(n logical.Node) bool {
	values, ok := n.(*logical.Values)
	return ok && len(values.Rows) == 0
}
