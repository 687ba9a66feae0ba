package encode

import (
	"encoding/binary"
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
)

// Summary is what a finished file holds.
type Summary struct {
	Rows, Bytes int64
	// Leaves are in the schema's order. There are none unless Options.Summarise is set.
	Leaves []LeafSummary
}

// LeafSummary joins the statistics of a leaf's chunks.
type LeafSummary struct {
	// Min and Max are NULL if there is no value. NaN is above all others, and if there is no other Min is infinite.
	// A string of more than LongestBound bytes is only its start.
	Min, Max types.Value
	// Nulls counts those of the leaf's parents too.
	Nulls int64
}

// LongestBound is the length up to which the strings of a LeafSummary are whole.
const LongestBound = longestBound

// total is a leaf's statistics over the finished groups.
type total struct {
	bounds
	nulls int64
}

func (t *total) add(c *column) {
	for i := range c.pages {
		c.join(&t.bounds, &c.pages[i].bounds)
		t.nulls += int64(c.pages[i].nulls)
	}
}

func (f *File) summary() Summary {
	s := Summary{Rows: f.rows, Bytes: f.offset, Leaves: make([]LeafSummary, len(f.totals))}
	for i, t := range f.totals {
		s.Leaves[i] = LeafSummary{Min: types.NullValue, Max: types.NullValue, Nulls: t.nulls}
		if t.known {
			s.Leaves[i].Min, s.Leaves[i].Max = f.columns[i].valueOf(t.low), f.columns[i].valueOf(t.high)
		}
		if t.unordered {
			s.Leaves[i].Max.Float = math.NaN()
		}
	}
	return s
}

// valueOf reads a bound.
func (l *leaf) valueOf(bound string) types.Value {
	switch b, order := vector.ViewBytes(bound), binary.LittleEndian; l.stored {
	case meta.Boolean:
		return types.BoolValue(b[0] != 0)
	case meta.Int32:
		return types.IntValue(int64(int32(order.Uint32(b))))
	case meta.Int64:
		return types.IntValue(int64(order.Uint64(b)))
	case meta.Float:
		return types.Value{Float: float64(math.Float32frombits(order.Uint32(b)))}
	case meta.Double:
		return types.Value{Float: math.Float64frombits(order.Uint64(b))}
	case meta.FixedByteArray:
		n := types.Int128{Hi: int64(int8(b[0])) >> 63}
		n.Lo = uint64(n.Hi)
		for _, next := range b {
			n.Hi, n.Lo = n.Hi<<8|int64(n.Lo>>56), n.Lo<<8|uint64(next)
		}
		return types.DecimalValue(n)
	}
	return types.Value{Str: bound}
}
