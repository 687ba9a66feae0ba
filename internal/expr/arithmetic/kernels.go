package arithmetic

import (
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
)

func (op operator) kernel(s *expr.Site) expr.Kernel {
	a, b := s.TypeOf(0), s.TypeOf(1)
	switch {
	case (isTemporal(a) || isTemporal(b)) && (a.Kind != b.Kind || !coerce.IsInterval(a)):
		return op.temporalKernel(a, b)(s)
	case a.IsFloating():
		return expr.QuickOr(expr.Floats(op.onFloats), op.quickFloats)(s)
	case a.Kind == types.KindDecimal && op == wholeDivide:
		return expr.Ints(wholeQuotient)(s)
	case a.Kind == types.KindDecimal:
		return expr.QuickOr(expr.Decimals(op.onDecimals), op.quickWords(a.Scale, b.Scale, s.Type))(s)
	}
	return expr.QuickOr(expr.Ints(op.onIntegers), op.quickWords(0, 0, s.Type))(s)
}

// quickWords returns a loop on 64 bits that ignores NULLs, and reports false if any row might have overflowed.
// No decimal result is checked against its precision: that is either enough for any operands, or 38.
func (op operator) quickWords(scaleA, scaleB int, result types.Type) func(*vector.Vector, []*vector.Vector) bool {
	room, scale := expr.WidthOf(result)-1, max(scaleA, scaleB)
	if op == multiply {
		scale = scaleA + scaleB
	}
	drop := scale - result.Scale
	switch {
	case op == multiply && drop <= types.MaxNarrowPrecision:
		return func(out *vector.Vector, args []*vector.Vector) bool {
			spreadA, spreadB := lanes.Product(out.Ints, args[0].Ints, args[1].Ints)
			dropDigits(out.Ints, drop)
			return bits.Len64(spreadA)+bits.Len64(spreadB) <= room
		}
	case op <= subtract && scale <= types.MaxNarrowPrecision:
		timesA, timesB := decimal.NarrowPow10(scale-scaleA), decimal.NarrowPow10(scale-scaleB)
		roomA, roomB := room-1-expr.BitsOf(timesA-1), room-1-expr.BitsOf(timesB-1)
		if op == subtract {
			timesB = -timesB
		}
		return func(out *vector.Vector, args []*vector.Vector) bool {
			spreadA, spreadB := lanes.Linear(out.Ints, args[0].Ints, args[1].Ints, timesA, timesB)
			dropDigits(out.Ints, drop)
			return bits.Len64(spreadA) <= roomA && bits.Len64(spreadB) <= roomB
		}
	case op == divide && uint(result.Scale+scaleB-scaleA) <= types.MaxNarrowPrecision:
		factor := uint64(decimal.NarrowPow10(result.Scale + scaleB - scaleA))
		return func(out *vector.Vector, args []*vector.Vector) bool { return quickQuotient(out, args, factor) }
	case op == remainder && result.IsIntegral():
		return quickRemainder
	}
	return func(*vector.Vector, []*vector.Vector) bool { return false }
}

// dropDigits divides by a power of ten, rounding half up.
func dropDigits(values []int64, digits int) {
	if digits == 0 {
		return
	}
	divisor := decimal.NarrowPow10(digits)
	for i, n := range values {
		values[i] = n/divisor + n%divisor*2/divisor
	}
}

// quickQuotient computes a×factor÷b, rounded half up.
func quickQuotient(out *vector.Vector, args []*vector.Vector, factor uint64) bool {
	results, divisors := out.Ints, args[1].Ints
	for i, a := range args[0].Ints {
		b := divisors[i]
		divisor, sign := uint64(max(b, -b)), (a^b)>>63
		high, low := bits.Mul64(uint64(max(a, -a)), factor)
		if high < divisor/4 || high == 0 && low < 1<<62 && b != 0 {
			quotient, rest := bits.Div64(high, low, divisor)
			results[i] = int64(quotient+lanes.Bit(rest >= divisor-rest)) ^ sign - sign
		} else if !out.IsNull(i) {
			return false
		}
	}
	return true
}

func quickRemainder(out *vector.Vector, args []*vector.Vector) bool {
	results, divisors := out.Ints, args[1].Ints
	for i, n := range args[0].Ints {
		switch d := divisors[i]; {
		case d == 0:
			if !out.IsNull(i) {
				return false
			}
		case uint64(n|d) <= math.MaxUint32:
			// Many processors divide 32 bits several times as fast as 64.
			results[i] = int64(uint32(n) % uint32(d))
		default:
			results[i] = n % d
		}
	}
	return true
}

