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

func isTemporal(t types.Type) bool { return coerce.IsDatetime(t) || expr.IsSpan(t) }

func swap(r *expr.Request) { r.Args[0], r.Args[1] = r.Args[1], r.Args[0] }

// resolveTemporal resolves arithmetic on dates, timestamps and intervals. What is moved or scaled ends up first.
func (op operator) resolveTemporal(r *expr.Request) logical.Expr {
	if r.TypeOf(0).Kind == types.KindDate && r.TypeOf(1).Kind == types.KindNull && op <= subtract {
		r.CastArg(1, [...]types.Type{add: types.Interval(types.Day, types.Second), subtract: types.Date}[op])
	}
	a, b := r.TypeOf(0), r.TypeOf(1)
	if op == add && !expr.IsSpan(b) && (expr.IsSpan(a) || b.Kind == types.KindDate) || op == multiply && expr.IsSpan(b) {
		swap(r)
		a, b = b, a
	}
	common, alike := r.Rules().Wider(a, b)
	switch {
	case op <= subtract && alike && expr.IsSpan(common):
		r.CastAll(common)
		return r.Call(common)
	case op == wholeDivide && alike && coerce.IsInterval(common):
		r.CastAll(common)
		return r.Call(types.Int64)
	case op <= subtract && expr.IsSpan(b):
		return resolveMove(r, a, b)
	case op == subtract && (a.Kind != types.KindDate || coerce.IsDatetime(b) || b.Kind == types.KindString):
		return resolveDifference(r, a, b)
	case op <= subtract && a.Kind == types.KindDate && b.Kind != types.KindString:
		r.Pass(1, param.DayCount)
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

func resolveMove(r *expr.Request, from, by types.Type) logical.Expr {
	switch {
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
	common, ok := coerce.Rules{ANSI: true}.Common(a, b)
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
	case expr.IsSpan(a):
		return expr.Ints(op.scaleInterval)
	case coerce.IsDatetime(b):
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

func (op operator) onCalendars(r *expr.Row) (types.Value, error) {
	a := r.Calendar(0)
	if op <= subtract {
		b := r.Calendar(1)
		if op == subtract {
			b = b.Negated()
		}
		return r.CalendarValue(expr.Calendar{Months: a.Months + b.Months, Days: a.Days + b.Days, Micros: a.Micros + b.Micros})
	}
	scale := func(n int64) float64 { return float64(n) * r.Float(1) }
	if op == divide {
		if r.Float(1) == 0 {
			return types.NullValue, r.Invalid(diag.IntervalDividedByZero.With(), "division by zero; try_divide gives NULL instead")
		}
		scale = func(n int64) float64 { return float64(n) / r.Float(1) }
	}
	days, partOfDay := math.Modf(scale(a.Days))
	micros := math.Floor(scale(a.Micros) + partOfDay*datetime.Day + 0.5)
	return r.CalendarValue(expr.Calendar{Months: expr.Saturate(scale(a.Months), 64), Days: expr.Saturate(days, 64), Micros: expr.Saturate(micros, 64)})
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

// difference subtracts dates, or timestamps as their clocks show them.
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
