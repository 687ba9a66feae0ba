package logical

// ContainsSubquery reports whether e holds a subquery that satisfies match.
func ContainsSubquery(e Expr, match func(*Subquery) bool) bool {
	return ContainsExpr(e, func(part Expr) bool {
		subquery, ok := part.(*Subquery)
		return ok && match(subquery)
	})
}

// HasSubquery reports whether e holds any subquery.
func HasSubquery(e Expr) bool {
	return ContainsSubquery(e, func(*Subquery) bool { return true })
}

// BecomesJoin reports whether e holds a subquery that will be turned into a join: any but an uncorrelated scalar one.
func BecomesJoin(e Expr) bool {
	return ContainsSubquery(e, func(s *Subquery) bool { return s.Kind != ScalarSubquery || len(Operands(s)) > 0 })
}
