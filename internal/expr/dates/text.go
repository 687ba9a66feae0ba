package dates

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

const defaultDatePattern = "yyyy-MM-dd HH:mm:ss"

// TextFunctions lists the functions that read or write by a pattern.
func TextFunctions() []expr.Scalar {
	reads := func(name, aliases string, to types.Type, t logical.Traits) expr.Scalar {
		summary := "A " + to.String() + " read by a pattern, or cast."
		var fails func(*logical.Call) bool
		if t == logical.Trying {
			fails = func(*logical.Call) bool { return true } // for a bad pattern
			summary = name[len("try_"):] + ", or NULL for a malformed value."
		}
		return expr.Scalar{Usage: name + "(s[, pattern])", Aliases: aliases, Summary: summary, Traits: t, Fails: fails,
			Kernel:  expr.WithState(func(p *patterns) expr.Builder { return expr.Ints(p.parseDatetime) }),
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return resolveRead(r, to) }, param.Any, param.String.Maybe())}
	}
	return []expr.Scalar{
		{Usage: "date_format(timestamp, pattern)", Summary: "A date or timestamp written by a pattern.",
			Resolve: expr.Returns(types.String, param.Instant, param.String),
			Kernel:  expr.WithState(func(p *patterns) expr.Builder { return expr.Texts(p.formatDatetime) })},
		{Usage: "from_unixtime(seconds[, pattern])", Summary: "Seconds since 1970 written by a pattern.",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr {
				return logical.MaybeNull(r.Apply("date_format", r.Apply("timestamp_seconds", r.Args[0]), r.Args[1]))
			}, param.Bigint, param.String.Or(expr.StringLiteral(defaultDatePattern)))},
		reads("to_date", "", types.Date, logical.NullIfLax),
		reads("try_to_date", "", types.Date, logical.Trying),
		reads("to_timestamp", "to_timestamp_ltz", types.Timestamp, logical.NullIfLax),
		reads("try_to_timestamp", "", types.Timestamp, logical.Trying),
		reads("to_timestamp_ntz", "", types.TimestampNTZ, logical.NullIfLax),
		{Usage: "unix_timestamp([a[, pattern]])", Aliases: "to_unix_timestamp", Summary: "The seconds since 1970 of now, a date, a timestamp, or a string read by a pattern.",
			Resolve: expr.Checked(resolveUnixTimestamp, param.Any.Maybe(), param.String.Maybe()), Kernel: expr.MapInts(func(micros int64) int64 { return micros / datetime.Second }), Traits: logical.Safe | logical.NullIfLax},
	}
}

func resolveRead(r *expr.Request, to types.Type) logical.Expr {
	if len(r.TypeOf(0).Fields) > 0 {
		return r.WrongType(0, "a string, a date or a timestamp")
	}
	if to.Kind == types.KindTimestamp {
		to = timestampType(r)
	}
	cast, from := logical.Cast, r.TypeOf(0)
	trying := r.Function.Is(logical.Trying)
	if trying && !alwaysCasts(from, to) {
		cast = logical.TryCast
	}
	if !coerce.IsDatetime(from) && from.Kind != types.KindNull && (!from.IsNumeric() || to.Kind != types.KindTimestamp) {
		r.Pass(0, param.String)
	}
	switch {
	case len(r.Args) == 1, coerce.IsDatetime(from) && r.Settings.ANSI && !trying && !patternMayBeNull(r):
		return r.CheckedCast(cast, r.Args[0], to)
	case coerce.IsDatetime(from):
		return logical.MaybeNull(r.CheckedCast(cast, r.Args[0], to))
	}
	r.Pass(0, param.String)
	return r.Call(to)
}

// alwaysCasts reports whether every value of a type stands for some value of a datetime type.
func alwaysCasts(from, to types.Type) bool {
	if from.IsIntegral() || from.Kind == types.KindDecimal {
		return to.Kind == types.KindTimestamp
	}
	return from.Kind == types.KindTimestamp || from.Kind == types.KindTimestampNTZ
}

// patternMayBeNull is for a datetime, whose pattern Spark never reads and yet counts for the result's nullability.
func patternMayBeNull(r *expr.Request) bool {
	if len(r.Args) < 2 {
		return false
	}
	pattern, ok := r.Args[1].(*logical.Literal)
	return !ok || pattern.Value.Null
}

func resolveUnixTimestamp(r *expr.Request) logical.Expr {
	switch {
	case len(r.Args) == 0 && r.Written == "to_unix_timestamp":
		return r.WrongCount("[1, 2]")
	case len(r.Args) == 0:
		r.Args = append(r.Args, r.Apply("now"))
	case !coerce.IsDatetime(r.TypeOf(0)) && r.TypeOf(0).Kind != types.KindString && r.TypeOf(0).Kind != types.KindNull:
		return r.WrongType(0, "a string, a date or a timestamp")
	case r.TypeOf(0).Kind == types.KindTimestampNTZ:
		seconds := r.CallOf(r.Function, types.Int64, r.Args[0])
		if patternMayBeNull(r) {
			return logical.MaybeNull(seconds)
		}
		return seconds
	case len(r.Args) == 1:
		r.Args = append(r.Args, expr.StringLiteral(defaultDatePattern))
	}
	return r.CallOf(r.Function, types.Int64, r.Apply("to_timestamp_ltz", r.Args...))
}

// patterns keeps the patterns that a call has read.
type patterns struct {
	current, legacy expr.ParseCache[*spell.Pattern]
}

// datePattern reads an argument as a pattern. A bad one is an error even for the try_ functions.
func (p *patterns) datePattern(r *expr.Row, i int) (*spell.Pattern, error) {
	pattern, err := p.current.Get(r.Str(i), spell.CompilePattern)
	if err != nil {
		return nil, spell.PatternFault(r.Str(i)).At(r.Pos, "%v", err)
	}
	return pattern, nil
}

func (p *patterns) formatDatetime(r *expr.Row) ([]byte, error) {
	if r.Mode.TimeParser == conf.Legacy {
		return p.formatLegacyDatetime(r)
	}
	pattern, err := p.datePattern(r, 1)
	if err != nil {
		return nil, err
	}
	return pattern.Append(r.Room, r.Int(0), r.Zone), nil
}

func (p *patterns) parseDatetime(r *expr.Row) (int64, error) {
	if r.Mode.TimeParser == conf.Legacy && r.Type.Kind != types.KindTimestampNTZ {
		return p.parseLegacyDatetime(r)
	}
	pattern, err := p.datePattern(r, 1)
	if err != nil {
		return 0, err
	}
	if pattern.Has(spell.WriteOnlyLetters) {
		return 0, spell.PatternFault(r.Str(1)).At(r.Pos, "E, F, Q and q can be written but not read, and the pattern is %q", r.Str(1))
	}
	local, written, ok := pattern.ParseLocal(r.Str(0))
	if !ok {
		return 0, p.unparsed(r)
	}
	switch {
	case r.Type.Kind == types.KindTimestampNTZ:
		return local, nil
	case r.Type.Kind == types.KindDate && written != nil:
		return datetime.FloorDiv(datetime.ToLocal(datetime.FromLocal(local, written), r.Zone), datetime.Day), nil
	case r.Type.Kind == types.KindDate:
		return datetime.FloorDiv(local, datetime.Day), nil
	case written != nil:
		return datetime.FromLocal(local, written), nil
	}
	return datetime.FromLocal(local, r.Zone), nil
}
