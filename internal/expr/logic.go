package expr

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

func logicFunctions() []Scalar {
	compares := func(op logical.Op, aliases, summary string) Scalar {
		return Scalar{op: op, aliases: aliases, usage: "a " + op.Function().Name + " b", summary: summary,
			resolve: checked(resolveComparison, anything, anything), Compares: everyArgument}
	}
	return []Scalar{
		{op: logical.And, usage: "a AND b", summary: "True if both are. b is not computed where a is false.",
			resolve: returns(types.Bool, aBool, aBool)},
		{op: logical.Or, usage: "a OR b", summary: "True if either is. b is not computed where a is true.",
			resolve: returns(types.Bool, aBool, aBool)},
		{op: logical.Not, aliases: "!", usage: "NOT a", summary: "The opposite of a.", resolve: returns(types.Bool, aBool)},
		compares(logical.Equal, "==", "Equal. NaN equals NaN, and -0.0 equals 0.0."),
		compares(logical.Less, "", "Less than."),
		compares(logical.LessEqual, "", "Less than or equal."),
		compares(logical.Greater, "", "Greater than. NaN is above every other number."),
		compares(logical.GreaterEqual, "", "Greater than or equal."),
		{name: "<>", aliases: "!=", usage: "a <> b", summary: "Not equal.",
			resolve: func(r *Request) logical.Expr { return r.apply("not", r.apply("=", r.args...)) }},
		{op: logical.NullSafe, aliases: "equal_null", usage: "a <=> b", summary: "Equal, or both NULL.",
			resolve: checked(resolveComparison, anything, anything), Compares: everyArgument},
		{name: "between", usage: "a BETWEEN low AND high", summary: "From low to high, both included.",
			resolve: checked(func(r *Request) logical.Expr {
				return r.apply("and", r.apply(">=", r.args[0], r.args[1]), r.apply("<=", r.args[0], r.args[2]))
			}, anything, anything, anything)},
		{op: logical.In, usage: "a IN (b, ...)", summary: "Equal to any of the list. NULL if it is not and the list has a NULL.",
			resolve: checked(func(r *Request) logical.Expr {
				r.needOrder(r.unify(r.args))
				return r.call(types.Bool)
			}, anything, anything, anything.many()), Compares: everyArgument},
		{op: logical.IsNull, usage: "isnull(a)", summary: "Whether a is NULL; also a IS NULL.",
			resolve: returns(types.Bool, anything)},
		{op: logical.IsNotNull, usage: "isnotnull(a)", summary: "Whether a is not NULL; also a IS NOT NULL.",
			resolve: returns(types.Bool, anything)},
	}
}

func everyArgument(count int) []int {
	places := make([]int, count)
	for i := range places {
		places[i] = i
	}
	return places
}

func nullTest(s *site) condition {
	return condition{s.Args, func(yes, live mask.Mask, args []*vector.Vector) error {
		if args[0].Nulls != nil {
			lanes.Pack(yes, args[0].Nulls)
		}
		if s.Op == logical.IsNotNull {
			yes.Invert(live)
		}
		return nil
	}}
}

