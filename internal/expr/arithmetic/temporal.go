package arithmetic

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/dates"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

func isTemporal(t types.Type) bool { return isMoment(t) || expr.IsSpan(t) }

func isMoment(t types.Type) bool { return coerce.IsDatetime(t) || t.Kind == types.KindTime }

func swap(r *expr.Request) { r.Args[0], r.Args[1] = r.Args[1], r.Args[0] }

// resolveTemporal resolves arithmetic on dates, times, timestamps and intervals. What is moved or scaled ends up first.
func (op operator) resolveTemporal(r *expr.Request) logical.Expr {
	op.typeUntyped(r)
	a, b := r.TypeOf(0), r.TypeOf(1)
	movesOther := expr.IsSpan(a) && (!expr.IsSpan(b) || a.Kind != types.KindYearMonth && b.Kind == types.KindYearMonth)
	if op == add && (movesOther || b.Kind == types.KindDate) || op == multiply && expr.IsSpan(b) {
		swap(r)
		a, b = b, a
	}
	common, alike := r.Rules().Wider(a, b)
	switch {
	case op <= subtract && b.Kind == types.KindCalendar && a.Kind == types.KindNull: // Spark moves a timestamp, and casts that back
		return r.CheckedCast(logical.Cast, logical.Null(types.Timestamp), a)
	case op <= subtract && alike && expr.IsSpan(common):
		r.CastAll(common)
		return r.Call(common)
	case op == wholeDivide && alike && coerce.IsInterval(common):
		r.CastAll(common)
		return r.Call(types.Int64)
	case op <= subtract && expr.IsSpan(b):
		return resolveMove(r, a, b)
	case op == subtract && a.Kind == types.KindTime && b.Kind == types.KindTime:
		r.NeedTime()
		return logical.MaybeNull(r.Call(types.Interval(types.Hour, types.Second)))
	case op == subtract && (a.Kind != types.KindDate || coerce.IsDatetime(b) || b.Kind == types.KindString):
		return resolveDifference(r, a, b)
	case op <= subtract && a.Kind == types.KindDate:
		r.Pass(1, param.Strictly(&types.Int32, types.KindInt8, types.KindInt16))
		return r.Call(a)
	case (op == multiply || op == divide) && a.Kind == types.KindCalendar:
		r.Pass(1, param.Double)
		return r.Call(a)
	case (op == multiply || op == divide) && coerce.IsInterval(a):
		if r.Pass(1, param.Number); a.Kind == types.KindYearMonth {
			return r.Call(types.Interval(types.Year, types.Month))
		}
		return r.Call(types.Interval(types.Day, types.Second))
	}
	return r.DifferentTypes()
}

// typeUntyped gives a type to a NULL, or in ANSI mode to a string, that is added to a moment or subtracted with one.
func (op operator) typeUntyped(r *expr.Request) {
	for i := range r.Args {
		switch kind, other := r.TypeOf(i).Kind, r.TypeOf(1-i); {
		case op > subtract || !isMoment(other):
		case kind == types.KindNull && op == add:
			r.CastArg(i, types.Interval(types.Day, types.Second))
		case kind == types.KindNull, kind == types.KindString && (r.Settings.ANSI || op == subtract && i == 0 && other.Kind == types.KindDate):
			r.CastArg(i, other)
		}
	}
}

func resolveMove(r *expr.Request, from, by types.Type) logical.Expr {
	switch {
	case from.Kind == types.KindTime && by.Kind == types.KindDayTime:
		if r.NeedTime(); by.To == types.Second {
			from = types.Time(types.MaxTimePrecision)
		}
		return logical.MaybeNull(r.Call(from))
	case from.Kind == types.KindDate && by.Kind == types.KindDayTime && by.To != types.Day:
		r.CastArg(0, types.Timestamp)
	case from.Kind == types.KindString && by.Kind != types.KindYearMonth:
		r.CastArg(0, types.Timestamp)
		return r.Cast(r.Call(types.Timestamp), from)
	case !coerce.IsDatetime(from) && by.Kind == types.KindYearMonth:
		return r.DifferentTypes()
	case !coerce.IsDatetime(from):
		return r.WrongType(0, "a date or a timestamp")
	}
	return r.Call(r.TypeOf(0))
}

func resolveDifference(r *expr.Request, a, b types.Type) logical.Expr {
	common, ok := r.Rules().Wider(a, b)
	if !ok || !coerce.IsDatetime(common) {
		if coerce.IsDatetime(a) {
			return r.WrongType(1, "a date, a timestamp or an interval")
		} else if coerce.IsDatetime(b) {
			return r.WrongType(0, "a date or a timestamp")
		}
		return r.DifferentTypes()
	}
	if a.Kind == types.KindTimestampNTZ || b.Kind == types.KindTimestampNTZ {
		common = types.TimestampNTZ
	}
	if r.CastAll(common); r.Settings.CalendarIntervals {
		return r.Call(types.Calendar)
	}
	if common.Kind == types.KindDate {
		return r.Call(types.Interval(types.Day, types.Day))
	}
	return r.Call(types.Interval(types.Day, types.Second))
}

