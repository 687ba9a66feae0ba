package aggregates

import (
	"math"
	"strconv"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// doubleDigits is the precision up to which Spark computes the mean of decimals in a double.
const doubleDigits = 15

// sumResult turns totals into sums or means, with Spark's rules for overflow.
type sumResult struct {
	input, output types.Type
	isMean        bool
	isTry, ansi   bool
}

// reduce completes r for a call. A second argument only rules rows out, by being NULL.
func (r sumResult) reduce(call Call) *Reducer {
	arg := call.Args[0]
	if len(call.Args) == 2 {
		arg = onlyIf(logical.Test(logical.IsNotNull, call.Args[1]), arg)
	}
	r.input, r.output, r.ansi = arg.DataType(), call.Column.Type, call.ANSI
	f := &Reducer{family: "sum", Args: []logical.Expr{arg}, New: func() State { return &exactSums{} }, Finish: r.finishExact}
	if r.input.IsFloating() {
		f.New, f.Finish = func() State { return &floatSums{} }, r.finishFloat
	}
	return f
}

func (r *sumResult) finishFloat(s State, groups []int32, out *vector.Vector) error {
	out.Reset(len(groups))
	cells, results := s.(*floatSums).cells.cells, out.Floats()
	for i, group := range groups {
		results[i] = cells[group].sum
		if count := cells[group].count; count == 0 {
			out.SetNull(i)
		} else if r.isMean {
			results[i] /= float64(count)
		}
	}
	return nil
}

func (r *sumResult) finishExact(s State, groups []int32, out *vector.Vector) error {
	out.Reset(len(groups))
	sums := s.(*exactSums)
	plainLimit := r.plainLimit(sums)
	for i, group := range groups {
		cell := sums.cells.cells[group]
		out.Ints[i] = cell.sum
		switch {
		case cell.count == 0:
			out.SetNull(i)
		case -plainLimit < cell.sum && cell.sum < plainLimit:
		default:
			result, ok := r.result(sums, group)
			if ok {
				out.SetDecimal(i, result)
			} else if err := r.overflow(); err != nil {
				return err
			} else {
				out.SetNull(i)
			}
		}
	}
	return nil
}

// plainLimit is the magnitude below which a cell's sum is the result as it stands, with no high word to set.
func (r *sumResult) plainLimit(sums *exactSums) int64 {
	switch {
	case r.isMean || len(sums.carries) > 0:
		return 0
	case r.output.Kind == types.KindYearMonth:
		return math.MaxInt32
	case r.output.Kind == types.KindDecimal && !r.output.IsWide():
		return int64(math.Pow10(r.output.Precision))
	}
	return math.MaxInt64
}

// result returns a group's result, as the bits of a double if it is one, and false on overflow.
func (r *sumResult) result(sums *exactSums, group int32) (types.Int128, bool) {
	sum, ok := sums.sum(group)
	count := sums.cells.cells[group].count
	switch r.output.Kind {
	case types.KindFloat64:
		return types.Widen(int64(math.Float64bits(decimal.Float(sum, 0) / float64(count)))), true
	case types.KindInt64:
		return types.Widen(int64(sum.Lo)), sum.IsInt64() || !r.ansi && !r.isTry
	case types.KindYearMonth:
		ok = sum == types.Widen(int64(int32(sum.Lo)))
	case types.KindDayTime:
		ok = sum.IsInt64()
	default:
		ok = ok && decimal.Fits(sum, min(r.input.Precision+SumDigits, types.MaxPrecision))
	}
	if !ok || !r.isMean {
		return sum, ok
	}
	if r.output.Kind != types.KindDecimal {
		return decimal.Div(sum, types.Widen(count), 0)
	}
	if r.output.Precision <= doubleDigits {
		return r.meanByDouble(sum, count)
	}
	mean, ok := decimal.Div(sum, types.Widen(count), r.output.Scale-r.input.Scale)
	return mean, ok && decimal.Fits(mean, r.output.Precision)
}

// meanByDouble rounds the shortest decimal form of a double, as Spark does. That matters only close to a tie.
func (r *sumResult) meanByDouble(sum types.Int128, count int64) (types.Int128, bool) {
	const relativeError = 1e-15
	mean := decimal.Float(sum, 0) / float64(count) / math.Pow10(r.input.Scale)
	scaled := mean * math.Pow10(r.output.Scale)
	rounded := math.Round(scaled)
	if math.Abs(scaled-rounded) < 0.5-math.Abs(scaled)*relativeError {
		return types.Widen(int64(rounded)), true
	}
	exact, err := spell.ParseDecimal(strconv.FormatFloat(mean, 'f', -1, 64), r.output.Precision, r.output.Scale)
	return exact, err == nil
}

// overflow returns the error for a result that is out of range, or nil if the result is then NULL.
func (r *sumResult) overflow() error {
	if r.isTry || r.input.IsNumeric() && !r.ansi {
		return nil
	}
	name := "sum"
	if r.isMean {
		name = "avg"
	}
	overflow := diag.ArithmeticOverflow.With("overflow", "")
	if !r.input.IsNumeric() {
		overflow = diag.IntervalOverflow.With()
	}
	return overflow.Errorf("%s overflows %s; use try_%[1]s to get NULL instead", name, r.output)
}
