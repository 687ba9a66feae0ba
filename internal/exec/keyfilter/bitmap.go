package keyfilter

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// bitmap is an exact set of integers. Bit number size, one past the greatest key, is never set.
type bitmap struct {
	low   int64
	size  uint64
	words []uint32
}

func newBitmap(keys *vector.Vector, low, high int64) *bitmap {
	size := uint64(high-low) + 1
	words := memory.Make[uint32](int(size/32 + 1))
	for i, key := range keys.Ints {
		if !keys.IsNull(i) {
			bit := uint64(key - low)
			words[bit/32] |= 1 << (bit % 32)
		}
	}
	return &bitmap{low: low, size: size, words: words}
}

// full reports whether the set has every value from its least to its greatest.
func (b *bitmap) full() bool {
	members := 0
	for _, word := range b.words {
		members += bits.OnesCount32(word)
	}
	return uint64(members) == b.size
}

// selectPortable writes to rows the positions, counted from first, of the keys in the set, and returns their number.
func (b *bitmap) selectPortable(keys []int64, first int32, rows []int32) int {
	low, size, words := b.low, b.size, b.words
	found := 0
	for i, key := range keys {
		bit := min(uint64(key-low), size)
		rows[found] = first + int32(i)
		found += int(words[bit/32] >> (bit % 32) & 1)
	}
	return found
}

type bitmapPredicate struct {
	bitmap *bitmap
	rows   []int32
}

// Select may pass a decimal wider than 64 bits for its low word, which an optional filter is free to do.
func (p *bitmapPredicate) Select(b *vector.Batch) ([]int32, error) {
	p.rows = memory.Resize(p.rows, b.Len)
	found := p.bitmap.selectRows(b.Cols[0].Ints, p.rows)
	return dropNulls(b.Cols[0], p.rows[:found]), nil
}
