package aggregates

import (
	"encoding/binary"
	"math"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/sparkhash"
	"github.com/tenon-sql/tenon/internal/logical"
)

// mostCounters keeps a count-min sketch to 2 MiB.
const mostCounters = 1 << 18

// countMin is a count-min sketch with Spark's hashes. It has a row of counters for each multiplier.
type countMin struct {
	width       int64
	multipliers []int64
	counters    []int64
	total       int64
}

func countMinShape(epsilon, confidence float64) (depth, width float64) {
	return math.Ceil(-math.Log1p(-confidence) / math.Ln2), math.Ceil(2 / epsilon)
}

func resolveCountMin(r *Request) types.Type {
	if r.TypeOf(0).Kind == types.KindNull {
		r.cast(0, types.Int32)
	}
	t, seed := r.TypeOf(0), r.TypeOf(3).Kind
	r.Require(0, t.IsIntegral() || t.Kind == types.KindString && !t.HasCollation() || t.Kind == types.KindBinary, "an integer, a STRING without a collation, or a BINARY")
	r.Require(1, r.TypeOf(1).Kind == types.KindFloat64, "a DOUBLE")
	r.Require(2, r.TypeOf(2).Kind == types.KindFloat64, "a DOUBLE")
	r.Require(3, seed == types.KindInt32 || seed == types.KindInt64, "an INT or a BIGINT")
	epsilon, confidence := r.option(1).Float, r.option(2).Float
	r.option(3)
	if inRange := confidence > 0 && confidence < 1; !inRange {
		r.fail(diag.ValueOutOfRange.With(r.shownCall(), "confidence", "(0.0, 1.0]", confidence), "the confidence must lie between 0 and 1")
	}
	depth, width := countMinShape(epsilon, confidence)
	if fits := width > 0 && depth*width <= mostCounters; !fits {
		r.fail(diag.ValueOutOfRange.With(r.shownCall(), "eps", "(0.0, 1.7976931348623157E308]", epsilon),
			"epsilon must be positive, and large enough for a sketch of at most %d counters", mostCounters)
	}
	return types.Binary
}

func newCountMin(call logical.AggregateCall) *countMin {
	depth, width := countMinShape(option(call.Args[1]).Float, option(call.Args[2]).Float)
	c := &countMin{width: int64(width), multipliers: make([]int64, int(depth)), counters: make([]int64, int(depth*width))}
	random := newJavaRandom(int64(int32(option(call.Args[3]).Int)))
	for i := range c.multipliers {
		c.multipliers[i] = random.bits(31) % math.MaxInt32
	}
	return c
}

func emptyCountMin(call logical.AggregateCall) types.Value { return newCountMin(call).value() }

// reduceCountMin keeps the rows, which can spill, so that many small groups do not each hold a sketch.
func reduceCountMin(call Call) *Reducer {
	return orderedReducer(call.Args[:1], call.Sort, func(read scan, out *vector.Vector) error {
		c := newCountMin(call.AggregateCall)
		err := read(func(cols []*vector.Vector, rows []int32) {
			c.total += int64(len(rows))
			for _, row := range rows {
				if cols[0].Type.IsIntegral() {
					c.addInteger(cols[0].Ints[row])
				} else {
					c.addBytes(vector.ViewBytes(cols[0].StringAt(int(row))))
				}
			}
		})
		out.AppendValue(c.value())
		return err
	})
}

func (c *countMin) addInteger(n int64) {
	for i, multiplier := range c.multipliers {
		product := multiplier * n
		c.counters[int64(i)*c.width+(product+product>>32)&math.MaxInt32%c.width]++
	}
}

func (c *countMin) addBytes(b []byte) {
	hash := sparkhash.Murmur(b, 0)
	step := sparkhash.Murmur(b, hash)
	for i := range c.multipliers {
		column := int64(hash) % c.width
		c.counters[int64(i)*c.width+max(column, -column)]++
		hash += step
	}
}

// value returns the sketch in the form that Spark's CountMinSketch.readFrom takes.
func (c *countMin) value() types.Value {
	const version = 1
	order := binary.BigEndian
	b := order.AppendUint64(order.AppendUint32(nil, version), uint64(c.total))
	b = order.AppendUint32(order.AppendUint32(b, uint32(len(c.multipliers))), uint32(c.width))
	for _, words := range [][]int64{c.multipliers, c.counters} {
		for _, word := range words {
			b = order.AppendUint64(b, uint64(word))
		}
	}
	return types.Value{Str: vector.View(b)}
}
