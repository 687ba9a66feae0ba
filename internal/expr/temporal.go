package expr

import (
	"math"
	"time"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func isTemporal(t types.Type) bool { return coerce.IsDatetime(t) || isSpan(t) }

// isSpan reports whether t is any of the three kinds of interval.
func isSpan(t types.Type) bool { return coerce.IsInterval(t) || t.Kind == types.KindCalendar }

func (r *Request) swap() { r.args[0], r.args[1] = r.args[1], r.args[0] }

// resolveTemporal resolves arithmetic on dates, timestamps and intervals. What is moved or scaled ends up first.
func (op operator) resolveTemporal(r *Request) logical.Expr {
	if r.typeOf(0).Kind == types.KindDate && r.typeOf(1).Kind == types.KindNull && op <= subtract {
		r.castArg(1, [...]types.Type{add: types.Interval(types.Day, types.Second), subtract: types.Date}[op])
	}
	a, b := r.typeOf(0), r.typeOf(1)
	if op == add && !isSpan(b) && (isSpan(a) || b.Kind == types.KindDate) || op == multiply && isSpan(b) {
		r.swap()
		a, b = b, a
	}
	common, alike := r.rules().Wider(a, b)
	switch {
	case op <= subtract && alike && isSpan(common):
		r.castAll(common)
		return r.call(common)
	case op == wholeDivide && alike && coerce.IsInterval(common):
		r.castAll(common)
		return r.call(types.Int64)
	case op <= subtract && isSpan(b):
		return r.resolveMove(a, b)
	case op == subtract && (a.Kind != types.KindDate || coerce.IsDatetime(b) || b.Kind == types.KindString):
		return r.resolveDifference(a, b)
	case op <= subtract && a.Kind == types.KindDate && b.Kind != types.KindString:
		r.pass(1, aDayCount)
		return r.call(a)
	case (op == multiply || op == divide) && a.Kind == types.KindCalendar:
		r.pass(1, aDouble)
		return r.call(a)
	case (op == multiply || op == divide) && coerce.IsInterval(a):
		if r.pass(1, aNumber); a.Kind == types.KindYearMonth {
			return r.call(types.Interval(types.Year, types.Month))
		}
		return r.call(types.Interval(types.Day, types.Second))
	}
	return r.differentTypes()
}

var aDayCount = only(&types.Int32, types.KindInt8, types.KindInt16)

func (r *Request) resolveMove(from, by types.Type) logical.Expr {
	switch {
	case from.Kind == types.KindDate && by.Kind == types.KindDayTime && by.To != types.Day:
		r.castArg(0, types.Timestamp)
	case from.Kind == types.KindString && by.Kind != types.KindYearMonth:
		r.castArg(0, types.Timestamp)
		return r.cast(r.call(types.Timestamp), from)
	case !coerce.IsDatetime(from):
		return r.differentTypes()
	}
	return r.call(r.typeOf(0))
}

func (r *Request) resolveDifference(a, b types.Type) logical.Expr {
	common, ok := coerce.Rules{ANSI: true}.Common(a, b)
	if !ok || !coerce.IsDatetime(common) {
		return r.differentTypes()
	}
	if a.Kind == types.KindTimestampNTZ || b.Kind == types.KindTimestampNTZ {
		common = types.TimestampNTZ
	}
	if r.castAll(common); r.settings.CalendarIntervals {
		return r.call(types.Calendar)
	}
	if common.Kind == types.KindDate {
		return r.call(types.Interval(types.Day, types.Day))
	}
	return r.call(types.Interval(types.Day, types.Second))
}

func (op operator) temporalKernel(a, b types.Type) builder {
	switch {
	case a.Kind == types.KindCalendar:
		return values(op.onCalendars)
	case isSpan(a):
		return ints(op.scaleInterval)
	case coerce.IsDatetime(b):
		return func(s *site) kernel {
			if s.Type.Kind == types.KindCalendar {
				return values(calendarDifference)(s)
			}
			return ints(difference)(s)
		}
	case b.IsIntegral():
		return quickOr(ints(func(r *row) (int64, error) {
			if op == subtract {
				return wrap(r.int(0)-r.int(1), 32), nil
			}
			return wrap(r.int(0)+r.int(1), 32), nil
		}), op.quickWords(0, 0, a))
	}
	return ints(func(r *row) (int64, error) {
		by := r.calendar(1)
		if op == subtract {
			by = by.negated()
		}
		if a.Kind == types.KindDate {
			return r.moveDate(r.int(0), by)
		}
		return r.moveTimestamp(r.int(0), by, r.zoneOf(a))
	})
}

// calendar is an interval of any kind.
type calendar struct{ months, days, micros int64 }

func (c calendar) negated() calendar { return calendar{-c.months, -c.days, -c.micros} }

func (r *row) calendar(i int) calendar {
	switch v := r.args[i]; v.Type.Kind {
	case types.KindYearMonth:
		return calendar{months: r.int(i)}
	case types.KindDayTime:
		return calendar{days: r.int(i) / datetime.Day, micros: r.int(i) % datetime.Day}
	default:
		return calendar{v.Children[0].Ints[r.at], v.Children[1].Ints[r.at], v.Children[2].Ints[r.at]}
	}
}

func (r *row) calendarValue(c calendar) (types.Value, error) {
	if c.months != wrap(c.months, 32) || c.days != wrap(c.days, 32) {
		return types.NullValue, r.invalid("ARITHMETIC_OVERFLOW", "%s overflows an interval", r.shownCall())
	}
	return types.Value{Items: []types.Value{types.IntValue(c.months), types.IntValue(c.days), types.IntValue(c.micros)}}, nil
}

func parseCalendar(r *row) (types.Value, error) {
	months, days, micros, ok := spell.ParseCalendar(r.str(0))
	if !ok {
		return types.NullValue, errNull
	}
	return r.calendarValue(calendar{months, days, micros})
}

func (op operator) onCalendars(r *row) (types.Value, error) {
	a := r.calendar(0)
	if op <= subtract {
		b := r.calendar(1)
		if op == subtract {
			b = b.negated()
		}
		return r.calendarValue(calendar{a.months + b.months, a.days + b.days, a.micros + b.micros})
	}
	scale := func(n int64) float64 { return float64(n) * r.float(1) }
	if op == divide {
		if r.float(1) == 0 {
			return types.NullValue, r.invalid("INTERVAL_DIVIDED_BY_ZERO", "division by zero; try_divide gives NULL instead")
		}
		scale = func(n int64) float64 { return float64(n) / r.float(1) }
	}
	days, partOfDay := math.Modf(scale(a.days))
	micros := math.Floor(scale(a.micros) + partOfDay*datetime.Day + 0.5)
	return r.calendarValue(calendar{saturate(scale(a.months), 64), saturate(days, 64), saturate(micros, 64)})
}

func (op operator) scaleInterval(r *row) (int64, error) {
	floating := r.args[1].Type.IsFloating()
	if op == divide && (floating && r.float(1) == 0 || !floating && r.decimal(1) == types.Int128{}) {
		return 0, r.fail("INTERVAL_DIVIDED_BY_ZERO", "division by zero; try_divide gives NULL instead")
	}
	var scaled types.Int128
	var ok bool
	switch f := float64(r.int(0)); {
	case floating:
		if op == divide {
			f /= r.float(1)
		} else {
			f *= r.float(1)
		}
		scaled, ok = types.Widen(saturate(math.Round(f), 64)), math.Abs(f) < math.MaxInt64
	case op == divide:
		scaled, ok = r.exactNumber(0).Over(r.exactNumber(1), 0)
	default:
		scaled, ok = r.exactNumber(0).Times(r.exactNumber(1), 0)
	}
	if !ok {
		return 0, r.overflow("INTERVAL_ARITHMETIC_OVERFLOW")
	}
	return r.exactly(scaled)
}

// difference subtracts dates, or timestamps as their clocks show them.
func difference(r *row) (int64, error) {
	if r.args[0].Type.Kind == types.KindDate {
		return r.exactly(decimal.Mul64(r.int(0)-r.int(1), datetime.Day))
	}
	return r.exactly(types.Widen(r.local(0)).Add(types.Widen(r.local(1)).Neg()))
}

// local returns a date or timestamp argument as a local time.
func (r *row) local(i int) int64 {
	switch r.args[i].Type.Kind {
	case types.KindDate:
		return r.int(i) * datetime.Day
	case types.KindTimestamp:
		return datetime.ToLocal(r.int(i), r.zone)
	}
	return r.int(i)
}

func (r *row) moveDate(days int64, by calendar) (int64, error) {
	if by.micros != 0 && r.ansi {
		return 0, r.fail("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "cannot add hours, minutes or seconds to a date; cast it to a timestamp")
	}
	if by.months != 0 {
		days = datetime.AddMonths(days, by.months)
	}
	if days += by.days + datetime.FloorDiv(by.micros, datetime.Day); days != wrap(days, 32) {
		return 0, r.overflow("ARITHMETIC_OVERFLOW")
	}
	return days, nil
}

// moveTimestamp moves by months and days on the calendar, and then by exact time.
func (r *row) moveTimestamp(instant int64, by calendar, zone *time.Location) (int64, error) {
	fits := true
	if by.months != 0 || by.days != 0 {
		days, clock := datetime.Split(datetime.ToLocal(instant, zone))
		var local int64
		local, fits = datetime.Join(datetime.AddMonths(days, by.months)+by.days, clock)
		instant = datetime.FromLocalNear(local, instant, zone)
	}
	moved := types.Widen(instant).Add(types.Widen(by.micros))
	if !fits || !moved.IsInt64() {
		return 0, r.overflow("DATETIME_OVERFLOW")
	}
	return int64(moved.Lo), nil
}