func (op operator) temporalKernel(a, b types.Type) expr.Builder {
	switch {
	case a.Kind == types.KindCalendar:
		return expr.Values(op.onCalendars)
	case a.Kind == types.KindTime && b.Kind == types.KindDayTime:
		return expr.Ints(op.moveTime)
	case expr.IsSpan(a):
		return expr.Ints(op.scaleInterval)
	case isMoment(b):
		return func(s *expr.Site) expr.Kernel {
			if s.Type.Kind == types.KindCalendar {
				return expr.Values(calendarDifference)(s)
			}
			return expr.Ints(difference)(s)
		}
	case b.IsIntegral():
		return expr.QuickOr(expr.Ints(func(r *expr.Row) (int64, error) {
			if op == subtract {
				return expr.Wrap(r.Int(0)-r.Int(1), 32), nil
			}
			return expr.Wrap(r.Int(0)+r.Int(1), 32), nil
		}), op.quickWords(0, 0, a))
	}
	return expr.Ints(func(r *expr.Row) (int64, error) {
		by := r.Calendar(1)
		if op == subtract {
			by = by.Negated()
		}
		if a.Kind == types.KindDate {
			return dates.MoveDate(r, r.Int(0), by)
		}
		return dates.MoveTimestamp(r, r.Int(0), by, r.ZoneOf(a))
	})
}

func (op operator) moveTime(r *expr.Row) (int64, error) {
	by := r.Int(1)
	if op == subtract {
		by = -by
	}
	nanos := r.Int(0) + by*datetime.NanosPerMicro
	if by <= -datetime.Day || by >= datetime.Day || uint64(nanos) >= datetime.Day*datetime.NanosPerMicro {
		return 0, r.Fail(diag.DatetimeOverflow.With(r.ShownCall()), "%s is beyond the day", r.ShownCall())
	}
	return nanos - nanos%datetime.TimeStep(r.Type.Precision), nil
}

// fitCalendar returns a result that overflows in ANSI mode, and otherwise wraps.
func fitCalendar(r *expr.Row, c expr.Calendar, microsFit bool) (types.Value, error) {
	if !r.ANSI {
		c.Months, c.Days = expr.Wrap(c.Months, 32), expr.Wrap(c.Days, 32)
	} else if !microsFit {
		return types.NullValue, r.Overflow(diag.ArithmeticOverflow.With("overflow", ""))
	}
	return r.CalendarValue(c)
}

func (op operator) onCalendars(r *expr.Row) (types.Value, error) {
	a := r.Calendar(0)
	if op <= subtract {
		b := r.Calendar(1)
		if op == subtract {
			b = b.Negated()
		}
		micros := types.Widen(a.Micros).Add(types.Widen(b.Micros))
		return fitCalendar(r, expr.Calendar{Months: a.Months + b.Months, Days: a.Days + b.Days, Micros: int64(micros.Lo)}, micros.IsInt64())
	}
	scale := func(n int64) float64 { return float64(n) * r.Float(1) }
	if op == divide {
		if r.Float(1) == 0 {
			return types.NullValue, r.Invalid(diag.IntervalDividedByZero.With(), "division by zero; try_divide gives NULL instead")
		}
		scale = func(n int64) float64 { return float64(n) / r.Float(1) }
	}
	width := 32 // without ANSI mode the months and days stop at the ends of their range
	if r.ANSI {
		width = 64
	}
	days := expr.Saturate(scale(a.Days), width)
	micros := math.Floor(scale(a.Micros) + (scale(a.Days)-float64(days))*datetime.Day + 0.5)
	return r.CalendarValue(expr.Calendar{Months: expr.Saturate(scale(a.Months), width), Days: days, Micros: expr.Saturate(micros, 64)})
}

func (op operator) scaleInterval(r *expr.Row) (int64, error) {
	floating := r.Vectors[1].Type.IsFloating()
	if op == divide && (floating && r.Float(1) == 0 || !floating && r.Decimal(1) == types.Int128{}) {
		return 0, r.Fail(diag.IntervalDividedByZero.With(), "division by zero; try_divide gives NULL instead")
	}
	var scaled types.Int128
	var ok bool
	switch f := float64(r.Int(0)); {
	case floating:
		if op == divide {
			f /= r.Float(1)
		} else {
			f *= r.Float(1)
		}
		scaled, ok = types.Widen(expr.Saturate(math.Round(f), 64)), math.Abs(f) < math.MaxInt64
	case op == divide:
		scaled, ok = r.ExactNumber(0).Over(r.ExactNumber(1), 0)
	default:
		scaled, ok = r.ExactNumber(0).Times(r.ExactNumber(1), 0)
	}
	if !ok {
		return 0, r.IntervalOverflow()
	}
	return r.Exactly(scaled)
}

// difference subtracts dates, times, or timestamps as their clocks show them.
func difference(r *expr.Row) (int64, error) {
	if r.Vectors[0].Type.Kind == types.KindDate {
		return r.Exactly(decimal.Mul64(r.Int(0)-r.Int(1), datetime.Day))
	}
	return r.Exactly(types.Widen(r.Local(0)).Add(types.Widen(r.Local(1)).Neg()))
}

// calendarDifference subtracts dates into months and days, or timestamps into the time that passed.
func calendarDifference(r *expr.Row) (types.Value, error) {
	end, start := r.Int(0), r.Int(1)
	if r.Vectors[0].Type.Kind != types.KindDate {
		return r.CalendarValue(expr.Calendar{Micros: end - start})
	}
	endYear, endMonth, endDay := datetime.Civil(end)
	startYear, startMonth, startDay := datetime.Civil(start)
	months := 12*(endYear-startYear) + endMonth - startMonth
	if months > 0 && endDay < startDay {
		months--
	} else if months < 0 && endDay > startDay {
		months++
	}
	return r.CalendarValue(expr.Calendar{Months: months, Days: end - datetime.AddMonths(start, months)})
}