func (op operator) quickFloats(out *vector.Vector, args []*vector.Vector) bool {
	results := out.Floats()
	a, b := args[0].Floats()[:len(results)], args[1].Floats()[:len(results)]
	switch op {
	case add:
		for i := range results {
			results[i] = a[i] + b[i]
		}
	case subtract:
		for i := range results {
			results[i] = a[i] - b[i]
		}
	case multiply:
		for i := range results {
			results[i] = a[i] * b[i]
		}
	case divide:
		for i := range results {
			if results[i] = a[i] / b[i]; b[i] == 0 && !out.IsNull(i) {
				return false
			}
		}
	default:
		return false
	}
	if out.Type.Kind == types.KindFloat32 {
		for i, f := range results {
			results[i] = float64(float32(f))
		}
	}
	return true
}

// onFloats is for the operators that divide.
func (op operator) onFloats(r *expr.Row) (float64, error) {
	a, b := r.Float(0), r.Float(1)
	switch {
	case b == 0:
		return 0, op.byZero(r)
	case op == divide:
		return a / b, nil
	}
	rest := math.Mod(a, b)
	if op == positiveRemainder && rest < 0 {
		rest = math.Mod(rest+b, b)
	}
	return rest, nil
}

func (op operator) byZero(r *expr.Row) error {
	if op == remainder || op == positiveRemainder {
		return r.Invalid(diag.RemainderByZero.With(), "remainder by zero; try_mod gives NULL instead")
	}
	return r.Invalid(diag.DivideByZero.With(), "division by zero; try_divide gives NULL instead")
}

func (op operator) onIntegers(r *expr.Row) (int64, error) {
	a, b := r.Int(0), r.Int(1)
	switch {
	case op == add:
		return r.Exactly(types.Widen(a).Add(types.Widen(b)))
	case op == subtract:
		return r.Exactly(types.Widen(a).Add(types.Widen(b).Neg()))
	case op == multiply:
		return r.Exactly(decimal.Mul64(a, b))
	case b == 0:
		return 0, op.byZero(r)
	case op == wholeDivide && b == -1:
		return r.Exactly(types.Widen(a).Neg())
	case op == wholeDivide:
		return a / b, nil
	case op == positiveRemainder && a%b < 0:
		return expr.Wrap(a%b+b, max(32, expr.WidthOf(r.Type))) % b, nil
	}
	return a % b, nil
}

func (op operator) onDecimals(r *expr.Row) (types.Int128, error) {
	a, b, scale := r.ExactNumber(0), r.ExactNumber(1), r.Type.Scale
	switch {
	case op == add:
		return r.Fitted(a.Plus(b, scale))
	case op == subtract:
		return r.Fitted(a.Minus(b, scale))
	case op == multiply:
		return r.Fitted(a.Times(b, scale))
	case b.Unscaled == types.Int128{}:
		return b.Unscaled, op.byZero(r)
	case op == divide:
		return r.Fitted(a.Over(b, scale))
	}
	rest, ok := a.Rem(b, scale)
	if op == positiveRemainder && rest.Hi < 0 && b.Unscaled.Hi >= 0 {
		rest, ok = b.Plus(decimal.Number{Unscaled: rest, Scale: scale}, scale)
	}
	return r.Fitted(rest, ok)
}

func wholeQuotient(r *expr.Row) (int64, error) {
	a, b := r.ExactNumber(0), r.ExactNumber(1)
	if b.Unscaled == (types.Int128{}) {
		return 0, wholeDivide.byZero(r)
	}
	quotient, ok := decimal.Down.Div(a.Unscaled, b.Unscaled, b.Scale-a.Scale)
	if !ok {
		return 0, r.OutOfRange()
	}
	return r.Exactly(quotient)
}

// signKernel returns the kernel of abs, or of negative.
func signKernel(absolute bool) expr.Builder {
	change := func(r *expr.Row) types.Int128 {
		if absolute {
			return decimal.Abs(r.Decimal(0))
		}
		return r.Decimal(0).Neg()
	}
	return func(s *expr.Site) expr.Kernel {
		switch {
		case s.Type.Kind == types.KindCalendar:
			return expr.Values(func(r *expr.Row) (types.Value, error) {
				return fitCalendar(r, r.Calendar(0).Negated(), r.Calendar(0).Micros != math.MinInt64)
			})(s)
		case s.Type.Kind == types.KindDecimal:
			return expr.Decimals(func(r *expr.Row) (types.Int128, error) { return change(r), nil })(s)
		case s.Type.IsFloating() && absolute:
			return expr.MapInts(func(bits int64) int64 { return bits & math.MaxInt64 })(s)
		case s.Type.IsFloating():
			return expr.MapInts(func(bits int64) int64 { return bits ^ math.MinInt64 })(s)
		}
		return expr.Ints(func(r *expr.Row) (int64, error) { return r.Exactly(change(r)) })(s)
	}
}
