package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// reorderJoins puts off each inner join that would be a cross product until a condition connects it.
// It keeps the written order otherwise: without statistics Spark has no cost to go by.
func reorderJoins(o *optimizer, n logical.Node) logical.Node {
	var visit func(logical.Node) logical.Node
	visit = func(n logical.Node) logical.Node {
		if o.chainLength(n) < 3 {
			return mapInputs(n, visit)
		}
		chain := &joinChain{o: o}
		n = chain.collect(n, &logical.Join{}, visit)
		order := chain.order()
		if len(chain.conditions) == 0 || slices.IsSorted(order) && !chain.filtersCanMove {
			return n
		}
		return yielding(chain.build(order), n.Output())
	}
	return visit(n)
}

// chainLink returns the join that n is or filters, if it may be reordered.
func (o *optimizer) chainLink(n logical.Node) *logical.Join {
	if f, ok := n.(*logical.Filter); ok {
		n = f.Input
	}
	if j, ok := n.(*logical.Join); ok && innerLike(j.Type) && len(j.LeftHints)+len(j.RightHints) == 0 && !o.isOpaque(j) {
		return j
	}
	return nil
}

func (o *optimizer) chainLength(n logical.Node) int {
	length := 1
	for j := o.chainLink(n); j != nil; j = o.chainLink(j.Left) {
		length++
	}
	return length
}

// joinChain is a left-deep run of inner joins, taken apart.
type joinChain struct {
	o      *optimizer
	inputs []logical.Node
	// joins holds, for each input, the join that brought it in.
	joins          []*logical.Join
	conditions     []logical.Expr
	filtersCanMove bool
}

// collect takes n apart, and returns it with visit applied to the chain's inputs.
func (c *joinChain) collect(n logical.Node, above *logical.Join, visit func(logical.Node) logical.Node) logical.Node {
	j := c.o.chainLink(n)
	if j == nil {
		n = visit(n)
		c.inputs, c.joins = append(c.inputs, n), append(c.joins, above)
		return n
	}
	left, right := c.collect(j.Left, j, visit), visit(j.Right)
	c.inputs, c.joins = append(c.inputs, right), append(c.joins, j)
	c.conditions = append(c.conditions, logical.Conjuncts(j.Condition)...)
	f, ok := n.(*logical.Filter)
	if !ok {
		return withSides(j, left, right)
	}
	conjuncts := logical.Conjuncts(f.Condition)
	c.conditions = append(c.conditions, conjuncts...)
	c.filtersCanMove = c.filtersCanMove || slices.ContainsFunc(conjuncts, c.o.fitsJoinCondition)
	return logical.WithInput(f, withSides(j, left, right))
}

// inputsOf lists, for each condition, the inputs that it uses.
func inputsOf(conditions []logical.Expr, inputs []logical.Node) [][]int {
	uses := make([][]int, len(conditions))
	for k, condition := range conditions {
		logical.Uses(condition, func(column *logical.Column) bool {
			i := slices.IndexFunc(inputs, func(input logical.Node) bool { return logical.Yields(input, column) })
			if i >= 0 && !slices.Contains(uses[k], i) {
				uses[k] = append(uses[k], i)
			}
			return false
		})
	}
	return uses
}

// order starts with the first input, and goes on with the first that a condition connects to those before it.
func (c *joinChain) order() []int {
	uses := inputsOf(c.conditions, c.inputs)
	joined := make([]bool, len(c.inputs))
	var order []int
	for range c.inputs {
		next := len(c.inputs)
		for _, inputs := range uses {
			if missing, ok := onlyMissing(inputs, joined); ok && len(inputs) > 1 {
				next = min(next, missing)
			}
		}
		if next == len(c.inputs) {
			next = slices.Index(joined, false)
		}
		joined[next], order = true, append(order, next)
	}
	return order
}

func onlyMissing(inputs []int, joined []bool) (missing int, ok bool) {
	count := 0
	for _, i := range inputs {
		if !joined[i] {
			missing, count = i, count+1
		}
	}
	return missing, count == 1
}

func (c *joinChain) build(order []int) logical.Node {
	// A condition goes to the first join that has all of its inputs.
	conditions := make([][]logical.Expr, len(order))
	var above []logical.Expr
	for k, inputs := range inputsOf(c.conditions, c.inputs) {
		step := 1
		for _, i := range inputs {
			step = max(step, slices.Index(order, i))
		}
		if c.o.fitsJoinCondition(c.conditions[k]) {
			conditions[step] = append(conditions[step], c.conditions[k])
		} else {
			above = append(above, c.conditions[k])
		}
	}
	n := c.inputs[0]
	for step := 1; step < len(order); step++ {
		i := order[step]
		j := &logical.Join{Left: n, Right: c.inputs[i], Type: joinselect.Inner, Condition: logical.AllOf(conditions[step]...), Origin: c.joins[i].Origin}
		if c.joins[i].Type == joinselect.Cross {
			j.Type = joinselect.Cross
		}
		if slices.Min(order[step:]) < i {
			j.Origin = noted(j.Origin, "moved ahead of a join that had no condition yet")
		}
		n = j
	}
	return filtered(n, above...)
}

// fitsJoinCondition reports whether a predicate may move from a filter into a join's condition.
func (o *optimizer) fitsJoinCondition(e logical.Expr) bool {
	return o.deterministic(e) && !logical.BecomesJoin(e)
}

func innerLike(t joinselect.JoinType) bool { return t == joinselect.Inner || t == joinselect.Cross }
