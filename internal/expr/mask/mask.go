// Package mask holds sets of a batch's rows, one bit for each.
package mask

import (
	"iter"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
)

// Mask has row i if bit i%64 of word i/64 is set. The masks in one operation have the same length.
type Mask []uint64

// Reset makes m an empty set with room for n rows.
func (m *Mask) Reset(n int) {
	*m = memory.Resize(*m, (n+63)/64)
	clear(*m)
}

// Fill makes m the rows 0 to n-1.
func (m *Mask) Fill(n int) {
	*m = memory.Resize(*m, (n+63)/64)
	for i := range *m {
		(*m)[i] = ^uint64(0)
	}
	if n%64 != 0 {
		(*m)[n/64] = 1<<(n%64) - 1
	}
}

// Assign makes m a copy of o.
func (m *Mask) Assign(o Mask) { *m = append((*m)[:0], o...) }

// Has reports whether a row is in m.
func (m Mask) Has(row int) bool { return m[row>>6]>>(row&63)&1 != 0 }

// AddIf adds a row if the condition holds, without a branch.
func (m Mask) AddIf(row int, condition bool) { m[row>>6] |= lanes.Bit(condition) << (row & 63) }

// Keep leaves only the rows that are also in o.
func (m Mask) Keep(o Mask) {
	for i, word := range o[:len(m)] {
		m[i] &= word
	}
}

// Drop removes the rows of o.
func (m Mask) Drop(o Mask) {
	for i, word := range o[:len(m)] {
		m[i] &^= word
	}
}

// Add adds the rows of o.
func (m Mask) Add(o Mask) {
	for i, word := range o[:len(m)] {
		m[i] |= word
	}
}

// Invert makes m the rows of within that it did not have.
func (m Mask) Invert(within Mask) {
	for i, word := range within[:len(m)] {
		m[i] = word &^ m[i]
	}
}

// Count returns the number of rows.
func (m Mask) Count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

// Empty reports whether m has no rows.
func (m Mask) Empty() bool {
	for _, word := range m {
		if word != 0 {
			return false
		}
	}
	return true
}

// All yields the rows in ascending order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// Rows lists the rows in ascending order, in room's array if it is large enough.
func (m Mask) Rows(room []int32) []int32 {
	room = memory.Resize(room, 64*len(m))
	return room[:lanes.Positions(room, m)]
}
