package dates

import (
	"math"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ArithmeticFunctions lists the functions that move, truncate and subtract dates and timestamps.
func ArithmeticFunctions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "date_add(date, days)", Aliases: "dateadd", Summary: "The date so many days later.", Resolve: movesByDays("+")},
		{Usage: "date_sub(date, days)", Summary: "The date so many days earlier.", Resolve: movesByDays("-")},
		{Usage: "datediff(end, start)", Aliases: "date_diff", Summary: "The days from start to end.", Resolve: expr.Returns(types.Int32, param.Date, param.Date), Traits: logical.Safe,
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return expr.Wrap(r.Int(0)-r.Int(1), 32), nil })},
		{Usage: "add_months(date, months)", Summary: "The date so many months later, or the last of a month that is too short.",
			Resolve: expr.Returns(types.Date, param.Date, param.Int), Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return MoveDate(r, r.Int(0), expr.Calendar{Months: r.Int(1)}) })},
		{Usage: "months_between(end, start[, round])", Summary: "The months from start to end, with 31 days to a part of a month, to 8 digits unless round is false.",
			Resolve: expr.Returns(types.Float64, param.Instant, param.Instant, param.Bool.Or(logical.Bool(true))), Kernel: expr.Floats(monthsBetween), Traits: logical.Safe},
		{Usage: "last_day(date)", Summary: "The last day of the month.", Resolve: expr.Returns(types.Date, param.Date), Traits: logical.Safe,
			Kernel: expr.MapInts(func(days int64) int64 {
				year, month, day := datetime.Civil(days)
				return expr.Wrap(days-day+datetime.MonthLength(year, month), 32)
			})},
		{Usage: "next_day(date, weekday)", Summary: "The first later date on a day such as 'MO', 'Mon' or 'Monday'.",
			Resolve: expr.Returns(types.Date, param.Date, param.String), Kernel: expr.Ints(nextDay), Traits: logical.MayBeNull},
		{Usage: "trunc(date, unit)", Summary: "The first day of the YEAR, QUARTER, MONTH or WEEK. Another unit gives NULL.",
			Resolve: expr.Returns(types.Date, param.Date, param.String),
			Kernel:  expr.WithState(func(u *units) expr.Builder { return expr.Ints(u.truncateDate) }), Traits: logical.MayBeNull | logical.Safe},
		{Usage: "date_trunc(unit, timestamp)", Summary: "The start of a unit from YEAR to MICROSECOND. Another unit gives NULL.",
			Resolve: expr.Returns(types.Timestamp, param.String, param.Instant),
			Kernel:  expr.WithState(func(u *units) expr.Builder { return expr.Ints(u.truncateTimestamp) }), Traits: logical.MayBeNull | logical.Safe},
		{Usage: "timestampadd(unit, n, timestamp)", Summary: "The timestamp so many units later, from YEAR to MICROSECOND.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return withUnit(r, r.TypeOf(2)) }, param.String, param.Bigint, param.Timestamp),
			Kernel:  expr.WithState(func(u *units) expr.Builder { return expr.Ints(u.addUnits) })},
		{Usage: "timestampdiff(unit, start, end)", Summary: "The whole units from start to end.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return withUnit(r, types.Int64) }, param.String, param.Instant, param.Instant),
			Kernel:  expr.WithState(func(u *units) expr.Builder { return expr.Ints(u.countUnits) }), Traits: logical.Safe},
	}
}

// units keeps the units that a call has read.
type units struct{ expr.ParseCache[expr.Calendar] }

// parseUnit returns the length of a unit, in only one of months, days and microseconds. It is zero for an unknown one.
func parseUnit(name string) (expr.Calendar, error) {
	switch strings.ToLower(name) {
	case "year", "yyyy", "yy":
		return expr.Calendar{Months: 12}, nil
	case "quarter":
		return expr.Calendar{Months: 3}, nil
	case "month", "mon", "mm":
		return expr.Calendar{Months: 1}, nil
	case "week":
		return expr.Calendar{Days: 7}, nil
	case "day", "dd":
		return expr.Calendar{Days: 1}, nil
	case "hour":
		return expr.Calendar{Micros: datetime.Hour}, nil
	case "minute":
		return expr.Calendar{Micros: datetime.Minute}, nil
	case "second":
		return expr.Calendar{Micros: datetime.Second}, nil
	case "millisecond":
		return expr.Calendar{Micros: datetime.Millisecond}, nil
	case "microsecond":
		return expr.Calendar{Micros: 1}, nil
	}
	return expr.Calendar{}, expr.ErrNull
}

// withUnit takes only the full names of units. A DAYOFYEAR can be added, but not counted.
func withUnit(r *expr.Request, result types.Type) logical.Expr {
	switch strings.ToLower(r.Constant(0).Str) {
	case "year", "quarter", "month", "week", "day", "hour", "minute", "second", "millisecond", "microsecond":
		return r.Call(result)
	case "dayofyear":
		if coerce.IsTimestamp(result) {
			r.Args[0] = expr.StringLiteral("day")
			return r.Call(result)
		}
	}
	return r.Fail(diag.InvalidDatetimeUnit.With("unit", r.Written, expr.Excerpt(r.Args[0])), "%s is not a unit such as YEAR, MONTH, DAY or SECOND", expr.Excerpt(r.Args[0]))
}

