package dates

import (
	"time"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// ClockFunctions lists the functions of the present time, of zones and of the time since 1970.
func ClockFunctions() []expr.Scalar {
	now := func(usage, aliases, summary string, t types.Type) expr.Scalar {
		return expr.Scalar{Usage: usage, Aliases: aliases, Summary: summary, Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.Now(t) })}
	}
	whole := param.Strictly(&types.Int64, types.KindInt8, types.KindInt16, types.KindInt32)
	number := param.Strictly(&types.Float64, param.Number.Kinds...)
	counts := func(unit, plural string, size int64, count *param.Param) []expr.Scalar {
		return []expr.Scalar{
			{Usage: "unix_" + unit + "(timestamp)", Summary: "The " + plural + " since 1970.", Resolve: expr.Returns(types.Int64, param.Strictly(&types.Timestamp)), Traits: logical.Safe,
				Kernel: expr.MapInts(func(micros int64) int64 { return datetime.FloorDiv(micros, size) })},
			{Usage: "timestamp_" + unit + "(n)", Summary: "The timestamp so many " + plural + " after 1970.", Resolve: expr.Returns(types.Timestamp, count),
				Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return sinceEpoch(r, size) }),
				Nulls:  logical.NullWhen(func(call logical.Inference) bool { return call.Args[0].DataType().IsFloating() })},
		}
	}
	list := []expr.Scalar{
		now("current_timestamp()", "now", "When the statement started.", types.Timestamp),
		now("localtimestamp()", "", "When the statement started, without a zone.", types.TimestampNTZ),
		now("current_date()", "curdate", "The date on which the statement started.", types.Date),
		{Usage: "current_timezone()", Summary: "The session's time zone.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return expr.StringLiteral(spell.ZoneName(r.Settings.Zone)) })},
		{Usage: "from_utc_timestamp(timestamp, zone)", Summary: "The timestamp moved from UTC's clocks to a zone's.", Resolve: expr.Returns(types.Timestamp, param.Instant, param.String),
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				zone, err := namedZone(r, 1)
				return datetime.ToLocal(r.Int(0), zone), err
			})},
		{Usage: "to_utc_timestamp(timestamp, zone)", Summary: "The timestamp moved from a zone's clocks to UTC's.", Resolve: expr.Returns(types.Timestamp, param.Instant, param.String),
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				zone, err := namedZone(r, 1)
				return datetime.FromLocal(r.Int(0), zone), err
			})},
		{Usage: "convert_timezone([from, ]to, timestamp_ntz)", Summary: "What one zone's clocks show when another's show a time. from is the session's zone.",
			Resolve: func(r *expr.Request) logical.Expr {
				if len(r.Args) == 2 {
					return r.Apply(r.Function.Name, r.Apply("current_timezone"), r.Args[0], r.Args[1])
				}
				return expr.Returns(types.TimestampNTZ, param.String, param.String, param.CastTo(&types.TimestampNTZ))(r)
			}, Kernel: expr.Ints(convertZone)},
		{Usage: "unix_date(date)", Summary: "The days since 1970.", Resolve: expr.Returns(types.Int32, param.Strictly(&types.Date)), Kernel: expr.Always(expr.Relabel), Traits: logical.Safe},
		{Usage: "date_from_unix_date(days)", Summary: "The date so many days after 1970.", Resolve: expr.Returns(types.Date, param.Int), Kernel: expr.Always(expr.Relabel), Traits: logical.Safe},
	}
	list = append(list, counts("seconds", "seconds", datetime.Second, number)...)
	list = append(list, counts("millis", "milliseconds", datetime.Millisecond, whole)...)
	return append(list, counts("micros", "microseconds", 1, whole)...)
}

// namedZone reads an argument as a zone. With an error it returns UTC.
func namedZone(r *expr.Row, i int) (*time.Location, error) {
	zone, ok := spell.ParseZone(r.Str(i))
	if !ok {
		return time.UTC, r.Fail(diag.InvalidTimezone.With(r.Shown(i).Bare()), "%s is not a region such as Europe/Paris or an offset such as +01:00", r.Shown(i))
	}
	return zone, nil
}

func convertZone(r *expr.Row) (int64, error) {
	from, err := namedZone(r, 0)
	if err != nil {
		return 0, err
	}
	to, err := namedZone(r, 1)
	return datetime.ToLocal(datetime.FromLocal(r.Int(2), from), to), err
}

