package maths

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// RoundingFunctions lists round, bround, floor and ceil.
func RoundingFunctions() []expr.Scalar {
	nearest, directed := expr.Checked(resolveRound, param.Number, param.Int.Or(expr.IntLiteral(0))), expr.Checked(resolveDirected, param.Any, param.Any.Maybe())
	return []expr.Scalar{
		{Usage: "round(x[, digits])", Summary: "x to so many digits after the point. A half goes away from zero.",
			Resolve: nearest, Kernel: roundKernel(decimal.HalfUp), Traits: logical.MayBeNull},
		{Usage: "bround(x[, digits])", Summary: "round, but a half goes to the even digit.", Resolve: nearest, Kernel: roundKernel(decimal.HalfEven), Traits: logical.MayBeNull},
		{Usage: "floor(x[, digits])", Summary: "x rounded down.", Resolve: directed, Kernel: roundKernel(decimal.Floor), Traits: logical.MayBeNull},
		{Usage: "ceil(x[, digits])", Aliases: "ceiling", Summary: "x rounded up.", Resolve: directed, Kernel: roundKernel(decimal.Ceiling), Traits: logical.MayBeNull},
	}
}

func resolveRound(r *expr.Request) logical.Expr {
	t, digits := r.TypeOf(0), int(r.Constant(1).Int)
	if t.Kind != types.KindDecimal {
		return r.Call(t)
	}
	whole, scale := max(t.Precision-t.Scale, -digits)+1, max(0, min(t.Scale, digits))
	return r.Call(types.Decimal(min(whole+scale, types.MaxPrecision), scale))
}

func resolveDirected(r *expr.Request) logical.Expr {
	if kind := r.TypeOf(0).Kind; len(r.Args) == 2 && (kind == types.KindString || kind == types.KindNull) {
		const usualScale = 18
		r.CastArg(0, types.Decimal(types.MaxPrecision, usualScale))
	}
	r.Pass(0, param.Number)
	switch t := r.TypeOf(0); {
	case r.Err != nil:
		return expr.UntypedNull()
	case len(r.Args) == 2:
		if r.TypeOf(1).Kind != types.KindInt32 || !expr.Foldable(r.Args[1]) || r.Constant(1).Null {
			return r.Mismatch(diag.NonFoldableArgument.With(r.Function.Name, "scale", types.Int32), "the digits must be a constant INT that is not NULL")
		}
		r.CastArg(0, coerce.AsDecimal(t))
		return resolveRound(r)
	case t.IsIntegral():
		return logical.MaybeNull(r.Cast(r.Args[0], types.Int64))
	case t.IsFloating():
		return r.Call(types.Int64)
	case t.Scale == 0:
		return logical.MaybeNull(r.Args[0])
	default:
		return r.Call(types.Decimal(t.Precision-t.Scale+1, 0))
	}
}

// farthestDigit is a place beyond the digits of any number, on either side of the point.
const farthestDigit = 400

func roundKernel(mode decimal.Rounding) expr.Builder {
	return func(s *expr.Site) expr.Kernel {
		from, digits := s.TypeOf(0), 0
		if len(s.Args) == 2 {
			digits = int(max(-farthestDigit, min(s.Args[1].(*logical.Literal).Value.Int, farthestDigit)))
		}
		exact := func(r *expr.Row) (types.Int128, bool) {
			kept := min(digits, from.Scale)
			n, _ := mode.Rescale(r.Decimal(0), from.Scale, kept)
			return decimal.Rescale(n, kept, r.Type.Scale)
		}
		switch {
		case from.Kind == types.KindDecimal:
			return expr.Decimals(func(r *expr.Row) (types.Int128, error) { return r.Fitted(exact(r)) })(s)
		case from.IsIntegral():
			return expr.Ints(func(r *expr.Row) (int64, error) {
				n, _ := exact(r)
				if wrapped := expr.Wrap(int64(n.Lo), expr.WidthOf(from)); types.Widen(wrapped) == n || !r.ANSI {
					return wrapped, nil
				}
				return 0, r.Overflow(diag.ArithmeticOverflow.With("overflow", ""))
			})(s)
		case s.Type.IsFloating():
			return expr.Floats(func(r *expr.Row) (float64, error) { return mode.Float(r.Float(0), digits, expr.WidthOf(from)), nil })(s)
		case mode == decimal.Floor:
			return expr.Ints(func(r *expr.Row) (int64, error) { return expr.Saturate(math.Floor(r.Float(0)), 64), nil })(s)
		}
		return expr.Ints(func(r *expr.Row) (int64, error) { return expr.Saturate(math.Ceil(r.Float(0)), 64), nil })(s)
	}
}
