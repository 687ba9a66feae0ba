package optimize

import (
	"math"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/joinselect"
)

// inputSet has a bit for each input of a joinTree.
type inputSet uint64

const mostSearchedInputs = 64

func (s inputSet) within(other inputSet) bool { return s&^other == 0 }

// The work of a search is counted in pairs of plans looked at. Twelve inputs, which is Spark's default limit,
// take under a third of the budget even if each is joined with every other.
const (
	workOfCosting  = 100
	workOfBuilding = 10_000
	searchBudget   = 300_000_000
)

// cost adds up the rows and bytes of joins.
type cost struct{ rows, bytes *big.Int }

func (c cost) plus(other cost) cost {
	return cost{new(big.Int).Add(c.rows, other.rows), new(big.Int).Add(c.bytes, other.bytes)}
}

// beats compares by a weighted geometric mean.
func (c cost) beats(other cost, rowWeight float64) bool {
	return other.rows.Sign() > 0 && other.bytes.Sign() > 0 &&
		math.Pow(estimate.Ratio(c.rows, other.rows), rowWeight)*math.Pow(estimate.Ratio(c.bytes, other.bytes), 1-rowWeight) < 1
}

// subplan is the cheapest known way to join a set of inputs.
type subplan struct {
	inputs      inputSet
	left, right *subplan
	// cost counts the joins under the top one. Once node is built, it counts that too.
	cost cost
	node logical.Node
}

// orderSearch finds the best plan for each connected set of inputs from those of smaller sets.
// Of plans that cost the same the first stays, so it tries them in Spark's order.
type orderSearch struct {
	o    *optimizer
	tree *joinTree
	// uses holds the inputs of each condition.
	uses      []inputSet
	all, star inputSet
	// levels holds at i the plans of i+1 inputs.
	levels [][]*subplan
	work   int
}

// searchOrders returns no plan if every order has a cross product, or if it gives up.
func searchOrders(o *optimizer, tree *joinTree) (cheapest logical.Node, finished bool) {
	if len(tree.inputs) > mostSearchedInputs {
		return nil, false
	}
	s := &orderSearch{o: o, tree: tree, levels: make([][]*subplan, 1)}
	for i, input := range tree.inputs {
		s.levels[0] = append(s.levels[0], &subplan{inputs: 1 << i, node: input, cost: cost{new(big.Int), new(big.Int)}})
		s.all |= 1 << i
	}
	for _, inputs := range inputsOf(tree.conditions, tree.inputs) {
		s.uses = append(s.uses, setOf(inputs))
	}
	if o.settings.StarsStayWhole {
		s.star = setOf(o.sizes.Star(tree.inputs, tree.conditions))
	}
	for len(s.levels) < len(tree.inputs) {
		if !s.addLevel() {
			return nil, false
		}
	}
	if whole := s.levels[len(s.levels)-1]; len(whole) > 0 {
		return whole[0].node, true
	}
	return nil, true
}

func setOf(inputs []int) (set inputSet) {
	for _, i := range inputs {
		set |= 1 << i
	}
	return set
}

// addLevel finds the plans of one more input. It reports false if it gives up.
func (s *orderSearch) addLevel() bool {
	var level []*subplan
	best, last := map[inputSet]*subplan{}, len(s.levels)-1
	for low := 0; low <= last-low; low++ {
		for i, small := range s.levels[low] {
			others := s.levels[last-low]
			if low == last-low {
				others = others[i:]
			}
			if s.work += len(others); s.work > searchBudget || s.o.stopped() {
				return false
			}
			for _, other := range others {
				if small.inputs&other.inputs != 0 || !s.mayJoin(small.inputs, other.inputs) {
					continue
				}
				plan := subplan{inputs: small.inputs | other.inputs, left: other, right: small, cost: small.cost.plus(other.cost)}
				if low == last-low {
					plan.left, plan.right = small, other
				}
				if known := best[plan.inputs]; known == nil {
					s.work += workOfBuilding
					best[plan.inputs] = new(plan)
					level = append(level, best[plan.inputs])
				} else if plan.cost.beats(known.cost, s.o.settings.RowWeight) {
					*known = plan
				}
			}
		}
	}
	for _, plan := range level {
		s.build(plan)
	}
	s.levels = append(s.levels, level)
	return true
}

// mayJoin reports whether a condition connects two sets, and their union has all of the star, none, or nothing else.
func (s *orderSearch) mayJoin(a, b inputSet) bool {
	s.work += workOfCosting
	both := a | b
	if both&s.star != 0 && !both.within(s.star) && !s.star.within(both) {
		return false
	}
	return slices.ContainsFunc(s.uses, func(uses inputSet) bool { return connects(uses, a, b) })
}

func connects(uses, a, b inputSet) bool {
	return uses.within(a|b) && !uses.within(a) && !uses.within(b)
}

func (s *orderSearch) build(plan *subplan) {
	j := &logical.Join{Left: plan.left.node, Right: plan.right.node, Type: joinselect.Inner}
	needed := logical.NewColumnSet(s.tree.output)
	for k, condition := range s.tree.conditions {
		// A condition on one input that is still in a join must not run early, so it waits for the last.
		waits := s.uses[k]&(s.uses[k]-1) == 0
		switch {
		case connects(s.uses[k], plan.left.inputs, plan.right.inputs), waits && plan.inputs == s.all:
			if j.Condition == nil {
				j.Origin = s.tree.origins[k]
			}
			j.Condition = logical.AllOf(j.Condition, condition)
		case waits || !s.uses[k].within(plan.inputs):
			needed.Add(logical.ColumnsIn(condition)...)
		}
	}
	j.Origin = noted(j.Origin, "placed by Spark's search for the order of joins with the fewest estimated rows and bytes")
	output := s.tree.output
	if plan.inputs != s.all {
		output = keeping(j.Output(), func(column *logical.Column) bool { return needed[column] })
	}
	plan.node = yielding(j, output)
	size := s.o.sizes.Of(plan.node)
	plan.cost = plan.cost.plus(cost{size.Rows, size.Bytes})
}
