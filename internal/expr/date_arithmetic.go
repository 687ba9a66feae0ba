package expr

import (
	"math"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func dateArithmeticFunctions() []Scalar {
	return []Scalar{
		{usage: "date_add(date, days)", aliases: "dateadd", summary: "The date so many days later.", resolve: passesTo("+", aDate, aDayCount)},
		{usage: "date_sub(date, days)", summary: "The date so many days earlier.", resolve: passesTo("-", aDate, aDayCount)},
		{usage: "datediff(end, start)", aliases: "date_diff", summary: "The days from start to end.", resolve: returns(types.Int32, aDate, aDate), traits: logical.Safe,
			kernel: ints(func(r *row) (int64, error) { return wrap(r.int(0)-r.int(1), 32), nil })},
		{usage: "add_months(date, months)", summary: "The date so many months later, or the last of a month that is too short.",
			resolve: returns(types.Date, aDate, anInt), kernel: ints(func(r *row) (int64, error) { return r.moveDate(r.int(0), calendar{months: r.int(1)}) })},
		{usage: "months_between(end, start[, round])", summary: "The months from start to end, with 31 days to a part of a month, to 8 digits unless round is false.",
			resolve: returns(types.Float64, anInstant, anInstant, aBool.or(logical.Bool(true))), kernel: floats(monthsBetween), traits: logical.Safe},
		{usage: "last_day(date)", summary: "The last day of the month.", resolve: returns(types.Date, aDate), traits: logical.Safe,
			kernel: mapInts(func(days int64) int64 {
				year, month, day := datetime.Civil(days)
				return wrap(days-day+datetime.MonthLength(year, month), 32)
			})},
		{usage: "next_day(date, weekday)", summary: "The first later date on a day such as 'MO', 'Mon' or 'Monday'.",
			resolve: returns(types.Date, aDate, aString), kernel: ints(nextDay), traits: logical.MayBeNull},
		{usage: "trunc(date, unit)", summary: "The first day of the YEAR, QUARTER, MONTH or WEEK. Another unit gives NULL.",
			resolve: returns(types.Date, aDate, aString), kernel: ints(truncateDate), traits: logical.MayBeNull | logical.Safe},
		{usage: "date_trunc(unit, timestamp)", summary: "The start of a unit from YEAR to MICROSECOND. Another unit gives NULL.",
			resolve: returns(types.Timestamp, aString, anInstant), kernel: ints(truncateTimestamp), traits: logical.MayBeNull | logical.Safe},
		{usage: "timestampadd(unit, n, timestamp)", summary: "The timestamp so many units later, from YEAR to MICROSECOND.",
			resolve: checked(func(r *Request) logical.Expr { return r.withUnit(r.typeOf(2)) }, aString, aBigint, aTimestamp), kernel: ints(addUnits)},
		{usage: "timestampdiff(unit, start, end)", summary: "The whole units from start to end.",
			resolve: checked(func(r *Request) logical.Expr { return r.withUnit(types.Int64) }, aString, anInstant, anInstant), kernel: ints(countUnits), traits: logical.Safe},
	}
}

// parseUnit returns the length of a unit, in only one of months, days and microseconds. It is zero for an unknown one.
func parseUnit(name string) (calendar, error) {
	switch strings.ToLower(name) {
	case "year", "yyyy", "yy":
		return calendar{months: 12}, nil
	case "quarter":
		return calendar{months: 3}, nil
	case "month", "mon", "mm":
		return calendar{months: 1}, nil
	case "week":
		return calendar{days: 7}, nil
	case "day", "dd":
		return calendar{days: 1}, nil
	case "hour":
		return calendar{micros: datetime.Hour}, nil
	case "minute":
		return calendar{micros: datetime.Minute}, nil
	case "second":
		return calendar{micros: datetime.Second}, nil
	case "millisecond":
		return calendar{micros: datetime.Millisecond}, nil
	case "microsecond":
		return calendar{micros: 1}, nil
	}
	return calendar{}, errNull
}

func (r *Request) withUnit(result types.Type) logical.Expr {
	if unit := r.constant(0).Str; strings.EqualFold(unit, "dayofyear") {
		r.args[0] = stringLiteral("day")
	} else if _, err := parseUnit(unit); err != nil {
		return r.fail("INVALID_PARAMETER_VALUE.DATETIME_UNIT", "%s is not a unit such as YEAR, MONTH, DAY or SECOND", excerpt(r.args[0]))
	}
	return r.call(result)
}

func startOf(unit calendar, days int64) int64 {
	if unit.months == 0 {
		return days - datetime.Weekday(days)%unit.days
	}
	year, month, _ := datetime.Civil(days)
	return datetime.Days(year, month-(month-1)%unit.months, 1)
}

func truncateDate(r *row) (int64, error) {
	unit, _ := r.unit.get(r.str(1), parseUnit)
	if unit.months == 0 && unit.days < 7 {
		return 0, errNull
	}
	return wrap(startOf(unit, r.int(0)), 32), nil
}

func truncateTimestamp(r *row) (int64, error) {
	unit, err := r.unit.get(r.str(0), parseUnit)
	if err != nil {
		return 0, err
	}
	local := r.local(1)
	if unit.micros != 0 {
		return datetime.FromLocalNear(local-datetime.FloorMod(local, unit.micros), r.int(1), r.zone), nil
	}
	return datetime.FromLocal(startOf(unit, datetime.FloorDiv(local, datetime.Day))*datetime.Day, r.zone), nil
}

func addUnits(r *row) (int64, error) {
	unit, _ := r.unit.get(r.str(0), parseUnit)
	n := r.int(1)
	micros := decimal.Mul64(n, unit.micros)
	if !micros.IsInt64() || unit.micros == 0 && n != wrap(n, 32) {
		return 0, r.overflow("DATETIME_OVERFLOW")
	}
	return r.moveTimestamp(r.int(2), calendar{n * unit.months, n * unit.days, int64(micros.Lo)}, r.zoneOf(r.Type))
}

func countUnits(r *row) (int64, error) {
	unit, _ := r.unit.get(r.str(0), parseUnit)
	start, end := r.local(1), r.local(2)
	if unit.months == 0 {
		return (end - start) / (unit.days*datetime.Day + unit.micros), nil
	}
	startMonth, startRest := splitMonths(start)
	endMonth, endRest := splitMonths(end)
	months := endMonth - startMonth
	if months > 0 && endRest < startRest {
		months--
	} else if months < 0 && endRest > startRest {
		months++
	}
	return months / unit.months, nil
}

// splitMonths returns the months since year 0 of a local time, and the microseconds since that month began.
func splitMonths(local int64) (months, rest int64) {
	days, clock := datetime.Split(local)
	year, month, day := datetime.Civil(days)
	return 12*year + month - 1, (day-1)*datetime.Day + clock
}

func monthsBetween(r *row) (float64, error) {
	var months, days, seconds int64
	bothLast := true
	for i, sign := range []int64{1, -1} {
		date := datetime.FloorDiv(r.local(i), datetime.Day)
		year, month, day := datetime.Civil(date)
		months, days = months+sign*(12*year+month), days+sign*day
		seconds += sign * ((r.int(i) - datetime.FromLocal(date*datetime.Day, r.zone)) / datetime.Second)
		bothLast = bothLast && day == datetime.MonthLength(year, month)
	}
	if days == 0 || bothLast {
		return float64(months), nil
	}
	const secondsPerDay = datetime.Day / datetime.Second
	between := float64(months) + float64(days*secondsPerDay+seconds)/(31*secondsPerDay)
	if r.int(2) != 0 {
		between = math.Floor(float64(between*1e8)+0.5) / 1e8
	}
	return between, nil
}

func nextDay(r *row) (int64, error) {
	given := r.str(1)
	for day := range time.Weekday(7) {
		if name := day.String(); (len(given) == 2 || len(given) == 3 || len(given) == len(name)) && strings.EqualFold(given, name[:len(given)]) {
			return wrap(r.int(0)+1+datetime.FloorMod(int64(day)-datetime.Weekday(r.int(0)+2), 7), 32), nil
		}
	}
	return 0, r.invalid("ILLEGAL_DAY_OF_WEEK", "%s is not a day of the week", r.shown(1))
}
