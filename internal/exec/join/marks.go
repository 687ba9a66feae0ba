package join

import "github.com/tenon-sql/tenon/internal/base/memory"

// marks has a bit for each row that has found a match.
type marks []uint64

func newMarks(rows int) marks { return memory.Make[uint64]((rows + 63) / 64) }

func (m marks) has(row int32) bool { return m[uint32(row)/64]>>(uint32(row)%64)&1 != 0 }

func (m marks) set(row int32) { m[uint32(row)/64] |= 1 << (uint32(row) % 64) }

// unpack writes the marks from row first onwards as flags.
func (m marks) unpack(first int, flags []bool) {
	for i := range flags {
		flags[i] = m.has(int32(first + i))
	}
}

// pack marks the rows, counted from first, whose flag is set.
func (m marks) pack(first int, flags []bool) {
	for i, flag := range flags {
		if flag {
			m.set(int32(first + i))
		}
	}
}

// longSpan is the length from which it pays to remember how much of a span is marked.
const longSpan = 16

// skipMarked moves the start of each long span past build rows that have their match. Without this, a semi join
// that builds its left side would be quadratic in a key that both sides repeat. passed remembers, under a span's
// first position, how far earlier batches got.
func (c *candidates) skipMarked(m marks, buildRows int, passed *[]int32) {
	for i, from := range c.from {
		if c.to[i]-from < longSpan {
			continue
		}
		if *passed == nil {
			*passed = memory.Make[int32](buildRows)
		}
		at := max(from, (*passed)[from])
		for at < c.to[i] && (c.order == nil && m.has(at) || c.order != nil && m.has(c.order[at])) {
			at++
		}
		(*passed)[from], c.from[i] = at, min(at, c.to[i])
	}
}