func conditionalFunctions() []Scalar {
	return []Scalar{
		{op: logical.Case, usage: "CASE WHEN c THEN a ... [ELSE b] END", summary: "The result for the first true condition. No other is computed.",
			resolve: checked(resolveCase, anything, anything, anything.many())},
		{usage: "if(c, a, b)", summary: "a if c is true, and otherwise b.", resolve: passesTo("case", anything, anything, anything)},
		{op: logical.Coalesce, usage: "coalesce(a, ...)", summary: "The first argument that is not NULL. Those after it are not computed.",
			resolve: checked(func(r *Request) logical.Expr { return r.call(r.unify(r.args)) }, anything, anything.many())},
		{usage: "nvl(a, b)", aliases: "ifnull", summary: "b if a is NULL, and otherwise a.", resolve: passesTo("coalesce", anything, anything)},
		{usage: "nvl2(a, b, c)", summary: "c if a is NULL, and otherwise b.", resolve: checked(func(r *Request) logical.Expr {
			return r.apply("case", r.apply("isnotnull", r.args[0]), r.args[1], r.args[2])
		}, anything, anything, anything)},
		{usage: "nullif(a, b)", summary: "NULL if a equals b, and otherwise a.", resolve: checked(func(r *Request) logical.Expr {
			return r.apply("case", r.apply("=", r.args...), untypedNull(), r.args[0])
		}, anything, anything)},
		{usage: "nullifzero(a)", summary: "NULL if a is zero, and otherwise a.",
			resolve: checked(func(r *Request) logical.Expr { return r.apply("nullif", r.args[0], intLiteral(0)) }, anything)},
		{usage: "zeroifnull(a)", summary: "Zero if a is NULL, and otherwise a.",
			resolve: checked(func(r *Request) logical.Expr { return r.apply("coalesce", r.args[0], intLiteral(0)) }, anything)},
		{usage: "greatest(a, b, ...)", summary: "The largest argument that is not NULL.",
			resolve: checked(resolveExtreme, anything, anything, anything.many()), kernel: extreme(1), traits: logical.TakesNulls | logical.NullIfAllNull | logical.Safe},
		{usage: "least(a, b, ...)", summary: "The smallest argument that is not NULL.",
			resolve: checked(resolveExtreme, anything, anything, anything.many()), kernel: extreme(-1), traits: logical.TakesNulls | logical.NullIfAllNull | logical.Safe},
		{usage: "raise_error(message)", summary: "Fails the query.", resolve: returns(types.Null, aString), traits: logical.TakesNulls | logical.MayBeNull | logical.Random,
			kernel: ints(func(r *row) (int64, error) {
				message := "null"
				if !r.null(0) {
					message = r.str(0)
				}
				if r.Mode.PlainRaisedErrors {
					return 0, diag.At(r.Pos, "%s", message)
				}
				return 0, r.fail("USER_RAISED_EXCEPTION", "%s", message)
			})},
		{usage: "assert_true(c[, message])", summary: "NULL if c is true, and otherwise fails the query.",
			resolve: checked(func(r *Request) logical.Expr {
				r.args = append(r.args, stringLiteral("'"+excerpt(r.args[0])+"' is not true!"))
				return r.apply("case", r.args[0], untypedNull(), r.apply("raise_error", r.args[1]))
			}, aBool, aString.maybe())},
	}
}

func resolveCase(r *Request) logical.Expr {
	if len(r.args)%2 == 0 {
		r.args = append(r.args, untypedNull())
	}
	last := len(r.args) - 1
	var results []logical.Expr
	for i := 0; i < last; i += 2 {
		if r.typeOf(i).Kind == types.KindString {
			return r.wrongType(i, "boolean")
		}
		r.pass(i, aBool)
		results = append(results, r.args[i+1])
	}
	results = append(results, r.args[last])
	common := r.unify(results)
	for i, result := range results {
		r.args[min(2*i+1, last)] = result
	}
	return r.call(common)
}

func resolveExtreme(r *Request) logical.Expr {
	common, ok := types.Null, true
	for i := 0; ok && i < len(r.args); i++ {
		common, ok = r.rules().Wider(common, r.typeOf(i))
	}
	if !ok {
		return r.mismatch("DATA_DIFF_TYPES", "there is no common type for %s", listTypes(logical.TypesOf(r.args)))
	}
	r.needOrder(common)
	r.castAll(common)
	return r.call(common)
}

// extreme returns the kernel of greatest for a sign of 1, and of least for -1.
func extreme(sign int) builder {
	return func(s *site) kernel {
		m := newMerger(s.Type)
		var winners [][]int32
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			winners = append(winners, make([][]int32, len(args)-len(winners))...)
			for row := range n {
				best := 0
				for i := 1; i < len(args); i++ {
					if !args[i].IsNull(row) && (args[best].IsNull(row) || sign*vector.Compare(args[i], row, args[best], row) > 0) {
						best = i
					}
				}
				winners[best] = append(winners[best], int32(row))
			}
			m.out = out
			m.begin(n, nil)
			for i, rows := range winners {
				m.put(args[i], rows, rows)
				winners[i] = rows[:0]
			}
			m.finish()
			return nil
		}
	}
}
