package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// pushImpliedPredicates filters each side of a join by what a condition on both sides implies for it:
// (a.x = 1 AND b.y = 2) OR (a.x = 3 AND b.y = 4) implies a.x = 1 OR a.x = 3.
func (o *optimizer) pushImpliedPredicates(root logical.Node) logical.Node {
	if !o.features.PushImpliedPredicates {
		return root
	}
	done := o.newSet()
	imply := func(o *optimizer, root logical.Node) logical.Node {
		return down(root, func(n logical.Node) logical.Node {
			j, ok := n.(*logical.Join)
			if !ok {
				return n
			}
			fresh := keeping(logical.Conjuncts(j.Condition), func(e logical.Expr) bool {
				_, isOr := logical.AsCall(e, logical.Or)
				return isOr && !done.has(e) && o.deterministic(e) && !logical.Evaluable(e, j.Left) && !logical.Evaluable(e, j.Right)
			})
			done.add(fresh...)
			toLeft, toRight := j.DiscardsUnmatched()
			return withSides(j, withImplied(j.Left, toLeft, fresh), withImplied(j.Right, toRight, fresh))
		})
	}
	return o.repeat(root, []rule{imply, pushPredicates})
}

func withImplied(side logical.Node, mayFilter bool, conditions []logical.Expr) logical.Node {
	if mayFilter {
		implied := derive.Implied(logical.AllOf(conditions...), func(e logical.Expr) bool { return logical.Evaluable(e, side) })
		return filtered(side, logical.Conjuncts(implied)...)
	}
	return side
}
