// Package dates holds the functions of dates, timestamps and intervals.
package dates

import (
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

const (
	isoYear       = "iso_year"
	isoWeekday    = "iso_weekday"
	exactSecond   = "exact_second"
	intervalField = "interval_field" // an interval and a literal unit
)

// FieldFunctions lists the functions that extract a field.
func FieldFunctions() []expr.Scalar {
	ofDate := func(usage, aliases, summary string, k expr.Builder) expr.Scalar {
		return expr.Scalar{Usage: usage, Aliases: aliases, Summary: summary, Resolve: expr.Returns(types.Int32, param.Date), Kernel: k, Traits: logical.Safe | logical.Cheap}
	}
	ofClock := func(unit types.Unit) expr.Scalar {
		size, larger := spell.UnitSize(unit), spell.UnitSize(unit-1)
		return expr.Scalar{Usage: unit.String() + "(timestamp)", Summary: "The " + unit.String() + " of a timestamp or a time of day.", Resolve: readsClock(types.Int32),
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return datetime.FloorMod(r.Local(0), larger) / size, nil }), Traits: logical.Safe}
	}
	week := func(days int64) int64 { _, week := datetime.ISOWeek(days); return week }
	return []expr.Scalar{
		ofDate("year(date)", "", "The year.", expr.Always(yearKernel)),
		ofDate("quarter(date)", "", "The quarter, from 1 to 4.", expr.MapInts(func(days int64) int64 { return (monthOf(days) + 2) / 3 })),
		ofDate("month(date)", "", "The month, from 1 to 12.", expr.MapInts(monthOf)),
		ofDate("day(date)", "dayofmonth", "The day of the month.", expr.MapInts(func(days int64) int64 { _, _, day := datetime.Civil(days); return day })),
		ofDate("dayofyear(date)", "", "The day of the year.", expr.MapInts(datetime.DayOfYear)),
		ofDate("dayofweek(date)", "", "1 for Sunday to 7 for Saturday.", expr.MapInts(func(days int64) int64 { return datetime.Weekday(days+1) + 1 })),
		ofDate("weekday(date)", "", "0 for Monday to 6 for Sunday.", expr.MapInts(datetime.Weekday)),
		ofDate("weekofyear(date)", "", "The ISO 8601 week.", expr.MapInts(week)),
		{Usage: "dayname(date)", Summary: "Mon to Sun.", Resolve: expr.Returns(types.String, param.Date), Traits: logical.Safe,
			Kernel: expr.Strs(func(r *expr.Row) (string, error) {
				return time.Weekday(datetime.Weekday(r.Int(0) + 1)).String()[:3], nil
			})},
		{Usage: "monthname(date)", Summary: "Jan to Dec.", Resolve: expr.Returns(types.String, param.Date), Traits: logical.Safe,
			Kernel: expr.Strs(func(r *expr.Row) (string, error) { return time.Month(monthOf(r.Int(0))).String()[:3], nil })},
		ofClock(types.Hour), ofClock(types.Minute), ofClock(types.Second),
		{Usage: "extract(field FROM a)", Aliases: "date_part datepart", Resolve: expr.Checked(resolveExtract, param.Any, param.Any),
			Summary: "A field of a date, time, timestamp or interval: YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE or SECOND."},
		{Name: isoYear, Resolve: expr.Returns(types.Int32, param.Date), Traits: logical.Safe,
			Kernel: expr.MapInts(func(days int64) int64 { year, _ := datetime.ISOWeek(days); return year })},
		{Name: isoWeekday, Resolve: expr.Returns(types.Int32, param.Date), Traits: logical.Safe, Kernel: expr.MapInts(func(days int64) int64 { return datetime.Weekday(days) + 1 })},
		{Name: exactSecond, Resolve: readsClock(types.Decimal(8, 6)), Traits: logical.Safe, Kernel: expr.Ints(exactSecondOf)},
		{Name: intervalField, Kernel: expr.Ints(fieldOfInterval), Traits: logical.Safe},
	}
}

func yearKernel(out *vector.Vector, args []*vector.Vector, n int) error {
	expr.Begin(out, args, n)
	years := out.Ints[:n]
	for i, days := range args[0].Ints[:n] {
		years[i] = datetime.Year(days)
	}
	return nil
}

func monthOf(days int64) int64 {
	_, month, _ := datetime.Civil(days)
	return month
}

// fieldFunction returns the function for a field of extract, and its unit if intervals have it too.
func fieldFunction(field string) (name string, unit types.Unit, ofIntervals bool) {
	switch strings.ToLower(field) {
	case "year", "y", "years", "yr", "yrs":
		return "year", types.Year, true
	case "month", "mon", "mons", "months":
		return "month", types.Month, true
	case "day", "d", "days":
		return "day", types.Day, true
	case "hour", "h", "hours", "hr", "hrs":
		return "hour", types.Hour, true
	case "minute", "m", "min", "mins", "minutes":
		return "minute", types.Minute, true
	case "second", "s", "sec", "seconds", "secs":
		return exactSecond, types.Second, true
	case "yearofweek":
		name = isoYear
	case "quarter", "qtr":
		name = "quarter"
	case "week", "w", "weeks":
		name = "weekofyear"
	case "dayofweek", "dow":
		name = "dayofweek"
	case "dayofweek_iso", "dow_iso":
		name = isoWeekday
	case "doy":
		name = "dayofyear"
	}
	return name, 0, false
}

func resolveExtract(r *expr.Request) logical.Expr {
	if kind := r.TypeOf(0).Kind; kind != types.KindString && kind != types.KindNull || !expr.Foldable(r.Args[0]) {
		return r.Mismatch(diag.NonFoldableArgument.With(r.Written, "field", types.String), "the field must be a constant string")
	}
	field, t := r.Constant(0), r.TypeOf(1)
	name, unit, ofIntervals := fieldFunction(field.Str)
	switch {
	case field.Null:
		return logical.Null(types.Float64)
	case name == "", t.Kind == types.KindTime && unit < types.Hour, expr.IsSpan(t) && !ofIntervals, coerce.IsInterval(t) && (unit < t.From || unit > t.To):
		return r.Fail(diag.InvalidExtractField.With(field.Str, expr.Excerpt(r.Args[1])), "%s has no field %s", t, expr.Excerpt(r.Args[0]))
	case !expr.IsSpan(t):
		return r.Apply(name, r.Args[1])
	}
	result := types.Int8
	switch unit {
	case types.Second:
		result = types.Decimal(8, 6)
	case types.Year, types.Day:
		result = types.Int32
	}
	return r.CallOf(r.Builtin(intervalField), result, r.Args[1], expr.IntLiteral(int(unit)))
}

func fieldOfInterval(r *expr.Row) (int64, error) {
	switch c := r.Calendar(0); types.Unit(r.Int(1)) {
	case types.Year:
		return c.Months / 12, nil
	case types.Month:
		return c.Months % 12, nil
	case types.Day:
		return c.Days + c.Micros/datetime.Day, nil
	case types.Hour:
		return c.Micros % datetime.Day / datetime.Hour, nil
	case types.Minute:
		return c.Micros % datetime.Hour / datetime.Minute, nil
	default:
		return c.Micros % datetime.Minute, nil
	}
}