func startOf(unit expr.Calendar, days int64) int64 {
	if unit.Months == 0 {
		return days - datetime.Weekday(days)%unit.Days
	}
	year, month, _ := datetime.Civil(days)
	return datetime.Days(year, month-(month-1)%unit.Months, 1)
}

func (u *units) truncateDate(r *expr.Row) (int64, error) {
	unit, _ := u.Get(r.Str(1), parseUnit)
	if unit.Months == 0 && unit.Days < 7 {
		return 0, expr.ErrNull
	}
	return expr.Wrap(startOf(unit, r.Int(0)), 32), nil
}

func (u *units) truncateTimestamp(r *expr.Row) (int64, error) {
	unit, err := u.Get(r.Str(0), parseUnit)
	if err != nil {
		return 0, err
	}
	local := r.Local(1)
	if unit.Micros != 0 {
		return datetime.FromLocalNear(local-datetime.FloorMod(local, unit.Micros), r.Int(1), r.Zone), nil
	}
	return datetime.FromLocal(startOf(unit, datetime.FloorDiv(local, datetime.Day))*datetime.Day, r.Zone), nil
}

func (u *units) addUnits(r *expr.Row) (int64, error) {
	unit, _ := u.Get(r.Str(0), parseUnit)
	n := r.Int(1)
	micros := decimal.Mul64(n, unit.Micros)
	if !micros.IsInt64() || unit.Micros == 0 && n != expr.Wrap(n, 32) {
		return 0, r.Overflow(diag.DatetimeOverflow.With(r.ShownCall()))
	}
	return MoveTimestamp(r, r.Int(2), expr.Calendar{Months: n * unit.Months, Days: n * unit.Days, Micros: int64(micros.Lo)}, r.ZoneOf(r.Type))
}

func (u *units) countUnits(r *expr.Row) (int64, error) {
	unit, _ := u.Get(r.Str(0), parseUnit)
	start, end := r.Local(1), r.Local(2)
	if unit.Months == 0 {
		return (end - start) / (unit.Days*datetime.Day + unit.Micros), nil
	}
	startMonth, startRest := splitMonths(start)
	endMonth, endRest := splitMonths(end)
	months := endMonth - startMonth
	if months > 0 && endRest < startRest {
		months--
	} else if months < 0 && endRest > startRest {
		months++
	}
	return months / unit.Months, nil
}

// splitMonths returns the months since year 0 of a local time, and the microseconds since that month began.
func splitMonths(local int64) (months, rest int64) {
	days, clock := datetime.Split(local)
	year, month, day := datetime.Civil(days)
	return 12*year + month - 1, (day-1)*datetime.Day + clock
}

func monthsBetween(r *expr.Row) (float64, error) {
	var months, days, seconds int64
	bothLast := true
	for i, sign := range []int64{1, -1} {
		date := datetime.FloorDiv(r.Local(i), datetime.Day)
		year, month, day := datetime.Civil(date)
		months, days = months+sign*(12*year+month), days+sign*day
		seconds += sign * ((r.Int(i) - datetime.FromLocal(date*datetime.Day, r.Zone)) / datetime.Second)
		bothLast = bothLast && day == datetime.MonthLength(year, month)
	}
	if days == 0 || bothLast {
		return float64(months), nil
	}
	const secondsPerDay = datetime.Day / datetime.Second
	between := float64(months) + float64(days*secondsPerDay+seconds)/(31*secondsPerDay)
	if r.Int(2) != 0 {
		between = math.Floor(float64(between*1e8)+0.5) / 1e8
	}
	return between, nil
}

func nextDay(r *expr.Row) (int64, error) {
	given := r.Str(1)
	for day := range time.Weekday(7) {
		if name := day.String(); (len(given) == 2 || len(given) == 3 || len(given) == len(name)) && strings.EqualFold(given, name[:len(given)]) {
			return expr.Wrap(r.Int(0)+1+datetime.FloorMod(int64(day)-datetime.Weekday(r.Int(0)+2), 7), 32), nil
		}
	}
	return 0, r.Invalid(diag.IllegalDayOfWeek.With(r.Shown(1).Bare()), "%s is not a day of the week", r.Shown(1))
}

// movesByDays resolves date_add or date_sub. Without ANSI mode Spark takes only a constant string for the days, and reads it at once.
func movesByDays(operator string) expr.Resolver {
	return expr.Checked(func(r *expr.Request) logical.Expr {
		if r.TypeOf(1).Kind == types.KindString && !r.Settings.ANSI {
			if !expr.Foldable(r.Args[1]) {
				return r.WrongType(1, param.DayCount.String())
			}
			text := r.Constant(1)
			days, ok := spell.ParseInt(text.Str)
			if !text.Null && (!ok || days != expr.Wrap(days, 32)) {
				return r.Mismatch(diag.SecondArgumentNotInteger.With(r.Function.Name), "the days must be an integer, but they are %s", expr.Excerpt(r.Args[1]))
			}
			r.Args[1] = logical.Int(types.Int32, days) // Spark reads a NULL as 0
		}
		r.Pass(1, param.DayCount)
		return r.Apply(operator, r.Args...)
	}, param.Date, param.Any)
}