func sinceEpoch(r *expr.Row, unit int64) (int64, error) {
	if r.Vectors[0].Type.IsFloating() {
		if !expr.IsFinite(r.Float(0)) {
			return 0, expr.ErrNull
		}
		return expr.Saturate(r.Float(0)*float64(unit), 64), nil
	}
	if scale := r.Vectors[0].Type.Scale; scale > 6 {
		kept, _ := decimal.Down.Rescale(r.Decimal(0), scale, 6)
		if whole, _ := decimal.Rescale(kept, 6, scale); whole != r.Decimal(0) {
			return 0, diag.At(r.Pos, "%s has a fraction of a microsecond; round it to 6 digits", r.Shown(0))
		}
	}
	micros, ok := r.ExactNumber(0).Times(decimal.Number{Unscaled: types.Widen(unit)}, 0)
	if !ok || !micros.IsInt64() {
		return 0, r.Overflow(diag.ArithmeticOverflow.With("overflow", ""))
	}
	return int64(micros.Lo), nil
}

// MakingFunctions lists the functions that make a value of its fields.
func MakingFunctions() []expr.Scalar {
	seconds := types.Decimal(18, 6)
	someSeconds, zero := param.AlwaysCastTo(&seconds), param.Int.Or(expr.IntLiteral(0))
	noSeconds := someSeconds.Or(logical.Int(seconds, 0))
	const spans = "([years[, months[, weeks[, days[, hours[, minutes[, seconds]]]]]]])"
	anySpan := expr.Returns(types.Calendar, zero, zero, zero, zero, zero, zero, noSeconds)
	someSpan := expr.Returns(types.Calendar, param.Int, zero, zero, zero, zero, zero, noSeconds)
	return append([]expr.Scalar{
		{Usage: "make_date(year, month, day)", Summary: "A date.", Resolve: expr.Returns(types.Date, param.Int, param.Int, param.Int), Kernel: expr.Ints(makeDate), Traits: logical.NullIfLax},
		{Usage: "make_ym_interval([years[, months]])", Summary: "A year-month interval.", Resolve: expr.Returns(types.Interval(types.Year, types.Month), zero, zero),
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) { return r.Exactly(types.Widen(12*r.Int(0) + r.Int(1))) })},
		{Usage: "make_dt_interval([days[, hours[, minutes[, seconds]]]])", Summary: "A day-time interval.",
			Resolve: expr.Returns(types.Interval(types.Day, types.Second), zero, zero, zero, noSeconds),
			Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
				return r.Exactly(decimal.Mul64(r.Int(0), datetime.Day).Add(clock(r, 1)))
			})},
		{Usage: "make_interval" + spans, Summary: "An interval of months, days and time.", Resolve: anySpan, Kernel: expr.Values(makeInterval), Traits: logical.NullIfLax},
		{Usage: "try_make_interval(years[, months[, weeks[, days[, hours[, minutes[, seconds]]]]]])", Summary: "make_interval, or NULL on overflow.", Resolve: someSpan, Kernel: expr.Values(makeInterval), Traits: logical.Trying},
	}, timestampMakers()...)
}

func fieldOutOfRange(r *expr.Row) error {
	if !r.ANSI {
		return expr.ErrNull
	}
	return r.Fail(diag.DatetimeFieldOutOfBounds.With(r.ShownCall()), "a field of %s is out of range", r.ShownCall())
}

func makeDate(r *expr.Row) (int64, error) {
	days, ok := datetime.Date(r.Int(0), r.Int(1), r.Int(2))
	const lastYear = 999999999 // Java's
	if days != expr.Wrap(days, 32) && max(r.Int(0), -r.Int(0)) <= lastYear && r.Int(1) == min(max(r.Int(1), 1), 12) {
		return 0, r.Invalid(diag.ArithmeticOverflow.With("integer overflow", ""), "%s overflows a date", r.ShownCall())
	} else if !ok {
		return 0, fieldOutOfRange(r)
	}
	return days, nil
}

// clock adds up three arguments: hours, minutes, and seconds with six digits after the point.
func clock(r *expr.Row, first int) types.Int128 {
	return decimal.Mul64(r.Int(first), datetime.Hour).Add(types.Widen(r.Int(first+1) * datetime.Minute)).Add(r.Decimal(first + 2))
}

func makeInterval(r *expr.Row) (types.Value, error) {
	c, micros := expr.Calendar{Months: 12*r.Int(0) + r.Int(1), Days: 7*r.Int(2) + r.Int(3)}, clock(r, 4)
	if c.Micros = int64(micros.Lo); !micros.IsInt64() {
		return types.NullValue, r.Invalid(diag.ArithmeticOverflow.With("overflow", ""), "%s overflows an interval", r.ShownCall())
	}
	return r.CalendarValue(c)
}
