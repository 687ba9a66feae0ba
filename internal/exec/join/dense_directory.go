package join

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

const (
	// A dense directory takes a quarter of a byte for each possible code. It is used
	// if that fits in cache, or comes to no more for each row than a hash table would take.
	cachedDenseCodes = 4 << 20
	denseCodesPerRow = 128
)

func suitsDense(c *coder, rows int) bool {
	return c.exact() && c.none <= uint64(max(min(cachedDenseCodes, rows<<12), denseCodesPerRow*rows))
}

// denseDirectory numbers the codes that are present in ascending order. Each cell has a bit for each
// of 32 codes and, above those, the count of all earlier codes, so a lookup is one load and no comparison.
type denseDirectory struct {
	cells []uint64
}

// fullDirectory is the directory when every code below none is present: a code is its own group.
type fullDirectory struct {
	none uint64
}

func newDenseDirectory(c *coder, codes []uint64) (directory, grouping) {
	d := denseDirectory{cells: memory.Make[uint64](int(c.none/32 + 1))}
	ascending, previous := true, uint64(0)
	for _, code := range codes {
		d.cells[code/32] |= 1 << (code % 32)
		ascending = ascending && previous <= code
		previous = code
	}
	d.cells[c.none/32] &^= 1 << (c.none % 32)
	distinct := 0
	for i, cell := range d.cells {
		d.cells[i] |= uint64(distinct) << 32
		distinct += bits.OnesCount64(cell)
	}

	var g grouping
	if distinct < len(codes) {
		// The group of none comes out as distinct, which leaves it out.
		groups := memory.Make[int32](len(codes))
		for row, code := range codes {
			groups[row] = rank(d.cells[code/32], code)
		}
		g = groupRows(groups, distinct)
	} else if !ascending {
		g.order = memory.Make[int32](len(codes))
		for row, code := range codes {
			g.order[rank(d.cells[code/32], code)] = int32(row)
		}
	}
	if uint64(distinct) == c.none {
		return fullDirectory{c.none}, g
	}
	return d, g
}

func rank(cell, code uint64) int32 {
	return int32(cell>>32) + int32(bits.OnesCount32(uint32(cell)&(1<<(code%32)-1)))
}

func (d denseDirectory) lookup(codes, scratch []uint64, rows, groups []int32) int {
	cells, groups, scratch := d.cells, groups[:len(rows)], scratch[:len(codes)]
	for i, code := range codes {
		scratch[i] = cells[code/32]
	}
	found := 0
	for i, code := range codes {
		cell := scratch[i]
		rows[found], groups[found] = int32(i), rank(cell, code)
		found += int(cell >> (code % 32) & 1)
	}
	return found
}

func (d fullDirectory) lookup(codes, _ []uint64, rows, groups []int32) int {
	groups = groups[:len(rows)]
	found := 0
	for i, code := range codes {
		rows[found], groups[found] = int32(i), int32(code)
		if code != d.none {
			found++
		}
	}
	return found
}
