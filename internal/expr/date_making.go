package expr

import (
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

func clockFunctions() []Scalar {
	now := func(usage, aliases, summary string, t types.Type) Scalar {
		return Scalar{usage: usage, aliases: aliases, summary: summary, resolve: checked(func(r *Request) logical.Expr { return r.now(t) })}
	}
	counts := func(unit, plural string, size int64) []Scalar {
		return []Scalar{
			{usage: "unix_" + unit + "(timestamp)", summary: "The " + plural + " since 1970.", resolve: returns(types.Int64, anInstant), traits: logical.Safe,
				kernel: mapInts(func(micros int64) int64 { return datetime.FloorDiv(micros, size) })},
			{usage: "timestamp_" + unit + "(n)", summary: "The timestamp so many " + plural + " after 1970.", resolve: returns(types.Timestamp, aNumber),
				kernel: ints(func(r *row) (int64, error) { return r.sinceEpoch(size) }), traits: logical.MayBeNull},
		}
	}
	list := []Scalar{
		now("current_timestamp()", "now", "When the statement started.", types.Timestamp),
		now("localtimestamp()", "", "When the statement started, without a zone.", types.TimestampNTZ),
		now("current_date()", "curdate", "The date on which the statement started.", types.Date),
		{usage: "current_timezone()", summary: "The session's time zone.",
			resolve: checked(func(r *Request) logical.Expr { return stringLiteral(spell.ZoneName(r.settings.Zone)) })},
		{usage: "from_utc_timestamp(timestamp, zone)", summary: "The timestamp moved from UTC's clocks to a zone's.", resolve: returns(types.Timestamp, anInstant, aString),
			kernel: ints(func(r *row) (int64, error) {
				zone, err := r.namedZone(1)
				return datetime.ToLocal(r.int(0), zone), err
			})},
		{usage: "to_utc_timestamp(timestamp, zone)", summary: "The timestamp moved from a zone's clocks to UTC's.", resolve: returns(types.Timestamp, anInstant, aString),
			kernel: ints(func(r *row) (int64, error) {
				zone, err := r.namedZone(1)
				return datetime.FromLocal(r.int(0), zone), err
			})},
		{usage: "convert_timezone([from, ]to, timestamp_ntz)", summary: "What one zone's clocks show when another's show a time. from is the session's zone.",
			resolve: func(r *Request) logical.Expr {
				if len(r.args) == 2 {
					return r.apply(r.function.Name, r.apply("current_timezone"), r.args[0], r.args[1])
				}
				return returns(types.TimestampNTZ, aString, aString, castTo(&types.TimestampNTZ))(r)
			}, kernel: ints(convertZone)},
		{usage: "unix_date(date)", summary: "The days since 1970.", resolve: returns(types.Int32, aDate), kernel: always(relabel), traits: logical.Safe},
		{usage: "date_from_unix_date(days)", summary: "The date so many days after 1970.", resolve: returns(types.Date, anInt), kernel: always(relabel), traits: logical.Safe},
	}
	list = append(list, counts("seconds", "seconds", datetime.Second)...)
	list = append(list, counts("millis", "milliseconds", datetime.Millisecond)...)
	return append(list, counts("micros", "microseconds", 1)...)
}

func (r *Request) now(t types.Type) logical.Expr {
	now := r.settings.Now
	if now.IsZero() {
		now = time.Now()
	}
	switch local := datetime.ToLocal(now.UnixMicro(), r.settings.Zone); t.Kind {
	case types.KindDate:
		return logical.Int(t, datetime.FloorDiv(local, datetime.Day))
	case types.KindTimestampNTZ:
		return logical.Int(t, local)
	}
	return logical.Int(t, now.UnixMicro())
}

// namedZone reads an argument as a zone. With an error it returns UTC.
func (r *row) namedZone(i int) (*time.Location, error) {
	zone, ok := spell.ParseZone(r.str(i))
	if !ok {
		return time.UTC, r.fail("INVALID_TIMEZONE", "%s is not a region such as Europe/Paris or an offset such as +01:00", r.shown(i))
	}
	return zone, nil
}

func convertZone(r *row) (int64, error) {
	from, err := r.namedZone(0)
	if err != nil {
		return 0, err
	}
	to, err := r.namedZone(1)
	return datetime.ToLocal(datetime.FromLocal(r.int(2), from), to), err
}

func (r *row) sinceEpoch(unit int64) (int64, error) {
	if r.args[0].Type.IsFloating() {
		if !isFinite(r.float(0)) {
			return 0, errNull
		}
		return saturate(r.float(0)*float64(unit), 64), nil
	}
	micros, ok := r.exactNumber(0).Times(decimal.Number{Unscaled: types.Widen(unit)}, 0)
	if !ok || !micros.IsInt64() {
		return 0, r.overflow("ARITHMETIC_OVERFLOW")
	}
	return int64(micros.Lo), nil
}

func makingFunctions() []Scalar {
	seconds := types.Decimal(18, 6)
	someSeconds, zero := &param{kinds: []types.Kind{}, castTo: &seconds}, anInt.or(intLiteral(0))
	noSeconds := someSeconds.or(logical.Int(seconds, 0))
	const fields = "(year, month, day, hour, minute, second"
	zoned := checked(func(r *Request) logical.Expr { return r.call(r.timestampType()) }, anInt, anInt, anInt, anInt, anInt, someSeconds, aString.maybe())
	zoneless := returns(types.TimestampNTZ, anInt, anInt, anInt, anInt, anInt, someSeconds)
	const spans = "([years[, months[, weeks[, days[, hours[, minutes[, seconds]]]]]]])"
	anySpan := returns(types.Calendar, zero, zero, zero, zero, zero, zero, noSeconds)
	return []Scalar{
		{usage: "make_date(year, month, day)", summary: "A date.", resolve: returns(types.Date, anInt, anInt, anInt), kernel: ints(makeDate), traits: logical.NullIfLax},
		{usage: "make_timestamp" + fields + "[, zone])", aliases: "make_timestamp_ltz", summary: "A timestamp.", resolve: zoned, kernel: ints(makeTimestamp), traits: logical.NullIfLax},
		{usage: "try_make_timestamp" + fields + "[, zone])", aliases: "try_make_timestamp_ltz", summary: "make_timestamp, or NULL for a field out of range.",
			resolve: zoned, kernel: lax(ints(makeTimestamp)), traits: logical.MayBeNull},
		{usage: "make_timestamp_ntz" + fields + ")", summary: "A timestamp without a zone.", resolve: zoneless, kernel: ints(makeTimestamp), traits: logical.NullIfLax},
		{usage: "try_make_timestamp_ntz" + fields + ")", summary: "make_timestamp_ntz, or NULL for a field out of range.", resolve: zoneless, kernel: ints(makeTimestamp), traits: logical.Trying},
		{usage: "make_ym_interval([years[, months]])", summary: "A year-month interval.", resolve: returns(types.Interval(types.Year, types.Month), zero, zero),
			kernel: ints(func(r *row) (int64, error) { return r.exactly(types.Widen(12*r.int(0) + r.int(1))) })},
		{usage: "make_dt_interval([days[, hours[, minutes[, seconds]]]])", summary: "A day-time interval.",
			resolve: returns(types.Interval(types.Day, types.Second), zero, zero, zero, noSeconds),
			kernel:  ints(func(r *row) (int64, error) { return r.exactly(decimal.Mul64(r.int(0), datetime.Day).Add(r.clock(1))) })},
		{usage: "make_interval" + spans, summary: "An interval of months, days and time.", resolve: anySpan, kernel: values(makeInterval), traits: logical.NullIfLax},
		{usage: "try_make_interval" + spans, summary: "make_interval, or NULL on overflow.", resolve: anySpan, kernel: values(makeInterval), traits: logical.Trying},
	}
}

// timestampType returns the result of a function that makes a TIMESTAMP. Its alias with _ltz always has a zone.
func (r *Request) timestampType() types.Type {
	if strings.HasSuffix(r.written, "_ltz") {
		return types.Timestamp
	}
	return types.TimestampOf(r.settings.ZonelessTimestamps)
}

func (r *row) fieldOutOfRange() error {
	if !r.ansi {
		return errNull
	}
	return r.fail("DATETIME_FIELD_OUT_OF_BOUNDS", "a field of %s is out of range", r.shownCall())
}

func makeDate(r *row) (int64, error) {
	days, ok := datetime.Date(r.int(0), r.int(1), r.int(2))
	if !ok {
		return 0, r.fieldOutOfRange()
	}
	return days, nil
}

// clock adds up three arguments: hours, minutes, and seconds with six digits after the point.
func (r *row) clock(first int) types.Int128 {
	return decimal.Mul64(r.int(first), datetime.Hour).Add(types.Widen(r.int(first+1) * datetime.Minute)).Add(r.decimal(first + 2))
}

func makeTimestamp(r *row) (int64, error) {
	days, err := makeDate(r)
	if err != nil {
		return 0, err
	}
	if micros := r.int(5); micros > datetime.Minute && micros < datetime.Minute+datetime.Second {
		return 0, r.invalid("INVALID_FRACTION_OF_SECOND", "a leap second has no fraction, but it is %s", r.shown(5))
	}
	local, fits := datetime.Join(days, int64(r.clock(3).Lo))
	if !fits || uint64(r.int(3)) > 23 || uint64(r.int(4)) > 59 || uint64(r.int(5)) > datetime.Minute {
		return 0, r.fieldOutOfRange()
	}
	zone := r.zoneOf(r.Type)
	if len(r.args) == 7 {
		if zone, err = r.namedZone(6); r.Type.Kind == types.KindTimestampNTZ {
			return local, err
		}
	}
	return datetime.FromLocal(local, zone), err
}

func makeInterval(r *row) (types.Value, error) {
	c, micros := calendar{months: 12*r.int(0) + r.int(1), days: 7*r.int(2) + r.int(3)}, r.clock(4)
	if c.micros = int64(micros.Lo); !micros.IsInt64() {
		return types.NullValue, r.invalid("ARITHMETIC_OVERFLOW", "%s overflows an interval", r.shownCall())
	}
	return r.calendarValue(c)
}
