package dates

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// WindowFunctions lists the functions that put times in windows. The first two add and drop rows, so they
// only check their arguments: the binder makes a plan of each call.
func WindowFunctions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "window(time, duration[, slide[, start]])", Op: logical.TimeWindow, Resolve: resolveWindow,
			Summary: "A row for each window that holds the time, as a struct of start and end."},
		{Usage: "session_window(time, gap)", Op: logical.SessionWindow, Resolve: resolveSession,
			Summary: "In GROUP BY, the run of times with no pause longer than the gap, as a struct of start and end."},
		{Usage: "window_time(window)", Summary: "The last microsecond of a window.", Resolve: resolveWindowTime},
		// window_bound(time, slide, start, shift) is the latest start of a window at or before the time, plus the shift.
		{Name: "window_bound", Traits: logical.Safe, Kernel: expr.Ints(func(r *expr.Row) (int64, error) {
			since, slide := r.Int(0)-r.Int(2), max(1, r.Int(1))
			return datetime.FloorDiv(since, slide)*slide + r.Int(2) + r.Int(3), nil
		})},
	}
}

func windowOf(bound types.Type) types.Type {
	return types.Struct(types.Field{Name: "start", Type: bound}, types.Field{Name: "end", Type: bound})
}

func isWindow(t types.Type) bool {
	return t.Equal(windowOf(types.Timestamp)) || t.Equal(windowOf(types.TimestampNTZ))
}

// resolveWindow gives the call a time and three counts of microseconds.
func resolveWindow(r *expr.Request) logical.Expr {
	if len(r.Args) < 2 || len(r.Args) > 4 {
		return r.WrongCount("[2, 3, 4]")
	}
	if isWindow(r.TypeOf(0)) {
		r.Args[0] = r.Apply("window_time", r.Args[0])
	}
	r.Pass(0, param.Timestamp)
	duration := durationOf(r, 1)
	slide, start := duration, int64(0)
	if len(r.Args) > 2 {
		slide = durationOf(r, 2)
	}
	if len(r.Args) > 3 {
		start = durationOf(r, 3)
	}
	switch {
	case r.Err != nil:
	case duration <= 0 || slide <= 0:
		c := diag.ValueOutOfRange.With(r.ShownCall(), "", "(0, 9223372036854775807]", min(duration, slide))
		r.Mismatch(c, "the duration and the slide must be positive")
	case slide > duration:
		c := diag.ParameterConstraintViolation.With(r.ShownCall(), "slide_duration", slide, "<=", "window_duration", duration)
		r.Mismatch(c, "the slide cannot be longer than the duration")
	case start >= slide || start <= -slide:
		c := diag.ParameterConstraintViolation.With(r.ShownCall(), "abs(start_time)", max(start, -start), "<", "slide_duration", slide)
		r.Mismatch(c, "the start must be shorter than the slide")
	}
	micros := func(n int64) logical.Expr { return logical.Int(types.Int64, n) }
	return r.CallOf(r.Function, windowOf(r.TypeOf(0)), r.Args[0], micros(duration), micros(slide), micros(start))
}

func durationOf(r *expr.Request, i int) int64 {
	switch kind := r.TypeOf(i).Kind; kind {
	case types.KindString, types.KindInt32, types.KindInt64:
	default:
		r.WrongType(i, "a string such as '5 minutes'")
		return 0
	}
	value := r.Constant(i)
	if !value.Null && r.TypeOf(i).IsIntegral() {
		return value.Int
	}
	months, days, micros, ok := spell.ParseCalendar(value.Str)
	whole := float64(days)*datetime.Day + float64(micros)
	switch {
	case !ok || math.Abs(whole) >= math.MaxInt64:
		r.Fail(diag.CannotParseInterval.With(value.Str), "%.60q is not a duration such as '5 minutes'", value.Str)
	case months != 0:
		r.Fail(diag.InvalidTimeWindow.With(), "a window cannot be of months or years, whose lengths vary: group by date_trunc")
	}
	return days*datetime.Day + micros
}

// resolveSession gives the call a time, and that at which its session ends unless another follows.
func resolveSession(r *expr.Request) logical.Expr {
	if len(r.Args) != 2 {
		return r.WrongCount("2")
	}
	r.Pass(0, param.Timestamp)
	if kind := r.TypeOf(1).Kind; kind != types.KindString && kind != types.KindCalendar {
		return r.WrongType(1, "a string such as '5 minutes'")
	}
	end := r.Apply("+", r.Args[0], r.CheckedCast(logical.Cast, r.Args[1], types.Calendar))
	return r.CallOf(r.Function, windowOf(r.TypeOf(0)), r.Args[0], end)
}

func resolveWindowTime(r *expr.Request) logical.Expr {
	if len(r.Args) != 1 {
		return r.WrongCount("1")
	} else if !isWindow(r.TypeOf(0)) {
		return r.WrongType(0, "a window")
	}
	end := r.Apply("[]", r.Args[0], expr.StringLiteral("end"))
	micros := func(n int64) logical.Expr { return logical.Int(types.Int64, n) }
	return r.CallOf(r.Builtin("window_bound"), end.DataType(), end, micros(1), micros(0), micros(-1))
}
