package expr

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func roundingFunctions() []Scalar {
	nearest, directed := checked(resolveRound, aNumber, anInt.or(intLiteral(0))), checked(resolveDirected, aNumber, anInt.maybe())
	return []Scalar{
		{usage: "round(x[, digits])", summary: "x to so many digits after the point. A half goes away from zero.",
			resolve: nearest, kernel: roundKernel(decimal.HalfUp), traits: logical.MayBeNull},
		{usage: "bround(x[, digits])", summary: "round, but a half goes to the even digit.", resolve: nearest, kernel: roundKernel(decimal.HalfEven), traits: logical.MayBeNull},
		{usage: "floor(x[, digits])", summary: "x rounded down.", resolve: directed, kernel: roundKernel(decimal.Floor), traits: logical.MayBeNull},
		{usage: "ceil(x[, digits])", aliases: "ceiling", summary: "x rounded up.", resolve: directed, kernel: roundKernel(decimal.Ceiling), traits: logical.MayBeNull},
	}
}

func resolveRound(r *Request) logical.Expr {
	t, digits := r.typeOf(0), int(r.constant(1).Int)
	if t.Kind != types.KindDecimal {
		return r.call(t)
	}
	whole, scale := max(t.Precision-t.Scale, -digits)+1, max(0, min(t.Scale, digits))
	return r.call(types.Decimal(min(whole+scale, types.MaxPrecision), scale))
}

func resolveDirected(r *Request) logical.Expr {
	switch t := r.typeOf(0); {
	case len(r.args) == 2:
		r.castArg(0, coerce.AsDecimal(t))
		return resolveRound(r)
	case t.IsIntegral():
		return r.cast(r.args[0], types.Int64)
	case t.IsFloating():
		return r.call(types.Int64)
	case t.Scale == 0:
		return r.args[0]
	default:
		return r.call(types.Decimal(t.Precision-t.Scale+1, 0))
	}
}

// farthestDigit is a place beyond the digits of any number, on either side of the point.
const farthestDigit = 400

func roundKernel(mode decimal.Rounding) builder {
	return func(s *site) kernel {
		from, digits := s.typeOf(0), 0
		if len(s.Args) == 2 {
			digits = int(max(-farthestDigit, min(s.Args[1].(*logical.Literal).Value.Int, farthestDigit)))
		}
		exact := func(r *row) (types.Int128, bool) {
			kept := min(digits, from.Scale)
			n, _ := mode.Rescale(r.decimal(0), from.Scale, kept)
			return decimal.Rescale(n, kept, r.Type.Scale)
		}
		switch {
		case from.Kind == types.KindDecimal:
			return decimals(func(r *row) (types.Int128, error) { return r.fitted(exact(r)) })(s)
		case from.IsIntegral():
			return ints(func(r *row) (int64, error) {
				n, _ := exact(r)
				if wrapped := wrap(int64(n.Lo), widthOf(from)); types.Widen(wrapped) == n || !r.ansi {
					return wrapped, nil
				}
				return 0, r.overflow("ARITHMETIC_OVERFLOW")
			})(s)
		case s.Type.IsFloating():
			return floats(func(r *row) (float64, error) { return mode.Float(r.float(0), digits, widthOf(from)), nil })(s)
		case mode == decimal.Floor:
			return ints(func(r *row) (int64, error) { return saturate(math.Floor(r.float(0)), 64), nil })(s)
		}
		return ints(func(r *row) (int64, error) { return saturate(math.Ceil(r.float(0)), 64), nil })(s)
	}
}
