package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// inferFilters adds the filters that follow from others: after a.k = b.k, what holds for a.k holds for b.k,
// and neither is NULL. They narrow outer joins further down, and repeat a subquery for each side.
func inferFilters(o *optimizer, root logical.Node) logical.Node {
	if !o.settings.ConstraintPropagation {
		return root
	}
	return down(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Filter:
			stated := o.newSet(logical.Conjuncts(n.Condition))
			if inferred := o.newTo(n.Input, keeping(o.constraintsOf(n).list, func(e logical.Expr) bool { return !stated.has(e) })); len(inferred) > 0 {
				// One condition may guard the next against an error, so the stated ones keep their lead.
				nullChecks, others := partition(inferred, isNotNullCheck)
				return filtered(n.Input, slices.Concat(o.withNullChecks(n.Condition, nullChecks), others)...)
			}
		case *logical.Join:
			return o.inferForSides(n)
		}
		return n
	})
}

// withNullChecks puts NULL checks before a condition. In a random one, where the order decides which rows draw,
// each goes where Spark tests it: just before the first term that uses its column.
func (o *optimizer) withNullChecks(condition logical.Expr, checks []logical.Expr) []logical.Expr {
	if o.deterministic(condition) {
		return append(checks, condition)
	}
	var terms, due []logical.Expr
	for _, term := range logical.Conjuncts(condition) {
		used := logical.ColumnsIn(term)
		due, checks = partition(checks, func(check logical.Expr) bool { return slices.Contains(used, checkedColumn(check)) })
		terms = append(append(terms, due...), term)
	}
	return append(terms, checks...)
}

func (o *optimizer) inferForSides(j *logical.Join) logical.Node {
	toLeft, toRight := j.DiscardsUnmatched()
	if !toLeft && !toRight || j.Exists != nil || j.Condition == nil || o.isOpaque(j) {
		return j
	}
	known := o.closure(slices.Concat(o.constraintsOf(j.Left).list, o.constraintsOf(j.Right).list, logical.Conjuncts(j.Condition)))
	left, right := j.Left, j.Right
	if toLeft {
		left = filtered(left, nullChecksLast(o.newTo(left, known))...)
	}
	if toRight {
		right = filtered(right, nullChecksLast(o.newTo(right, known))...)
	}
	return withSides(j, left, right)
}

// nullChecksLast is Spark's order, which shows in its cost-based estimates. A condition that may fail stays behind the checks.
func nullChecksLast(conditions []logical.Expr) []logical.Expr {
	first, rest := partition(conditions, func(e logical.Expr) bool { return !isNotNullCheck(e) && !expr.CanFail(e) })
	return append(first, rest...)
}

// newTo picks the constraints that n's rows could be tested for, and are not yet known to meet.
func (o *optimizer) newTo(n logical.Node, constraints []logical.Expr) []logical.Expr {
	return keeping(constraints, func(e logical.Expr) bool {
		if logical.Uses(e, func(c *logical.Column) bool { return c.Type.HasUnknown() }) { // it would keep the joins below from being measured
			return false
		}
		if o.settings.Rules == conf.Auto && logical.BecomesJoin(e) || hasLargeSubquery(e) {
			return false
		}
		return o.constrains(e, n) && !o.constraintsOf(n).has(e)
	})
}
