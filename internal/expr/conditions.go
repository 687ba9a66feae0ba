package expr

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ConditionalFunctions lists CASE and the other functions that choose among their arguments.
func ConditionalFunctions() []Scalar {
	return []Scalar{
		{Op: logical.Case, Usage: "CASE WHEN c THEN a ... [ELSE b] END", Aliases: "when", Summary: "The result for the first true condition. No other is computed.",
			Resolve: Checked(resolveCase, param.Any, param.Any, param.Any.Many())},
		{Usage: "if(c, a, b)", Summary: "a if c is true, and otherwise b.", Resolve: Checked(resolveIf, param.ExactBool, param.Any, param.Any)},
		{Op: logical.Coalesce, Usage: "coalesce(a, ...)", Summary: "The first argument that is not NULL. Those after it are not computed.",
			Resolve: Checked(func(r *Request) logical.Expr { return r.Call(r.Unify(r.Args)) }, param.Any, param.Any.Many())},
		{Usage: "nvl(a, b)", Aliases: "ifnull", Summary: "b if a is NULL, and otherwise a.", Resolve: PassesTo("coalesce", param.Any, param.Any)},
		{Usage: "nvl2(a, b, c)", Summary: "c if a is NULL, and otherwise b.", Resolve: Checked(func(r *Request) logical.Expr {
			return r.Apply("case", r.Apply("isnotnull", r.Args[0]), r.Args[1], r.Args[2])
		}, param.Any, param.Any, param.Any)},
		{Usage: "nullif(a, b)", Summary: "NULL if a equals b, and otherwise a.", Resolve: Checked(func(r *Request) logical.Expr {
			return r.Apply("case", r.Apply("=", r.Args...), UntypedNull(), r.Args[0])
		}, param.Any, param.Any)},
		{Usage: "nullifzero(a)", Summary: "NULL if a is zero, and otherwise a.",
			Resolve: Checked(func(r *Request) logical.Expr { return r.Apply("nullif", r.Args[0], IntLiteral(0)) }, param.Any)},
		{Usage: "zeroifnull(a)", Summary: "Zero if a is NULL, and otherwise a.",
			Resolve: Checked(func(r *Request) logical.Expr { return r.Apply("coalesce", r.Args[0], IntLiteral(0)) }, param.Any)},
		{Usage: "greatest(a, b, ...)", Summary: "The largest argument that is not NULL.",
			Resolve: Checked(resolveExtreme, param.Any, param.Any, param.Any.Many()), Kernel: extreme(1), Traits: logical.TakesNulls | logical.Safe, Nulls: logical.NullIfAllAre},
		{Usage: "least(a, b, ...)", Summary: "The smallest argument that is not NULL.",
			Resolve: Checked(resolveExtreme, param.Any, param.Any, param.Any.Many()), Kernel: extreme(-1), Traits: logical.TakesNulls | logical.Safe, Nulls: logical.NullIfAllAre},
		{Usage: "raise_error(message)", Summary: "Fails the query.", Resolve: Returns(types.Null, param.String), Traits: logical.TakesNulls | logical.MayBeNull | logical.Random,
			Kernel: Ints(func(r *Row) (int64, error) {
				message := "null"
				if !r.Null(0) {
					message = r.Str(0)
				}
				if r.Mode.PlainRaisedErrors {
					return 0, diag.At(r.Pos, "%s", message)
				}
				return 0, r.Fail(diag.UserRaisedException.With(message), "%s", message)
			})},
		{Usage: "assert_true(c[, message])", Summary: "NULL if c is true, and otherwise fails the query.",
			Resolve: Checked(func(r *Request) logical.Expr {
				r.Args = append(r.Args, StringLiteral("'"+Excerpt(r.Args[0])+"' is not true!"))
				return r.Apply("case", r.Args[0], UntypedNull(), r.Apply("raise_error", r.Args[1]))
			}, param.Bool, param.String.Maybe())},
	}
}

// resolveIf hides a literal condition, which Spark takes into account for the nullability of CASE but not for that of IF.
func resolveIf(r *Request) logical.Expr {
	if logical.SameExpr(r.Args[0], logical.Bool(true)) {
		r.Args[0] = logical.MaybeNull(r.Args[0])
	}
	return r.Apply("case", r.Args...)
}

func resolveCase(r *Request) logical.Expr {
	if len(r.Args)%2 == 0 {
		r.Args = append(r.Args, UntypedNull())
	}
	last := len(r.Args) - 1
	var results []logical.Expr
	for i := 0; i < last; i += 2 {
		if r.TypeOf(i).Kind != types.KindBool {
			return r.WrongType(i, "boolean")
		}
		results = append(results, r.Args[i+1])
	}
	results = append(results, r.Args[last])
	common := r.Unify(results)
	for i, result := range results {
		r.Args[min(2*i+1, last)] = result
	}
	return r.Call(common)
}

func resolveExtreme(r *Request) logical.Expr {
	common, ok := types.Null, true
	for i := 0; ok && i < len(r.Args); i++ {
		common, ok = r.Rules().Wider(common, r.TypeOf(i))
	}
	if !ok {
		return r.Mismatch(diag.DataDiffTypes.With(r.ShownCall(), r.Written, logical.TypesOf(r.Args)), "there is no common type for %s", ListTypes(logical.TypesOf(r.Args)))
	}
	r.NeedOrder(common)
	r.CastAll(common)
	return r.Call(common)
}

// extreme returns the kernel of greatest for a sign of 1, and of least for -1.
func extreme(sign int) Builder {
	return func(s *Site) Kernel {
		m, order := newMerger(s.Type), OrderingOf(s.Type)
		var winners [][]int32
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			winners = append(winners, make([][]int32, len(args)-len(winners))...)
			for row := range n {
				best := 0
				for i := 1; i < len(args); i++ {
					if !args[i].IsNull(row) && (args[best].IsNull(row) || sign*order.Compare(args[i], row, args[best], row) > 0) {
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
