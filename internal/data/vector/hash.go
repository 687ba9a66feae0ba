package vector

import (
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/data/types"
)

const nullWord = 0x5bd1e9955bd1e995

// Mix folds a word into a hash. All the bits of the result depend on all the bits of the input.
func Mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	return (hi ^ lo) * 0xd6e8feb86659fd93
}

// Hash writes a hash of each row of cols into hashes. Rows that Compare finds equal hash alike.
func Hash(cols []*Vector, hashes []uint64) {
	clear(hashes)
	for _, col := range cols {
		col.mixInto(hashes[:col.Len])
	}
}

func (v *Vector) mixInto(hashes []uint64) {
	switch layout := v.Type.Layout(); {
	case layout == types.LayoutInt && v.High == nil && v.Nulls == nil:
		for i, n := range v.Ints[:len(hashes)] {
			hashes[i] = Mix(hashes[i], uint64(n))
		}
	case layout == types.LayoutInt && v.High == nil:
		nulls := v.Nulls[:len(hashes)]
		for i, n := range v.Ints[:len(hashes)] {
			if nulls[i] {
				n = nullWord
			}
			hashes[i] = Mix(hashes[i], uint64(n))
		}
	case layout == types.LayoutBytes && v.Nulls == nil:
		for i, s := range v.Strings()[:len(hashes)] {
			hashes[i] = Mix(hashes[i], xxh3.HashString(s))
		}
	default:
		for i := range hashes {
			hashes[i] = Mix(hashes[i], v.word(i))
		}
	}
}

// word stands for one row in a hash.
func (v *Vector) word(row int) uint64 {
	if v.IsNull(row) {
		return nullWord
	}
	from, to := row, row+1
	switch v.Type.Layout() {
	case types.LayoutInt:
		if n := v.Decimal(row); !n.IsInt64() {
			return Mix(Mix(0, n.Lo), uint64(n.Hi))
		}
		return uint64(v.Ints[row])
	case types.LayoutFloat:
		return uint64(types.FloatKey(v.Floats()[row]))
	case types.LayoutBytes:
		return xxh3.HashString(v.StringAt(row))
	case types.LayoutList:
		span := v.Span(row)
		from, to = int(span.From), int(span.To)
	}
	var hash uint64
	for i := from; i < to; i++ {
		for _, child := range v.Children {
			hash = Mix(hash, child.word(i))
		}
	}
	return hash
}
