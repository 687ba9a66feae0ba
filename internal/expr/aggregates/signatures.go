package aggregates

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The digits that Spark adds to a decimal for its sum, and after the point for its mean.
const (
	SumDigits     = 10
	AverageDigits = 4
)

func resolveCount(r *Request) types.Type {
	if r.Distinct && len(r.Args) == 0 {
		r.fail(diag.WrongNumArgs.With(r.name, "> 0", 0), "DISTINCT needs an argument")
	}
	return types.Int64
}

func resolveCountIf(r *Request) types.Type {
	r.boolean(0)
	return types.Int64
}

// resolveApproxCount leaves the value and the relative standard deviation.
func resolveApproxCount(r *Request) types.Type {
	const usual, finest, coarsest = 0.05, 0.0003, 0.39103 // from 2^24 registers to 2^4
	r.fallback(1, &logical.Literal{Type: types.Float64, Value: types.Value{Float: usual}})
	r.Number(1, types.Float64)
	deviation := r.option(1).Float
	if inRange := deviation >= finest && deviation <= coarsest; !inRange {
		c := diag.ValueOutOfRange.With(r.shownCall(), "relativeSD", fmt.Sprintf("[%v, %v]", finest, coarsest), deviation)
		r.fail(c, "the relative deviation must be between %v and %v", finest, coarsest)
	}
	return types.Int64
}

// summand is quantity for the argument of a sum or a mean, where a TIMESTAMP counts as its seconds.
func (r *Request) summand() types.Type {
	if r.TypeOf(0).Kind == types.KindTimestamp {
		r.cast(0, types.Float64)
	}
	return r.quantity(0)
}

func resolveSum(r *Request) types.Type {
	switch t := r.summand(); {
	case t.Kind == types.KindDecimal:
		return types.Decimal(min(t.Precision+SumDigits, types.MaxPrecision), t.Scale)
	case t.IsIntegral():
		return types.Int64
	case t.IsFloating():
		return types.Float64
	default:
		return t
	}
}

func resolveAverage(r *Request) types.Type { return averageOf(r.summand()) }

func averageOf(t types.Type) types.Type {
	if t.Kind == types.KindDecimal {
		return types.Decimal(min(t.Precision+AverageDigits, types.MaxPrecision), min(t.Scale+AverageDigits, types.MaxPrecision))
	}
	return interpolated(t)
}

// interpolated is the type of a value between two of type t.
func interpolated(t types.Type) types.Type {
	switch t.Kind {
	case types.KindYearMonth:
		return types.Interval(types.Year, types.Month)
	case types.KindDayTime:
		return types.Interval(types.Day, types.Second)
	}
	return types.Float64
}

func resolveExtreme(r *Request) types.Type {
	r.orderable(len(r.Args) - 1)
	return r.TypeOf(0)
}

func resolvePick(r *Request) types.Type {
	r.nullsFlag(1)
	return r.TypeOf(0)
}

func resolveLogical(r *Request) types.Type {
	r.boolean(0)
	return types.Bool
}

func resolveBitwise(r *Request) types.Type {
	if r.TypeOf(0).Kind == types.KindNull {
		r.cast(0, types.Int32)
	}
	r.Require(0, r.TypeOf(0).IsIntegral(), "an integer")
	return r.TypeOf(0)
}

func resolveStatistic(r *Request) types.Type {
	for i := range r.Args {
		r.Number(i, types.Float64)
	}
	return types.Float64
}

func resolvePairCount(r *Request) types.Type {
	resolveStatistic(r)
	return types.Int64
}

// resolveAverageOfFirst takes two numbers.
func resolveAverageOfFirst(r *Request) types.Type {
	for i := range r.Args {
		r.Require(i, r.quantity(i).IsNumeric(), "a number")
	}
	return averageOf(r.TypeOf(0))
}

// resolveAverageOfSecond puts the argument to be averaged first.
func resolveAverageOfSecond(r *Request) types.Type {
	resolveAverageOfFirst(r)
	r.Args[0], r.Args[1] = r.Args[1], r.Args[0]
	return averageOf(r.TypeOf(0))
}

// interpolable makes the first argument a DOUBLE or an interval, and returns the type of its percentiles.
func (r *Request) interpolable() types.Type {
	if r.quantity(0).IsNumeric() {
		r.cast(0, types.Float64)
	}
	return interpolated(r.TypeOf(0))
}

func resolveMedian(r *Request) types.Type { return r.interpolable() }

// resolvePercentile leaves the value, the fractions and, if it was given, the frequency.
func resolvePercentile(r *Request) types.Type {
	if len(r.Args) == 3 {
		r.integer(2, types.Int64)
	}
	return r.fractions(1, r.interpolable())
}

// resolveOrderedPercentile leaves the value, the fractions and whether the order descends.
func resolveOrderedPercentile(r *Request) types.Type {
	if !r.orderedBy() {
		return types.Null
	}
	return r.fractions(1, r.interpolable())
}

