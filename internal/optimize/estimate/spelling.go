package estimate

import (
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

const secondsPerDay = 24 * 60 * 60

// asSparkSpells makes the rewrites of Spark's that leave a test of a bare column, and that Tenon's plans do without.
func (e *Estimator) asSparkSpells(condition logical.Expr) logical.Expr {
	return logical.RewriteExpr(condition, func(part logical.Expr) logical.Expr {
		if in, ok := logical.AsCall(part, logical.In); ok {
			return floatsInList(in)
		}
		call, ok := part.(*logical.Call)
		if !ok || call.Op != logical.Like && logical.Mirrored(call.Op) == logical.NoOp {
			return part
		}
		literal, ok := call.Args[1].(*logical.Literal)
		if !ok || literal.Value.Null {
			return part
		}
		if call.Op == logical.Like {
			if strings.ContainsAny(literal.Value.Str, `%_\`) {
				return part
			}
			return logical.Test(logical.Equal, call.Args[0], literal)
		}
		if cast, ok := logical.AsCall(call.Args[0], logical.Cast); ok {
			if bare := withoutCast(call.Op, cast, literal.Value, cast.Mode.Or(e.settings).Zone); bare != nil {
				return bare
			}
		}
		return part
	})
}

// withoutCast compares a cast's operand with a constant of its own type, or returns nil.
func withoutCast(op logical.Op, cast *logical.Call, constant types.Value, zone *time.Location) logical.Expr {
	value := cast.Args[0]
	from, to := value.DataType(), cast.Type
	midnight := func(days int64) int64 {
		return time.Date(1970, time.January, 1+int(days), 0, 0, 0, 0, zone).UnixMicro()
	}
	switch {
	case widensFloat(cast):
		nearest := float64(float32(constant.Float))
		return rounded(op, value, &logical.Literal{Type: from, Value: types.Value{Float: nearest}}, nearest > constant.Float, nearest < constant.Float)
	case from.Kind == types.KindDate && to.Kind == types.KindTimestamp:
		year, month, day := time.UnixMicro(constant.Int).In(zone).Date()
		days := time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsPerDay
		return rounded(op, value, logical.Int(from, days), false, midnight(days) < constant.Int)
	case from.Kind == types.KindTimestamp && to.Kind == types.KindDate:
		return againstDay(op, value, logical.Int(from, midnight(constant.Int)), logical.Int(from, midnight(constant.Int+1)))
	}
	return nil
}

func widensFloat(cast *logical.Call) bool {
	return cast.Args[0].DataType().Kind == types.KindFloat32 && cast.Type.Kind == types.KindFloat64
}

// floatsInList looks for a float itself among those of a list's doubles that it can equal.
func floatsInList(in *logical.Call) logical.Expr {
	cast, ok := logical.AsCall(in.Args[0], logical.Cast)
	if !ok || !widensFloat(cast) {
		return in
	}
	args := []logical.Expr{cast.Args[0]}
	for _, element := range in.Args[1:] {
		literal, ok := element.(*logical.Literal)
		if !ok {
			return in
		}
		if x := literal.Value.Float; float64(float32(x)) == x {
			args = append(args, &logical.Literal{Type: args[0].DataType(), Value: literal.Value})
		}
	}
	if len(args) == 1 {
		return logical.Bool(false)
	}
	return logical.Test(logical.In, args...)
}

// rounded compares a value with a constant that may have been rounded up or down to the value's type.
func rounded(op logical.Op, value, constant logical.Expr, up, down bool) logical.Expr {
	below := op == logical.Less || op == logical.LessEqual
	switch {
	case !up && !down:
	case op == logical.Equal || op == logical.NullSafe:
		return logical.Bool(false)
	case below && up:
		op = logical.Less
	case below:
		op = logical.LessEqual
	case up:
		op = logical.GreaterEqual
	default:
		op = logical.Greater
	}
	return logical.Test(op, value, constant)
}

// againstDay compares a timestamp with the day from start to just before end.
func againstDay(op logical.Op, timestamp, start, end logical.Expr) logical.Expr {
	switch op {
	case logical.Less, logical.GreaterEqual:
		return logical.Test(op, timestamp, start)
	case logical.LessEqual:
		return logical.Test(logical.Less, timestamp, end)
	case logical.Greater:
		return logical.Test(logical.GreaterEqual, timestamp, end)
	case logical.Equal:
		return logical.AllOf(logical.Test(logical.GreaterEqual, timestamp, start), logical.Test(logical.Less, timestamp, end))
	}
	return nil
}
