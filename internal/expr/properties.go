package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Deterministic reports whether e always gives the same result for the same row. It does not look into subqueries' plans.
func Deterministic(e logical.Expr) bool {
	return !logical.ContainsExpr(e, func(part logical.Expr) bool {
		call, ok := part.(*logical.Call)
		return ok && call.Is(logical.Random)
	})
}

// Foldable reports whether e is made of literals and deterministic calls alone, so that Fold can compute it.
func Foldable(e logical.Expr) bool {
	switch e := e.(type) {
	case *logical.Literal:
		return true
	case *logical.Call:
		return !e.Is(logical.Random|logical.Opaque) && !slices.ContainsFunc(e.Args, func(arg logical.Expr) bool { return !Foldable(arg) })
	}
	return false
}

// CanFail reports whether e might raise an error for some row.
func CanFail(e logical.Expr) bool {
	return logical.ContainsExpr(e, func(part logical.Expr) bool {
		switch part := part.(type) {
		case *logical.Call:
			return part.CanFail()
		case *logical.Subquery:
			return part.Kind == logical.ScalarSubquery
		}
		return false
	})
}

// Seeded reports whether e draws from a sequence that a seed fixes. Its values repeat only if one evaluator
// gets the same rows in the same order.
func Seeded(e logical.Expr) bool {
	return logical.ContainsExpr(e, isSeededDraw)
}

func isSeededDraw(e logical.Expr) bool {
	call, ok := e.(*logical.Call)
	return ok && call.Seed() != nil
}
