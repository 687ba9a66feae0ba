package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Volatile reports whether the plan takes a sample or calls a non-deterministic function.
func Volatile(n logical.Node) bool {
	volatile := false
	logical.Visit(n, func(n logical.Node) {
		volatile = volatile || Draws(n, Deterministic)
	})
	return volatile
}

// Draws reports whether n itself leaves something to chance, given a test of its expressions.
func Draws(n logical.Node, deterministic func(logical.Expr) bool) bool {
	switch n.(type) {
	case *logical.Sample:
		return true
	case *logical.Repartition: // its keys are never computed
		return false
	}
	return slices.ContainsFunc(logical.Exprs(n), func(e logical.Expr) bool { return !deterministic(e) })
}

// Repeatable is Deterministic, but looks into subqueries too.
func Repeatable(e logical.Expr) bool {
	return Deterministic(e) && !logical.ContainsSubquery(e, func(s *logical.Subquery) bool { return Volatile(s.Plan) })
}