// resolveApproxPercentile leaves the value, the fractions and the accuracy.
func resolveApproxPercentile(r *Request) types.Type {
	if kind := r.TypeOf(0).Kind; kind != types.KindDate && kind != types.KindTimestamp && kind != types.KindTimestampNTZ {
		r.quantity(0)
	}
	const usualAccuracy = 10000
	r.fallback(2, logical.Int(types.Int32, usualAccuracy))
	r.integer(2, types.Int32)
	r.positive(2)
	return r.fractions(1, r.TypeOf(0))
}

// resolveMode leaves the value and whether the greatest of several wins.
func resolveMode(r *Request) types.Type {
	switch {
	case len(r.Args) == 0:
		if !r.orderedBy() {
			return types.Null
		}
	case r.WithinGroup == nil:
		r.fallback(1, logical.Bool(false))
		if r.option(1); r.TypeOf(1).Kind != types.KindBool {
			c := diag.UnexpectedTableFunctionInput.With(2, r.name, types.Bool, expr.Excerpt(r.Args[1]), r.TypeOf(1))
			r.fail(c, "argument 2 must be a BOOLEAN, not %s", r.TypeOf(1).SQL())
		}
		r.Args[1] = logical.Bool(false)
	default:
		r.fail(diag.WithinGroupWrongCount.With(r.name, 0, len(r.WithinGroup)), "WITHIN GROUP takes the place of the arguments")
	}
	if r.Distinct {
		r.fail(diag.WithinGroupDistinct.With(r.name), "DISTINCT is not allowed")
	}
	return r.TypeOf(0)
}

func resolveList(r *Request) types.Type { return types.Array(r.TypeOf(0)) }

func resolveSet(r *Request) types.Type {
	if t := r.TypeOf(0); expr.HasMap(t) || t.HasCollation() {
		r.fail(diag.UnwritableInputType.With(r.shownCall(), r.name, t), "the argument must be of a type without a MAP or a collation, not %s", t.SQL())
	}
	return resolveList(r)
}

// resolveListagg leaves the value and the delimiter, and then for each key of WITHIN GROUP
// the key, whether it descends and whether NULLs come first.
func resolveListagg(r *Request) types.Type {
	value, result := r.Args[0], types.String
	if t := r.TypeOf(0); t.Kind == types.KindBinary || t.Kind == types.KindString {
		result = t
	}
	r.fallback(1, logical.Null(result))
	if delimiter := r.TypeOf(1); delimiter.Kind != types.KindNull && ((delimiter.Kind == types.KindBinary) != (result.Kind == types.KindBinary) || delimiter.Collation != result.Collation) {
		r.fail(diag.DataDiffTypes.With(r.shownCall(), r.name, []types.Type{result, delimiter}), "the value and the delimiter must both be strings of one collation, or both binary")
	}
	for i := range r.Args {
		r.Require(i, len(r.TypeOf(i).Fields) == 0, "a string or a binary value")
		r.cast(i, result)
	}
	r.constant(1)
	for _, key := range r.WithinGroup {
		if r.Distinct && !logical.SameExpr(key.Expr, value) {
			r.fail(diag.WithinGroupMismatch.With(r.name, expr.Excerpt(value), expr.Excerpt(key.Expr)), "with DISTINCT, the order must be by the argument")
		}
		r.Args = append(r.Args, key.Expr, logical.Bool(key.Descending), logical.Bool(key.NullsFirst))
		r.orderable(len(r.Args) - 3)
	}
	return result
}

// hasOrder reports whether a call of listagg has WITHIN GROUP.
func hasOrder(call logical.AggregateCall) bool { return len(call.Args) > 2 }

// resolveRank drops any arguments: Spark takes them, and ranks by the window's order all the same.
func resolveRank(r *Request) types.Type {
	r.Args = nil
	return types.Int32
}

func resolveRelativeRank(r *Request) types.Type {
	resolveRank(r)
	return types.Float64
}

func resolveNtile(r *Request) types.Type {
	r.fallback(0, logical.Int(types.Int32, 1))
	r.exactInt(0)
	r.positive(0)
	return types.Int32
}

// resolveOffset leaves the value, the offset and the default.
func resolveOffset(r *Request) types.Type {
	r.fallback(1, logical.Int(types.Int32, 1))
	r.exactInt(1)
	r.option(1)
	r.nullsFlag(3)
	result := r.TypeOf(0)
	r.fallback(2, logical.Null(result))
	r.Require(2, castsImplicitly(r.TypeOf(2), result), "of the first argument's type")
	r.cast(2, result)
	return result
}

func castsImplicitly(from, to types.Type) bool {
	isInstant := func(t types.Type) bool { return t.Kind >= types.KindDate && t.Kind <= types.KindTimestampNTZ }
	isAtomic := len(from.Fields) == 0 && len(to.Fields) == 0
	return from.Kind == to.Kind || from.Kind == types.KindNull ||
		from.IsNumeric() && to.IsNumeric() || isInstant(from) && isInstant(to) ||
		isAtomic && (from.Kind == types.KindString || to.Kind == types.KindString)
}

func resolveNthValue(r *Request) types.Type {
	r.nullsFlag(2)
	r.positive(1)
	return r.TypeOf(0)
}
