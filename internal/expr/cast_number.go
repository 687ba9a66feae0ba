package expr

import (
	"errors"
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
)

// castNumber casts between numbers, and between them and booleans, timestamps, times and intervals.
func castNumber(from, to types.Type) Builder {
	switch {
	case to.Kind == types.KindBool && from.IsFloating():
		return Bools(func(r *Row) (bool, error) { return r.Float(0) != 0, nil })
	case to.Kind == types.KindBool:
		return Bools(func(r *Row) (bool, error) { return r.Decimal(0) != types.Int128{}, nil })
	case to.IsFloating():
		return castToFloat(from, to)
	case to.Kind == types.KindDecimal:
		return castToDecimal(from, to)
	case to.Kind == types.KindTimestamp:
		return Ints(secondsToTimestamp)
	case coerce.IsInterval(to):
		return Ints(numberToInterval)
	case from.Kind <= to.Kind:
		return Always(Relabel)
	case from.IsFloating():
		return Ints(floatToInteger)
	}
	return Ints(func(r *Row) (int64, error) {
		whole := types.Widen(r.Int(0))
		switch {
		case from.Kind == types.KindDecimal:
			whole, _ = decimal.Down.Rescale(r.Decimal(0), from.Scale, 0)
		case from.Kind == types.KindTimestamp:
			whole = types.Widen(datetime.FloorDiv(r.Int(0), datetime.Second))
		case from.Kind == types.KindTime:
			whole = types.Widen(r.Int(0) / datetime.NanosPerSecond)
		case coerce.IsInterval(from):
			whole = types.Widen(r.Int(0) / spell.UnitSize(from.To))
		}
		n := Wrap(int64(whole.Lo), WidthOf(to))
		switch {
		case types.Widen(n) == whole, from.IsNumeric() && !r.ANSI:
			return n, nil
		case !coerce.IsInterval(from) && !r.ANSI:
			return 0, ErrNull
		}
		return 0, r.castOverflow()
	})
}

func (r *Row) castOverflow() error {
	return r.Fail(diag.CastOverflow.With(r.Shown(0), &r.Vectors[0].Type, &r.Type), "%s does not fit in %s; try_cast gives NULL instead", r.Shown(0), &r.Type)
}

func floatToInteger(r *Row) (int64, error) {
	f, width := r.Float(0), WidthOf(r.Type)
	if limit := float64(int64(math.MaxInt64) >> (64 - width)); r.ANSI && !(math.Floor(f) <= limit && math.Ceil(f) >= -limit-1) {
		return 0, r.castOverflow()
	}
	return Wrap(Saturate(f, max(width, 32)), width), nil
}

func castToFloat(from, to types.Type) Builder {
	single := to.Kind == types.KindFloat32
	switch {
	case from.IsFloating() && !single:
		return Always(Relabel)
	case from.IsFloating():
		return Floats(func(r *Row) (float64, error) { return r.Float(0), nil })
	case from.Kind == types.KindTimestamp:
		return Floats(func(r *Row) (float64, error) { return float64(r.Int(0)) / datetime.Second, nil })
	case single:
		return Floats(func(r *Row) (float64, error) {
			if from.Scale == 0 && !from.IsWide() {
				return float64(float32(r.Int(0))), nil
			}
			return decimal.NearestFloat(r.Decimal(0), from.Scale, 32), nil
		})
	}
	return Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
		Begin(out, args, n)
		decimal.Floats(out.Floats(), args[0].Ints, args[0].High, from.Scale)
		return nil
	})
}

func castToDecimal(from, to types.Type) Builder {
	exact := Decimals(func(r *Row) (types.Int128, error) {
		n, ok := r.Number(0)
		if !ok {
			return types.Int128{}, ErrNull
		}
		return r.Fitted(decimal.Rescale(n.Unscaled, n.Scale, to.Scale))
	})
	if coerce.IsInterval(from) { // its overflow is an error whatever the settings
		return func(s *Site) Kernel {
			s.ANSI = true
			return exact(s)
		}
	}
	shift := to.Scale - from.Scale
	if !from.IsIntegral() && from.Kind != types.KindDecimal || shift < 0 || shift > types.MaxNarrowPrecision {
		return exact
	}
	alwaysFits := coerce.AlwaysFits(from, to)
	if shift == 0 && alwaysFits {
		return Always(Relabel)
	}
	factor, room := decimal.NarrowPow10(shift), 63
	if !to.IsWide() && !alwaysFits {
		room = BitsOf(decimal.NarrowPow10(to.Precision)) - 1
	}
	return QuickOr(exact, func(out *vector.Vector, args []*vector.Vector) bool {
		spread, _ := lanes.Linear(out.Ints, args[0].Ints, args[0].Ints, factor, 0)
		return bits.Len64(spread)+BitsOf(factor-1) <= room
	})
}

func parseDecimal(r *Row) (types.Int128, error) {
	n, err := spell.ParseDecimal(r.Str(0), r.Type.Precision, r.Type.Scale)
	if errors.Is(err, spell.ErrBeyondDecimals) {
		return n, r.Invalid(diag.NumericOutOfSupportedRange.With(r.Shown(0).Bare()), "%s has more than %d digits before the point", r.Shown(0), types.MaxPrecision)
	} else if errors.Is(err, spell.ErrTooLarge) {
		return n, r.OutOfRange()
	}
	return n, r.malformed(err == nil)
}

func secondsToTimestamp(r *Row) (int64, error) {
	switch from := &r.Vectors[0].Type; {
	case from.Kind == types.KindBool:
		return r.Int(0), nil
	case from.IsFloating():
		micros := r.Float(0) * datetime.Second
		if !IsFinite(r.Float(0)) {
			return 0, r.malformed(false)
		} else if r.ANSI && math.Abs(micros) > math.MaxInt64 {
			return 0, r.castOverflow()
		}
		return Saturate(micros, 64), nil
	default:
		micros, _ := decimal.Down.Rescale(r.Decimal(0), from.Scale, 6)
		if from.IsIntegral() && !micros.IsInt64() {
			return math.MaxInt64 ^ micros.Hi>>63, nil
		}
		return int64(micros.Lo), nil
	}
}

func numberToInterval(r *Row) (int64, error) {
	n, _ := r.Number(0)
	total, ok := n.Times(decimal.Number{Unscaled: types.Widen(spell.UnitSize(r.Type.To))}, 0)
	if !ok || total != types.Widen(Wrap(int64(total.Lo), WidthOf(r.Type))) {
		return 0, r.castOverflow()
	}
	return int64(total.Lo), nil
}
