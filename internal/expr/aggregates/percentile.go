package aggregates

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

func errNegativeFrequency(frequency int64) error {
	return diag.NegativeFrequency.With("", frequency).Errorf("percentile: a frequency is negative")
}

type percentiles struct {
	fractions            []types.Value
	isArray              bool
	discrete, descending bool
	// floored picks the value below the position that percentile_cont interpolates at.
	floored bool
	// accuracy is 0 but for percentile_approx.
	accuracy int64
}

func reduceMedian(call Call) *Reducer { return percentiles{}.reduce(call, call.Args[0]) }

func reducePercentile(call Call) *Reducer {
	return percentiles{}.reduce(call, slices.Concat(call.Args[:1], call.Args[2:])...)
}

func reduceContinuousPercentile(call Call) *Reducer {
	return percentiles{descending: option(call.Args[2]).Int != 0}.reduce(call, call.Args[0])
}

func reduceDiscretePercentile(call Call) *Reducer {
	p := percentiles{discrete: true, floored: call.Mode.FlooredPercentileDisc, descending: option(call.Args[2]).Int != 0}
	return p.reduce(call, call.Args[0])
}

func reduceApproxPercentile(call Call) *Reducer {
	return percentiles{discrete: true, accuracy: option(call.Args[2]).Int}.reduce(call, call.Args[0])
}

// reduce completes p with the call's fractions. args is the value and, if there is one, its frequency.
func (p percentiles) reduce(call Call, args ...logical.Expr) *Reducer {
	p.fractions, p.isArray = []types.Value{{Float: 0.5}}, call.Column.Type.Kind == types.KindArray
	if p.isArray {
		p.fractions = option(call.Args[1]).Items
	} else if len(call.Args) > 1 {
		p.fractions[0] = option(call.Args[1])
	}
	f := orderedReducer(args, call.Sort, p.result)
	f.follow = func(s *Sequence) Follower { return newCensus(s, args[0].DataType(), call.Sort, p.ofCensus) }
	return f
}

// weight returns how often a row counts.
func weight(cols []*vector.Vector, row int32) int64 {
	if len(cols) == 1 {
		return 1
	}
	return cols[1].Ints[row] * bit(!cols[1].IsNull(int(row)))
}

// result reads the rows twice: for their weight, and then for the values at the ranks that follow from it.
func (p *percentiles) result(read scan, out *vector.Vector) error {
	var total, lightest int64
	err := read(func(cols []*vector.Vector, rows []int32) {
		for _, row := range rows {
			total, lightest = total+weight(cols, row), min(lightest, weight(cols, row))
		}
	})
	if lightest < 0 {
		return errNegativeFrequency(lightest)
	}
	if err != nil || total == 0 || len(p.fractions) == 0 {
		out.AppendValue(types.NullValue)
		return err
	}
	var ranks []int64
	for _, fraction := range p.fractions {
		low, high := p.ranks(fraction.Float, total)
		ranks = append(ranks, low, high)
	}
	values, t, err := valuesAt(slices.Sorted(slices.Values(ranks)), read)
	p.append(out, t, total, func(rank int64) types.Value { return values[rank] })
	return err
}

func (p *percentiles) ofCensus(c *census, out *vector.Vector) int64 {
	if c.counts.root() == 0 || len(p.fractions) == 0 {
		out.AppendValue(types.NullValue)
		return 0
	}
	p.append(out, c.values.Type, c.counts.root(), func(rank int64) types.Value { return c.values.Value(int(c.counts.nth(rank))) })
	return out.Payload(out.Len-1, out.Len)
}

// append adds to out the result for values of type t that weigh total.
func (p *percentiles) append(out *vector.Vector, t types.Type, total int64, valueAt func(rank int64) types.Value) {
	results := out
	if p.isArray {
		out.AppendValue(types.Value{})
		out.Offsets[out.Len] += int32(len(p.fractions))
		results = out.Children[0]
	}
	for _, fraction := range p.fractions {
		low, high := p.ranks(fraction.Float, total)
		results.AppendValue(interpolate(t, valueAt(low), valueAt(high), float64(total-1)*fraction.Float))
	}
}

// ranks returns the ranks of the values on either side of a fraction, counted from 0 in ascending order.
func (p *percentiles) ranks(fraction float64, total int64) (low, high int64) {
	if p.accuracy > 0 && total < sortedAtOnce {
		rank := summary{total, 1 / float64(p.accuracy)}.rankAt(fraction)
		return rank, rank
	}
	position := float64(total-1) * fraction
	if p.floored {
		position = math.Floor(position)
	} else if p.discrete {
		position = max(math.Ceil(float64(total)*fraction)-1, 0)
	}
	low, high = min(int64(position), total-1), min(int64(math.Ceil(position)), total-1)
	if p.descending {
		return total - 1 - low, total - 1 - high
	}
	return low, high
}

// valuesAt returns the values at ranks, which ascend, and their type.
func valuesAt(ranks []int64, read scan) (values map[int64]types.Value, t types.Type, err error) {
	values = map[int64]types.Value{}
	var reach int64
	err = read(func(cols []*vector.Vector, rows []int32) {
		t = cols[0].Type
		for _, row := range rows {
			for reach += weight(cols, row); len(ranks) > 0 && ranks[0] < reach; ranks = ranks[1:] {
				values[ranks[0]] = cols[0].Value(int(row))
			}
		}
	})
	return values, t, err
}

func interpolate(t types.Type, low, high types.Value, position float64) types.Value {
	between := func(a, b float64) float64 {
		return (math.Ceil(position)-position)*a + (position-math.Floor(position))*b
	}
	switch {
	case t.Compare(low, high) == 0:
		return low
	case t.IsFloating():
		return types.Value{Float: between(low.Float, high.Float)}
	}
	return types.IntValue(int64(between(float64(low.Int), float64(high.Int))))
}
