package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr/coerce"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Deterministic reports whether e always gives the same result for the same row. It does not look into subqueries' plans.
func Deterministic(e logical.Expr) bool {
	return !logical.ContainsExpr(e, func(part logical.Expr) bool { return hasTrait(part, random) })
}

// Foldable reports whether e is made of literals and deterministic calls alone, so that Fold can compute it.
func Foldable(e logical.Expr) bool {
	switch e := e.(type) {
	case *logical.Literal:
		return true
	case *logical.Call:
		return !hasTrait(e, random) && !slices.ContainsFunc(e.Args, func(arg logical.Expr) bool { return !Foldable(arg) })
	}
	return false
}

// NullIntolerant reports whether a function gives NULL whenever any argument is NULL.
func NullIntolerant(name string) bool {
	f := lookup(name)
	return f != nil && !f.is(takesNulls)
}

// CanFail reports whether e might raise an error for some row.
func CanFail(e logical.Expr) bool {
	return logical.ContainsExpr(e, func(part logical.Expr) bool {
		switch part := part.(type) {
		case *logical.Call:
			return callCanFail(part)
		case *logical.Subquery:
			return part.Kind == logical.ScalarSubquery
		}
		return false
	})
}

func callCanFail(call *logical.Call) bool {
	switch call.Name {
	case logical.Cast:
		return !coerce.AlwaysFits(call.Args[0].DataType(), call.Type)
	case "try_to_date", "try_to_timestamp":
		return true // for a bad pattern
	case "like":
		return constantLike(call) == nil
	case "+", "-", "*", "negative", "abs":
		return !call.Type.IsFloating() && (call.Type.Kind != types.KindDecimal || call.Type.Precision == types.MaxPrecision)
	}
	return !hasTrait(call, safe|trying)
}

// Nullable reports whether Spark takes it that e can be NULL. leaf answers for columns and subqueries.
func Nullable(e logical.Expr, leaf func(logical.Expr) bool, s *conf.Settings) bool {
	call, ok := e.(*logical.Call)
	if !ok {
		if literal, ok := e.(*logical.Literal); ok {
			return literal.Value.Null
		}
		return leaf(e)
	}
	nullable := func(arg logical.Expr) bool { return Nullable(arg, leaf, s) }
	switch {
	case hasTrait(call, neverNull):
		return false
	case addsNulls(call, call.Mode.Or(s).ANSI):
		return true
	case call.Name == logical.Coalesce, call.Name == "greatest", call.Name == "least":
		return !slices.ContainsFunc(call.Args, func(arg logical.Expr) bool { return !nullable(arg) })
	case call.Name == logical.Case:
		for i := 1; i < len(call.Args); i += 2 {
			if nullable(call.Args[i]) {
				return true
			}
		}
		return nullable(call.Args[len(call.Args)-1])
	}
	return slices.ContainsFunc(call.Args, nullable)
}

func addsNulls(call *logical.Call, ansi bool) bool {
	switch call.Name {
	case logical.Cast:
		from, to := call.Args[0].DataType(), call.Type
		onlyOverflows := from.IsIntegral() && to.IsIntegral() || from.Kind == types.KindDate && to.Kind == types.KindTimestamp
		return !onlyOverflows && len(to.Fields) == 0 && !coerce.AlwaysFits(from, to) || from.Kind == types.KindString && len(to.Fields) > 0
	case "+", "-", "*":
		return !ansi && (call.Type.Kind == types.KindDecimal || call.Type.Kind == types.KindCalendar)
	}
	return hasTrait(call, mayBeNull|trying) || !ansi && hasTrait(call, nullIfLax)
}
