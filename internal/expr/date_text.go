package expr

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

const defaultDatePattern = "yyyy-MM-dd HH:mm:ss"

func dateTextFunctions() []Scalar {
	reads := func(name, aliases string, to types.Type, t logical.Traits) Scalar {
		summary := "A " + to.String() + " read by a pattern, or cast."
		var fails func(*logical.Call) bool
		if t == logical.Trying {
			fails = func(*logical.Call) bool { return true } // for a bad pattern
			summary = name[len("try_"):] + ", or NULL for a malformed value."
		}
		return Scalar{usage: name + "(s[, pattern])", aliases: aliases, summary: summary, traits: t, fails: fails, kernel: ints(parseDatetime),
			resolve: checked(func(r *Request) logical.Expr { return r.resolveRead(to) }, anything, aString.maybe())}
	}
	return []Scalar{
		{usage: "date_format(timestamp, pattern)", summary: "A date or timestamp written by a pattern.",
			resolve: returns(types.String, anInstant, aString), kernel: texts(formatDatetime)},
		{usage: "from_unixtime(seconds[, pattern])", summary: "Seconds since 1970 written by a pattern.",
			resolve: checked(func(r *Request) logical.Expr {
				return r.apply("date_format", r.apply("timestamp_seconds", r.args[0]), r.args[1])
			}, aBigint, aString.or(stringLiteral(defaultDatePattern)))},
		reads("to_date", "", types.Date, logical.MayBeNull),
		reads("try_to_date", "", types.Date, logical.Trying),
		reads("to_timestamp", "to_timestamp_ltz", types.Timestamp, logical.MayBeNull),
		reads("try_to_timestamp", "", types.Timestamp, logical.Trying),
		reads("to_timestamp_ntz", "", types.TimestampNTZ, logical.MayBeNull),
		{usage: "unix_timestamp([a[, pattern]])", aliases: "to_unix_timestamp", summary: "The seconds since 1970 of now, a date, a timestamp, or a string read by a pattern.",
			resolve: checked(resolveUnixTimestamp, anything.maybe(), aString.maybe()), kernel: mapInts(func(micros int64) int64 { return micros / datetime.Second }), traits: logical.Safe},
	}
}

func (r *Request) resolveRead(to types.Type) logical.Expr {
	if to.Kind == types.KindTimestamp {
		to = r.timestampType()
	}
	cast, from := logical.Cast, r.typeOf(0)
	if r.function.Is(logical.Trying) {
		cast = logical.TryCast
	}
	if len(r.args) == 1 && from.IsNumeric() && to.Kind != types.KindTimestamp {
		r.pass(0, aString)
	}
	if len(r.args) == 1 || coerce.IsDatetime(from) {
		return r.checkedCast(cast, r.args[0], to)
	}
	r.pass(0, aString)
	return r.call(to)
}

func resolveUnixTimestamp(r *Request) logical.Expr {
	switch {
	case len(r.args) == 0:
		r.args = append(r.args, r.apply("now"))
	case r.typeOf(0).Kind == types.KindTimestampNTZ:
		return r.callOf(r.function, types.Int64, r.args[0])
	case len(r.args) == 1:
		r.args = append(r.args, stringLiteral(defaultDatePattern))
	}
	return r.callOf(r.function, types.Int64, r.apply("to_timestamp_ltz", r.args...))
}

// datePattern reads an argument as a pattern. A bad one is an error even for the try_ functions.
func (r *row) datePattern(i int) (*spell.Pattern, error) {
	pattern, err := r.pattern.get(r.str(i), spell.CompilePattern)
	if err != nil {
		return nil, classError(r.Pos, "INVALID_DATETIME_PATTERN", "%v", err)
	}
	return pattern, nil
}

func formatDatetime(r *row) ([]byte, error) {
	if r.Mode.TimeParser == conf.Legacy {
		return formatLegacyDatetime(r)
	}
	pattern, err := r.datePattern(1)
	if err != nil {
		return nil, err
	}
	return pattern.Append(r.room, r.int(0), r.zone), nil
}

func parseDatetime(r *row) (int64, error) {
	if r.Mode.TimeParser == conf.Legacy && r.Type.Kind != types.KindTimestampNTZ {
		return parseLegacyDatetime(r)
	}
	pattern, err := r.datePattern(1)
	if err != nil {
		return 0, err
	}
	if pattern.Has(spell.WriteOnlyLetters) {
		return 0, classError(r.Pos, "INVALID_DATETIME_PATTERN", "E, F, Q and q can be written but not read, and the pattern is %q", r.str(1))
	}
	local, written, ok := pattern.ParseLocal(r.str(0))
	if !ok {
		return 0, r.unparsed()
	}
	switch {
	case r.Type.Kind == types.KindTimestampNTZ:
		return local, nil
	case r.Type.Kind == types.KindDate && written != nil:
		return datetime.FloorDiv(datetime.ToLocal(datetime.FromLocal(local, written), r.zone), datetime.Day), nil
	case r.Type.Kind == types.KindDate:
		return datetime.FloorDiv(local, datetime.Day), nil
	case written != nil:
		return datetime.FromLocal(local, written), nil
	}
	return datetime.FromLocal(local, r.zone), nil
}
