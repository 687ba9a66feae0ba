package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// isVolatile reports whether the plan calls a non-deterministic function.
func isVolatile(n logical.Node) bool {
	volatile := false
	logical.Visit(n, func(n logical.Node) {
		volatile = volatile || slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return !expr.Deterministic(e) })
	})
	return volatile
}

func (o *optimizer) deterministic(e logical.Expr) bool {
	return !o.volatile || e == nil ||
		expr.Deterministic(e) && !logical.ContainsSubquery(e, func(s *logical.Subquery) bool { return isVolatile(s.Plan) })
}

// deterministicNode reports whether all of n's own expressions are deterministic.
func (o *optimizer) deterministicNode(n logical.Node) bool {
	return !o.volatile || all(logical.Exprs(n), o.deterministic)
}
