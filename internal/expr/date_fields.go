package expr

import (
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

const (
	isoYear       = "iso_year"
	isoWeekday    = "iso_weekday"
	exactSecond   = "exact_second"
	intervalField = "interval_field" // an interval and a literal unit
)

func dateFieldFunctions() []Scalar {
	ofDate := func(usage, aliases, summary string, k builder) Scalar {
		return Scalar{usage: usage, aliases: aliases, summary: summary, resolve: returns(types.Int32, aDate), kernel: k, traits: logical.Safe | logical.Cheap}
	}
	ofClock := func(unit types.Unit) Scalar {
		size, larger := spell.UnitSize(unit), spell.UnitSize(unit-1)
		return Scalar{usage: unit.String() + "(timestamp)", summary: "The " + unit.String() + " on the clock.", resolve: returns(types.Int32, aTimestamp),
			kernel: ints(func(r *row) (int64, error) { return datetime.FloorMod(r.local(0), larger) / size, nil }), traits: logical.Safe}
	}
	week := func(days int64) int64 { _, week := datetime.ISOWeek(days); return week }
	return []Scalar{
		ofDate("year(date)", "", "The year.", always(yearKernel)),
		ofDate("quarter(date)", "", "The quarter, from 1 to 4.", mapInts(func(days int64) int64 { return (monthOf(days) + 2) / 3 })),
		ofDate("month(date)", "", "The month, from 1 to 12.", mapInts(monthOf)),
		ofDate("day(date)", "dayofmonth", "The day of the month.", mapInts(func(days int64) int64 { _, _, day := datetime.Civil(days); return day })),
		ofDate("dayofyear(date)", "", "The day of the year.", mapInts(datetime.DayOfYear)),
		ofDate("dayofweek(date)", "", "1 for Sunday to 7 for Saturday.", mapInts(func(days int64) int64 { return datetime.Weekday(days+1) + 1 })),
		ofDate("weekday(date)", "", "0 for Monday to 6 for Sunday.", mapInts(datetime.Weekday)),
		ofDate("weekofyear(date)", "", "The ISO 8601 week.", mapInts(week)),
		{usage: "dayname(date)", summary: "Mon to Sun.", resolve: returns(types.String, aDate), traits: logical.Safe,
			kernel: strs(func(r *row) (string, error) { return time.Weekday(datetime.Weekday(r.int(0) + 1)).String()[:3], nil })},
		{usage: "monthname(date)", summary: "Jan to Dec.", resolve: returns(types.String, aDate), traits: logical.Safe,
			kernel: strs(func(r *row) (string, error) { return time.Month(monthOf(r.int(0))).String()[:3], nil })},
		ofClock(types.Hour), ofClock(types.Minute), ofClock(types.Second),
		{usage: "extract(field FROM a)", aliases: "date_part datepart", resolve: checked(resolveExtract, aString, anything),
			summary: "A field of a date, timestamp or interval: YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, MINUTE or SECOND."},
		{name: isoYear, resolve: returns(types.Int32, aDate), traits: logical.Safe,
			kernel: mapInts(func(days int64) int64 { year, _ := datetime.ISOWeek(days); return year })},
		{name: isoWeekday, resolve: returns(types.Int32, aDate), traits: logical.Safe, kernel: mapInts(func(days int64) int64 { return datetime.Weekday(days) + 1 })},
		{name: exactSecond, resolve: returns(types.Decimal(8, 6), aTimestamp), traits: logical.Safe,
			kernel: ints(func(r *row) (int64, error) { return datetime.FloorMod(r.local(0), datetime.Minute), nil })},
		{name: intervalField, kernel: ints(fieldOfInterval), traits: logical.Safe},
	}
}

func yearKernel(out *vector.Vector, args []*vector.Vector, n int) error {
	begin(out, args, n)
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

func resolveExtract(r *Request) logical.Expr {
	field, t := r.constant(0), r.typeOf(1)
	name, unit, ofIntervals := fieldFunction(field.Str)
	switch {
	case field.Null:
		return logical.Null(types.Float64)
	case name == "", isSpan(t) && !ofIntervals, coerce.IsInterval(t) && (unit < t.From || unit > t.To):
		return r.fail("INVALID_EXTRACT_FIELD", "%s has no field %s", t, excerpt(r.args[0]))
	case !isSpan(t):
		return r.apply(name, r.args[1])
	}
	result := types.Int8
	switch unit {
	case types.Second:
		result = types.Decimal(8, 6)
	case types.Year, types.Day:
		result = types.Int32
	}
	return r.callOf(r.builtin(intervalField), result, r.args[1], intLiteral(int(unit)))
}

func fieldOfInterval(r *row) (int64, error) {
	switch c := r.calendar(0); types.Unit(r.int(1)) {
	case types.Year:
		return c.months / 12, nil
	case types.Month:
		return c.months % 12, nil
	case types.Day:
		return c.days + c.micros/datetime.Day, nil
	case types.Hour:
		return c.micros % datetime.Day / datetime.Hour, nil
	case types.Minute:
		return c.micros % datetime.Hour / datetime.Minute, nil
	default:
		return c.micros % datetime.Minute, nil
	}
}
