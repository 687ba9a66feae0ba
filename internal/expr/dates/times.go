package dates

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// TimeFunctions lists the functions of times of day.
func TimeFunctions() []expr.Scalar {
	plain, aTime := types.Time(types.MaxTimePrecision), timeParam()
	gated := func(then expr.Resolver, params ...*param.Param) expr.Resolver {
		return expr.Checked(func(r *expr.Request) logical.Expr { r.NeedTime(); return then(r) }, params...)
	}
	gives := func(t types.Type) expr.Resolver { return func(r *expr.Request) logical.Expr { return r.Call(t) } }
	reads := func(name, summary string, t logical.Traits) expr.Scalar {
		text := param.Strictly(&types.String)
		return expr.Scalar{Usage: name + "(s[, pattern])", Summary: summary, Traits: t, Resolve: gated(gives(plain), text, text.Maybe()),
			Kernel: expr.WithState(func(p *patterns) expr.Builder { return expr.Ints(p.parseTime) })}
	}
	return []expr.Scalar{
		{Usage: "time(a)", Summary: "CAST(a AS time).",
			Resolve: expr.Checked(func(r *expr.Request) logical.Expr { return r.CheckedCast(logical.Cast, r.Args[0], plain) }, param.Any)},
		{Usage: "current_time([digits])", Summary: "The time of day at which the statement started, with up to 6 digits after the second.",
			Resolve: expr.Checked(resolveCurrentTime, param.Int.Or(expr.IntLiteral(types.MaxTimePrecision)))},
		{Usage: "make_time(hour, minute, second)", Summary: "A time of day.", Traits: logical.MayBeNull,
			Resolve: gated(gives(plain), param.Int, param.Int, secondsParam()), Kernel: expr.Ints(makeTime)},
		reads("to_time", "A time of day, read by a pattern or as a cast reads it.", logical.MayBeNull),
		reads("try_to_time", "to_time, or NULL for a malformed value or pattern.", logical.Trying),
		{Usage: "time_diff(unit, start, end)", Summary: "The whole units, from HOUR to MICROSECOND, from one time of day to another.", Traits: logical.MayBeNull,
			Resolve: gated(gives(types.Int64), param.String, aTime, aTime),
			Kernel:  inTimeUnit(func(r *expr.Row, unit int64) int64 { return (r.Int(2) - r.Int(1)) / unit })},
		{Usage: "time_trunc(unit, time)", Summary: "The start of a unit from HOUR to MICROSECOND.", Traits: logical.MayBeNull,
			Resolve: gated(func(r *expr.Request) logical.Expr { return r.Call(r.TypeOf(1)) }, param.String, aTime),
			Kernel:  inTimeUnit(func(r *expr.Row, unit int64) int64 { return r.Int(1) - r.Int(1)%unit })},
	}
}

func timeParam() *param.Param {
	plain := types.Time(types.MaxTimePrecision)
	return param.Strictly(&plain)
}

// secondsParam takes the seconds of a clock, and gives them as microseconds.
func secondsParam() *param.Param {
	seconds := types.Decimal(16, 6)
	return param.AlwaysCastTo(&seconds)
}

func resolveCurrentTime(r *expr.Request) logical.Expr {
	switch digits := r.Constant(0); {
	case digits.Null:
		return r.Mismatch(diag.UnexpectedNull.With(r.ShownCall(), "precision"), "the digits cannot be NULL")
	case digits.Int < 0 || digits.Int > types.MaxTimePrecision:
		return r.Mismatch(diag.ValueOutOfRange.With(r.ShownCall(), "precision", "[0, 6]", digits.Int), "the digits are from 0 to %d", types.MaxTimePrecision)
	default:
		return r.Now(types.Time(int(digits.Int)))
	}
}

func makeTime(r *expr.Row) (int64, error) {
	if uint64(r.Int(0)) > 23 || uint64(r.Int(1)) > 59 || uint64(r.Int(2)) >= datetime.Minute {
		return 0, r.Fail(diag.TimeFieldOutOfBounds.With(r.ShownCall()), "a field of %s is out of range", r.ShownCall())
	}
	return int64(clock(r, 0).Lo) * datetime.NanosPerMicro, nil
}

func (p *patterns) parseTime(r *expr.Row) (int64, error) {
	if len(r.Vectors) == 1 {
		if nanos, ok := spell.ParseTime(r.Str(0)); ok {
			return nanos, nil
		}
		return 0, r.Fail(diag.CannotParseTime.With(r.Shown(0), "'HH:mm:ss.SSSSSS'"), "%s is not a time of day; try_to_time gives NULL instead", r.Shown(0))
	}
	pattern, err := p.current.Get(r.Str(1), spell.CompilePattern)
	if err != nil || pattern.Has(spell.WriteOnlyLetters) {
		return 0, r.Fail(diag.InvalidPattern.With(r.Shown(1).Bare()), "%s is not a pattern that a time of day can be read by", r.Shown(1))
	}
	if nanos, ok := pattern.ParseTime(r.Str(0)); ok {
		return nanos, nil
	}
	return 0, r.Fail(diag.CannotParseTime.With(r.Shown(0), r.Shown(1)), "%s is not a time of day in the pattern %s; try_to_time gives NULL instead", r.Shown(0), r.Shown(1))
}

// inTimeUnit is for a function whose first argument names a unit, which f gets in nanoseconds.
func inTimeUnit(f func(r *expr.Row, unit int64) int64) expr.Builder {
	return expr.WithState(func(u *units) expr.Builder {
		return expr.Ints(func(r *expr.Row) (int64, error) {
			unit, _ := u.Get(r.Str(0), parseUnit)
			if unit.Micros == 0 {
				return 0, r.Fail(diag.InvalidTimeUnit.With("unit", r.Name, r.Shown(0).Bare()), "%s is not HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND", r.Shown(0))
			}
			return f(r, unit.Micros*datetime.NanosPerMicro), nil
		})
	})
}

// readsClock resolves a function of the clock of a timestamp or a time of day.
func readsClock(result types.Type) expr.Resolver {
	return func(r *expr.Request) logical.Expr {
		if len(r.Args) == 1 && r.TypeOf(0).Kind == types.KindTime {
			r.NeedTime()
			return logical.MaybeNull(r.Call(result))
		}
		return expr.Returns(result, param.Timestamp)(r)
	}
}

// exactSecondOf keeps only the digits that a time's type has, though a cast from a string may have left more.
func exactSecondOf(r *expr.Row) (int64, error) {
	micros := datetime.FloorMod(r.Local(0), datetime.Minute)
	if t := &r.Vectors[0].Type; t.Kind == types.KindTime {
		micros -= micros % (datetime.TimeStep(t.Precision) / datetime.NanosPerMicro)
	}
	return micros, nil
}
