package expr

import (
	"errors"
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
)

// widthOf returns the bits that Spark stores a value in.
func widthOf(t types.Type) int {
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

// wrap keeps the low bits of n, as a signed number.
func wrap(n int64, width int) int64 { return n << (64 - width) >> (64 - width) }

// saturate converts a float as Java does: towards zero, to the nearest end of the range, and NaN to 0.
func saturate(f float64, width int) int64 {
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

func isFinite(f float64) bool { return !math.IsNaN(f) && !math.IsInf(f, 0) }

// castNumber casts between numbers, and between them and booleans, timestamps and intervals.
func castNumber(from, to types.Type) builder {
	switch {
	case to.Kind == types.KindBool && from.IsFloating():
		return bools(func(r *row) (bool, error) { return r.float(0) != 0, nil })
	case to.Kind == types.KindBool:
		return bools(func(r *row) (bool, error) { return r.decimal(0) != types.Int128{}, nil })
	case to.IsFloating():
		return castToFloat(from, to)
	case to.Kind == types.KindDecimal:
		return castToDecimal(from, to)
	case to.Kind == types.KindTimestamp:
		return ints(secondsToTimestamp)
	case coerce.IsInterval(to):
		return ints(numberToInterval)
	case from.Kind <= to.Kind:
		return always(relabel)
	case from.IsFloating():
		return ints(floatToInteger)
	}
	return ints(func(r *row) (int64, error) {
		whole := types.Widen(r.int(0))
		switch {
		case from.Kind == types.KindDecimal:
			whole, _ = decimal.Down.Rescale(r.decimal(0), from.Scale, 0)
		case from.Kind == types.KindTimestamp:
			whole = types.Widen(datetime.FloorDiv(r.int(0), datetime.Second))
		case coerce.IsInterval(from):
			whole = types.Widen(r.int(0) / spell.UnitSize(from.To))
		}
		n := wrap(int64(whole.Lo), widthOf(to))
		switch {
		case types.Widen(n) == whole, from.IsNumeric() && !r.ansi:
			return n, nil
		case from.Kind == types.KindTimestamp && !r.ansi:
			return 0, errNull
		}
		return 0, r.castOverflow()
	})
}

func (r *row) castOverflow() error {
	return r.fail("CAST_OVERFLOW", "%s does not fit in %s; try_cast gives NULL instead", r.shown(0), r.Type)
}

func floatToInteger(r *row) (int64, error) {
	f, width := r.float(0), widthOf(r.Type)
	if limit := float64(int64(math.MaxInt64) >> (64 - width)); r.ansi && !(math.Floor(f) <= limit && math.Ceil(f) >= -limit-1) {
		return 0, r.castOverflow()
	}
	return wrap(saturate(f, max(width, 32)), width), nil
}

func castToFloat(from, to types.Type) builder {
	single := to.Kind == types.KindFloat32
	switch {
	case from.IsFloating() && !single:
		return always(relabel)
	case from.IsFloating():
		return floats(func(r *row) (float64, error) { return r.float(0), nil })
	case from.Kind == types.KindTimestamp:
		return floats(func(r *row) (float64, error) { return float64(r.int(0)) / datetime.Second, nil })
	case single:
		return floats(func(r *row) (float64, error) {
			if from.Scale == 0 && !from.IsWide() {
				return float64(float32(r.int(0))), nil
			}
			return decimal.NearestFloat(r.decimal(0), from.Scale, 32), nil
		})
	}
	return always(func(out *vector.Vector, args []*vector.Vector, n int) error {
		begin(out, args, n)
		decimal.Floats(out.Floats(), args[0].Ints, args[0].High, from.Scale)
		return nil
	})
}

// number reads an argument as an exact decimal. It is not ok for NaN and the infinities.
func (r *row) number(i int) (n decimal.Number, ok bool) {
	switch t := &r.args[i].Type; {
	case t.IsFloating():
		if !isFinite(r.float(i)) {
			return n, false
		}
		return decimal.FromFloat(r.float(i)), true
	case t.Kind == types.KindTimestamp, t.Kind == types.KindDayTime && t.To == types.Second:
		return decimal.Number{Unscaled: r.decimal(i), Scale: 6}, true
	case coerce.IsInterval(*t):
		return decimal.Number{Unscaled: types.Widen(r.int(i) / spell.UnitSize(t.To))}, true
	default:
		return decimal.Number{Unscaled: r.decimal(i), Scale: t.Scale}, true
	}
}

// fitted checks a decimal result against the call's precision.
func (r *row) fitted(n types.Int128, ok bool) (types.Int128, error) {
	if ok && decimal.Fits(n, r.Type.Precision) {
		return n, nil
	}
	return n, r.outOfRange()
}

func (r *row) outOfRange() error {
	if !r.ansi {
		return errNull
	}
	return r.fail("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "%s does not fit in %s", r.shownCall(), r.Type)
}

func castToDecimal(from, to types.Type) builder {
	exact := decimals(func(r *row) (types.Int128, error) {
		n, ok := r.number(0)
		if !ok {
			return types.Int128{}, errNull
		}
		return r.fitted(decimal.Rescale(n.Unscaled, n.Scale, to.Scale))
	})
	shift := to.Scale - from.Scale
	if !from.IsIntegral() && from.Kind != types.KindDecimal || shift < 0 || shift > types.MaxNarrowPrecision {
		return exact
	}
	alwaysFits := coerce.AlwaysFits(from, to)
	if shift == 0 && alwaysFits {
		return always(relabel)
	}
	factor, room := decimal.NarrowPow10(shift), 63
	if !to.IsWide() && !alwaysFits {
		room = bitsOf(decimal.NarrowPow10(to.Precision)) - 1
	}
	return quickOr(exact, func(out *vector.Vector, args []*vector.Vector) bool {
		spread, _ := lanes.Linear(out.Ints, args[0].Ints, args[0].Ints, factor, 0)
		return bits.Len64(spread)+bitsOf(factor-1) <= room
	})
}

func bitsOf(n int64) int { return bits.Len64(uint64(n)) }

// quickOr returns a kernel that tries quick on arguments that fit in 64 bits, and exact if that reports that it could not.
func quickOr(exact builder, quick func(out *vector.Vector, args []*vector.Vector) bool) builder {
	return func(s *site) kernel {
		slow := exact(s)
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if args[0].High == nil && args[len(args)-1].High == nil {
				if begin(out, args, n); quick(out, args) {
					return nil
				}
			}
			return slow(out, args, n)
		}
	}
}

func parseDecimal(r *row) (types.Int128, error) {
	n, err := spell.ParseDecimal(r.str(0), r.Type.Precision, r.Type.Scale)
	if errors.Is(err, spell.ErrBeyondDecimals) {
		return n, r.invalid("NUMERIC_OUT_OF_SUPPORTED_RANGE", "%s has more than %d digits before the point", r.shown(0), types.MaxPrecision)
	} else if errors.Is(err, spell.ErrTooLarge) {
		return n, r.outOfRange()
	}
	return n, r.malformed(err == nil)
}

func secondsToTimestamp(r *row) (int64, error) {
	switch from := &r.args[0].Type; {
	case from.Kind == types.KindBool:
		return r.int(0), nil
	case from.IsFloating():
		micros := r.float(0) * datetime.Second
		if !isFinite(r.float(0)) {
			return 0, r.malformed(false)
		} else if r.ansi && math.Abs(micros) > math.MaxInt64 {
			return 0, r.castOverflow()
		}
		return saturate(micros, 64), nil
	default:
		micros, _ := decimal.Down.Rescale(r.decimal(0), from.Scale, 6)
		if from.IsIntegral() && !micros.IsInt64() {
			return math.MaxInt64 ^ micros.Hi>>63, nil
		}
		return int64(micros.Lo), nil
	}
}

func numberToInterval(r *row) (int64, error) {
	n, _ := r.number(0)
	total, ok := n.Times(decimal.Number{Unscaled: types.Widen(spell.UnitSize(r.Type.To))}, 0)
	if !ok || total != types.Widen(wrap(int64(total.Lo), widthOf(r.Type))) {
		return 0, r.castOverflow()
	}
	return int64(total.Lo), nil
}
