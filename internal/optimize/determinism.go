package optimize

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// isVolatile reports whether the plan takes a sample or calls a non-deterministic function.
func isVolatile(n logical.Node) bool {
	volatile := false
	logical.Visit(n, func(n logical.Node) {
		volatile = volatile || draws(n, expr.Deterministic)
	})
	return volatile
}

// draws reports whether n itself leaves something to chance, given a test of its expressions.
func draws(n logical.Node, deterministic func(logical.Expr) bool) bool {
	switch n.(type) {
	case *logical.Sample:
		return true
	case *logical.Repartition: // its keys are never computed
		return false
	}
	return !all(logical.Exprs(n), deterministic)
}

func (o *optimizer) deterministic(e logical.Expr) bool {
	return !o.volatile || e == nil ||
		expr.Deterministic(e) && !logical.ContainsSubquery(e, func(s *logical.Subquery) bool { return isVolatile(s.Plan) })
}

// deterministicNode reports whether n itself leaves nothing to chance.
func (o *optimizer) deterministicNode(n logical.Node) bool {
	return !o.volatile || !draws(n, o.deterministic)
}
