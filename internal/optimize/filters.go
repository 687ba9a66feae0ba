package optimize

import "github.com/tenon-sql/tenon/internal/logical"

// pruneFilters removes filters that are always true, turns those that never are into empty relations,
// and drops a subquery that the rows have passed already.
func pruneFilters(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		f, ok := n.(*logical.Filter)
		switch {
		case !ok:
			return n
		case isLiteral(f.Condition, true):
			return f.Input
		case isLiteral(f.Condition, false):
			return emptied(f)
		case !o.settings.ConstraintPropagation || !logical.HasSubquery(f.Condition):
			return f
		}
		implied, rest := partition(logical.Conjuncts(f.Condition), o.constraintsOf(f.Input).has)
		if len(implied) == 0 {
			return f
		}
		return filtered(f.Input, rest...)
	})
}
