package sorting

import (
	"math"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
)

// A row's normalised key is a string of bits that sorts as the row does. It is cut into digits,
// each short enough to share a word with a row number. A digit is read only for rows that tie on those before it.
type digit struct {
	// key is the first key of the order that the digits before this one leave undecided.
	key    int
	pieces []piece
	width  uint
	// text or nested is set instead of pieces for a column that has no short code.
	text   *text
	nested bool
}

// piece is some bits of a column's code, which is (value ^ flip) - base, or 0 for NULL.
// Without values it is one bit that places the NULLs.
type piece struct {
	values       []int64
	nulls        []bool
	flip, base   int64
	shift, width uint
}

// digitizer cuts the keys of one batch into digits of at most room bits.
type digitizer struct {
	room   uint
	digits []digit
}

func digitsOf(b *vector.Batch, order vector.Order, room uint) []digit {
	d := digitizer{room: room}
	for i, key := range order {
		col := b.Cols[key.Column]
		var flip int64
		if key.Descending {
			flip = -1
		}
		if col.Nulls != nil {
			d.add(i, piece{nulls: col.Nulls, flip: int64(bit(key.NullsFirst)), width: 1})
		}
		switch col.Type.Layout() {
		case types.LayoutInt:
			if col.High != nil {
				d.addNumbers(i, col.High, col.Nulls, flip)
				flip ^= math.MinInt64
			}
			d.addNumbers(i, col.Ints, col.Nulls, flip)
		case types.LayoutFloat:
			d.addNumbers(i, floatKeys(col.Floats()), col.Nulls, flip)
		case types.LayoutBytes:
			if ranks := rankFewStrings(col); ranks != nil {
				d.addNumbers(i, ranks, col.Nulls, flip)
			} else {
				d.digits = append(d.digits, digit{key: i, width: room, text: &text{col.Strings(), col.Nulls, uint64(flip)}})
			}
		default:
			d.digits = append(d.digits, digit{key: i, width: room, nested: true})
		}
	}
	return d.digits
}

func (d *digitizer) addNumbers(key int, values []int64, nulls []bool, flip int64) {
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for i, value := range values {
		if nulls == nil || !nulls[i] {
			least, most = min(least, value^flip), max(most, value^flip)
		}
	}
	if least < most {
		d.add(key, piece{values: values, nulls: nulls, flip: flip, base: least, width: uint(bits.Len64(uint64(most - least)))})
	}
}

// add appends a piece to the last digit, and what does not fit there to new ones.
func (d *digitizer) add(key int, whole piece) {
	for left := whole.width; left > 0; {
		if len(d.digits) == 0 || d.digits[len(d.digits)-1].width == d.room {
			d.digits = append(d.digits, digit{key: key})
		}
		last, part := &d.digits[len(d.digits)-1], whole
		part.width = min(left, d.room-last.width)
		left -= part.width
		part.shift = left
		last.pieces, last.width = append(last.pieces, part), last.width+part.width
	}
}

// fill replaces what entries hold above their row numbers with the digit.
func (d *digit) fill(entries []uint64, rowBits uint) {
	rowMask := uint64(1)<<rowBits - 1
	keep, at := rowMask, rowBits+d.width
	for _, p := range d.pieces {
		at -= p.width
		p.fill(entries, rowMask, keep, at%64)
		keep = math.MaxUint64
	}
}

func (p piece) fill(entries []uint64, rowMask, keep uint64, at uint) {
	shift, mask := p.shift%64, uint64(1)<<p.width-1
	switch {
	case p.values == nil:
		for i, entry := range entries {
			entries[i] = entry&keep | (bit(p.nulls[entry&rowMask])^uint64(p.flip))<<at
		}
	case p.nulls == nil:
		for i, entry := range entries {
			entries[i] = entry&keep | uint64(p.values[entry&rowMask]^p.flip-p.base)>>shift&mask<<at
		}
	default:
		for i, entry := range entries {
			code := uint64(p.values[entry&rowMask]^p.flip-p.base) & (bit(p.nulls[entry&rowMask]) - 1)
			entries[i] = entry&keep | code>>shift&mask<<at
		}
	}
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func floatKeys(floats []float64) []int64 {
	keys := memory.Make[int64](len(floats))
	for i, f := range floats {
		keys[i] = types.FloatKey(f)
	}
	return keys
}

// rankFewStrings returns each row's rank among the distinct strings, or nil if too few of them repeat.
func rankFewStrings(col *vector.Vector) []int64 {
	const leastRows, mostDistinct, longString = 1024, 16 << 10, 1024
	// The table copies each distinct string, and hashes all of it.
	if col.Len < leastRows || col.Dict == nil && col.Payload(0, leastRows) > longString*leastRows {
		return nil
	}
	table, view := grouping.NewTable([]types.Type{col.Type}, false), vector.New(col.Type)
	ranks := memory.Make[int64](col.Len)
	for from := 0; from < col.Len; from += vector.BatchRows {
		view.Slice(col, from, min(from+vector.BatchRows, col.Len))
		for i, group := range table.Add([]*vector.Vector{view}, view.Len) {
			ranks[from+i] = int64(group)
		}
		if table.Len() > col.Len/4 || table.Len() > mostDistinct && col.Dict == nil {
			return nil
		}
	}
	distinct := vector.NewBatch([]types.Type{col.Type})
	distinct.Len = table.Len()
	table.Keys(vector.AllRows(distinct.Len), distinct.Cols)
	rankOf := make([]int64, distinct.Len)
	for rank, group := range Sort(distinct, vector.Order{{}}) {
		rankOf[group] = int64(rank)
	}
	for i, group := range ranks {
		ranks[i] = rankOf[group]
	}
	return ranks
}
