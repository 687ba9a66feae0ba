package aggregates

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
)

// mostBins bounds the work for each row, which looks at every bin.
const mostBins = 10_000

// histogram is the streaming histogram of Ben-Haim and Tom-Tov. With one bin too many, the closest two become one.
type histogram struct {
	bins []bin
	most int
	ties javaRandom
}

type bin struct{ centre, height float64 }

func resolveHistogram(r *Request) types.Type {
	if !coerce.IsDatetime(r.TypeOf(0)) {
		r.quantity(0)
	}
	r.Number(1, types.Int32)
	if n := r.option(1).Int; n < 2 || n > mostBins {
		r.fail(diag.ValueOutOfRange.With(r.shownCall(), "nb", "[2, 2147483647]", n), "the number of bins must be from 2 to %d", mostBins)
	}
	return types.Array(types.Struct(types.Field{Name: "x", Type: r.TypeOf(0)}, types.Field{Name: "y", Type: types.Float64}))
}

// reduceHistogram keeps the rows, as the bins depend on their order.
func reduceHistogram(call Call) *Reducer {
	const sparksSeed = 31183
	t := call.Args[0].DataType()
	return listReducer(call.Args[:1], 0, func(cols []*vector.Vector, rows []int32, out *vector.Vector) error {
		h := histogram{most: int(option(call.Args[1]).Int), ties: newJavaRandom(sparksSeed)}
		for _, row := range rows {
			h.add(asFloat(cols[0], int(row)))
		}
		result := types.Value{Null: len(rows) == 0}
		for _, b := range h.bins {
			result.Items = append(result.Items, types.Value{Items: []types.Value{fromFloat(b.centre, t), {Float: b.height}}})
		}
		out.AppendValue(result)
		return nil
	})
}

func (h *histogram) add(x float64) {
	at, found := slices.BinarySearchFunc(h.bins, x, func(b bin, x float64) int { return cmp.Compare(types.FloatKey(b.centre), types.FloatKey(x)) })
	if found {
		h.bins[at].height++
	} else if h.bins = slices.Insert(h.bins, at, bin{x, 1}); len(h.bins) > h.most {
		at = h.closestPair()
		a, b := h.bins[at], h.bins[at+1]
		height := a.height + b.height
		// The conversions keep a processor from fusing the products with the sum.
		centre := float64(a.centre*(a.height/height)) + float64(b.centre/height*b.height)
		h.bins = slices.Replace(h.bins, at, at+2, bin{centre, height})
	}
}

// closestPair returns the first of two bins. Each of several that tie is as likely.
func (h *histogram) closestPair() (at int) {
	least, tied := h.bins[1].centre-h.bins[0].centre, 1.0
	for i := 1; i+1 < len(h.bins); i++ {
		if gap := h.bins[i+1].centre - h.bins[i].centre; gap < least {
			at, least, tied = i, gap, 1
		} else if gap == least {
			if tied++; h.ties.fraction() <= 1/tied {
				at = i
			}
		}
	}
	return at
}

func asFloat(v *vector.Vector, row int) float64 {
	switch {
	case v.Type.IsFloating():
		return v.Floats()[row]
	case v.Type.Kind == types.KindDecimal:
		return decimal.Float(v.Decimal(row), v.Type.Scale)
	}
	return float64(v.Ints[row])
}

func fromFloat(f float64, t types.Type) types.Value {
	switch t.Kind {
	case types.KindFloat64:
		return types.Value{Float: f}
	case types.KindFloat32:
		return types.Value{Float: float64(float32(f))}
	case types.KindDecimal:
		exact := decimal.FromFloat(f)
		if n, ok := decimal.Rescale(exact.Unscaled, exact.Scale, t.Scale); ok && decimal.Fits(n, t.Precision) {
			return types.DecimalValue(n)
		}
		return types.NullValue
	}
	return types.IntValue(expr.Saturate(math.Trunc(f), 64))
}
