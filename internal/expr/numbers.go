package expr

import (
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// WidthOf returns the bits that Spark stores a value in.
func WidthOf(t types.Type) int {
	switch t.Kind {
	case types.KindInt8:
		return 8
	case types.KindInt16:
		return 16
	case types.KindInt32, types.KindFloat32, types.KindDate, types.KindYearMonth:
		return 32
	}
	return 64
}

// Wrap keeps the low bits of n, as a signed number.
func Wrap(n int64, width int) int64 { return n << (64 - width) >> (64 - width) }

// Saturate converts a float as Java does: towards zero, to the nearest end of the range, and NaN to 0.
func Saturate(f float64, width int) int64 {
	switch limit := math.Ldexp(1, width-1); {
	case math.IsNaN(f):
		return 0
	case f >= limit:
		return math.MaxInt64 >> (64 - width)
	case f <= -limit:
		return math.MinInt64 >> (64 - width)
	}
	return int64(f)
}

// IsFinite reports whether f is neither NaN nor an infinity.
func IsFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// BitsOf returns the bits that it takes to write n.
func BitsOf(n int64) int { return bits.Len64(uint64(n)) }

// QuickOr returns a kernel that tries quick on arguments that fit in 64 bits, and exact if that reports that it could not.
func QuickOr(exact Builder, quick func(out *vector.Vector, args []*vector.Vector) bool) Builder {
	return func(s *Site) Kernel {
		slow := exact(s)
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if args[0].High == nil && args[len(args)-1].High == nil {
				if Begin(out, args, n); quick(out, args) {
					return nil
				}
			}
			return slow(out, args, n)
		}
	}
}

// Number reads an argument as an exact decimal. It is not ok for NaN and the infinities.
func (r *Row) Number(i int) (n decimal.Number, ok bool) {
	switch t := &r.Vectors[i].Type; {
	case t.IsFloating():
		if !IsFinite(r.Float(i)) {
			return n, false
		}
		return decimal.FromFloat(r.Float(i)), true
	case t.Kind == types.KindTimestamp, t.Kind == types.KindDayTime && t.To == types.Second:
		return decimal.Number{Unscaled: r.Decimal(i), Scale: 6}, true
	case t.Kind == types.KindTime:
		return decimal.Number{Unscaled: r.Decimal(i), Scale: 9}, true
	case coerce.IsInterval(*t):
		return decimal.Number{Unscaled: types.Widen(r.Int(i) / spell.UnitSize(t.To))}, true
	default:
		return decimal.Number{Unscaled: r.Decimal(i), Scale: t.Scale}, true
	}
}

// ExactNumber reads an argument that is stored as an integer or a decimal.
func (r *Row) ExactNumber(i int) decimal.Number {
	return decimal.Number{Unscaled: r.Decimal(i), Scale: r.Vectors[i].Type.Scale}
}

// Exactly checks a result against the call's integer or interval type. With ANSI mode off an integer wraps.
func (r *Row) Exactly(exact types.Int128) (int64, error) {
	n := Wrap(int64(exact.Lo), WidthOf(r.Type))
	switch {
	case types.Widen(n) == exact, !r.ANSI && r.Type.IsIntegral():
		return n, nil
	case coerce.IsInterval(r.Type):
		return 0, r.IntervalOverflow()
	case WidthOf(r.Type) < 32 && len(r.Vectors) == 2:
		return 0, r.Overflow(diag.BinaryArithmeticOverflow.With(r.Shown(0), (*shownName)(r.Function), r.Shown(1), (*shownTry)(r.Function)))
	}
	return 0, r.Overflow(diag.ArithmeticOverflow.With("overflow", ""))
}

// Overflow returns the fault of a result that is beyond its type, whatever the settings.
func (r *Row) Overflow(c diag.Condition) error {
	return r.Fail(c, "%s overflows %s", r.ShownCall(), &r.Type)
}

// IntervalOverflow is Overflow for an interval.
func (r *Row) IntervalOverflow() error {
	if try := (*shownTry)(r.Function); r.Op != logical.Multiply && try.String() != "" {
		return r.Overflow(diag.IntervalOverflowWithTry.With(try))
	}
	return r.Overflow(diag.IntervalOverflow.With())
}

// Fitted checks a decimal result against the call's precision.
func (r *Row) Fitted(n types.Int128, ok bool) (types.Int128, error) {
	if ok && decimal.Fits(n, r.Type.Precision) {
		return n, nil
	}
	return n, r.OutOfRange()
}

// OutOfRange returns the fault of a decimal result that is beyond its precision.
func (r *Row) OutOfRange() error {
	if !r.ANSI {
		return ErrNull
	}
	return r.Fail(diag.NumericValueOutOfRange.With(r.ShownCall(), r.Type.Precision, r.Type.Scale), "%s does not fit in %s", r.ShownCall(), &r.Type)
}
