package logical

import "slices"

// HasOuter reports whether e uses a column of an enclosing query. It does not look into subqueries' plans.
func HasOuter(e Expr) bool {
	return ContainsExpr(e, func(part Expr) bool {
		_, ok := part.(*Outer)
		return ok
	})
}

// OutersIn lists the columns of enclosing queries that exprs use, once each. It does not look into subqueries' plans.
func OutersIn(exprs ...Expr) []*Column {
	var columns []*Column
	for _, e := range exprs {
		VisitExpr(e, func(part Expr) {
			if outer, ok := part.(*Outer); ok && !slices.Contains(columns, outer.Column) {
				columns = append(columns, outer.Column)
			}
		})
	}
	return columns
}

// OuterColumns lists the columns of enclosing queries that n and the nodes under it use, once each.
// It does not look into subqueries' plans.
func OuterColumns(n Node) []*Column {
	var exprs []Expr
	RewriteDown(n, func(n Node) Node { exprs = append(exprs, Exprs(n)...); return n })
	return OutersIn(exprs...)
}
