package expr

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// LogicFunctions lists AND, OR, NOT and the comparisons.
func LogicFunctions() []Scalar {
	compares := func(op logical.Op, aliases, summary string) Scalar {
		return Scalar{Op: op, Aliases: aliases, Usage: "a " + op.Function().Name + " b", Summary: summary,
			Resolve: Checked(resolveComparison, param.Any, param.Any), Compares: everyArgument}
	}
	return []Scalar{
		{Op: logical.And, Usage: "a AND b", Summary: "True if both are. b is not computed where a is false.",
			Resolve: Returns(types.Bool, param.Bool, param.Bool)},
		{Op: logical.Or, Usage: "a OR b", Summary: "True if either is. b is not computed where a is true.",
			Resolve: Returns(types.Bool, param.Bool, param.Bool)},
		{Op: logical.Not, Aliases: "!", Usage: "NOT a", Summary: "The opposite of a.", Resolve: Returns(types.Bool, param.Bool)},
		compares(logical.Equal, "==", "Equal. NaN equals NaN, and -0.0 equals 0.0."),
		compares(logical.Less, "", "Less than."),
		compares(logical.LessEqual, "", "Less than or equal."),
		compares(logical.Greater, "", "Greater than. NaN is above every other number."),
		compares(logical.GreaterEqual, "", "Greater than or equal."),
		{Name: "<>", Aliases: "!=", Usage: "a <> b", Summary: "Not equal.",
			Resolve: func(r *Request) logical.Expr { return r.Apply("not", r.Apply("=", r.Args...)) }},
		{Op: logical.NullSafe, Aliases: "equal_null", Usage: "a <=> b", Summary: "Equal, or both NULL.",
			Resolve: Checked(resolveComparison, param.Any, param.Any), Compares: everyArgument},
		{Name: "between", Usage: "a BETWEEN low AND high", Summary: "From low to high, both included.",
			Resolve: Checked(func(r *Request) logical.Expr {
				return r.Apply("and", r.Apply(">=", r.Args[0], r.Args[1]), r.Apply("<=", r.Args[0], r.Args[2]))
			}, param.Any, param.Any, param.Any)},
		{Op: logical.In, Usage: "a IN (b, ...)", Summary: "Equal to any of the list. NULL if it is not and the list has a NULL.",
			Resolve: Checked(func(r *Request) logical.Expr {
				r.NeedOrder(r.Unify(r.Args))
				return r.Call(types.Bool)
			}, param.Any, param.Any, param.Any.Many()), Compares: everyArgument},
		{Op: logical.IsNull, Usage: "isnull(a)", Summary: "Whether a is NULL; also a IS NULL.",
			Resolve: Returns(types.Bool, param.Any)},
		{Op: logical.IsNotNull, Usage: "isnotnull(a)", Summary: "Whether a is not NULL; also a IS NOT NULL.",
			Resolve: Returns(types.Bool, param.Any)},
	}
}

func everyArgument(count int) []int {
	places := make([]int, count)
	for i := range places {
		places[i] = i
	}
	return places
}

func nullTest(s *Site) Condition {
	return Condition{s.Args, func(yes, live mask.Mask, args []*vector.Vector) error {
		if args[0].Nulls != nil {
			lanes.Pack(yes, args[0].Nulls)
		}
		if s.Op == logical.IsNotNull {
			yes.Invert(live)
		}
		return nil
	}}
}
