package join

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
)

// candidates is what an index proposes for a probe batch: for probe row rows[i],
// the build rows order[from[i]:to[i]]. It hands them out as pairs, a batch at a time.
type candidates struct {
	rows, from, to []int32
	order          []int32 // nil for the build rows' own order
	// single says that each span is one row long and rows has no repeats. Then to is not filled.
	single  bool
	scratch []uint64
}

func (c *candidates) resize(n int) {
	c.rows, c.from, c.to = memory.Resize(c.rows, n), memory.Resize(c.from, n), memory.Resize(c.to, n)
}

func (c *candidates) add(row, from, to int32) {
	if from < to {
		c.rows, c.from, c.to = append(c.rows, row), append(c.from, from), append(c.to, to)
	}
}

// pairWithAll proposes the first count rows of order for each of the given probe rows.
func (c *candidates) pairWithAll(rows, order []int32, count int) {
	c.resize(0)
	c.order, c.single = order, false
	for _, row := range rows {
		c.add(row, 0, int32(count))
	}
}

// pairCount returns how many pairs the spans hold.
func (c *candidates) pairCount() int64 {
	if c.single {
		return int64(len(c.rows))
	}
	var pairs int64
	for i, from := range c.from {
		pairs += int64(c.to[i] - from)
	}
	return pairs
}

// keepStripe cuts each span into equal stripes and keeps one, so that workers can share a batch.
func (c *candidates) keepStripe(stripe, stripes int) {
	if c.single {
		if stripe > 0 {
			c.resize(0)
		}
		return
	}
	for i, from := range c.from {
		length := int(c.to[i] - from)
		c.from[i], c.to[i] = from+int32(length*stripe/stripes), from+int32(length*(stripe+1)/stripes)
	}
}

// pairs is rows of the two sides, side by side.
type pairs struct {
	probe, build []int32
}

func (p pairs) first(n int) pairs { return pairs{p.probe[:n], p.build[:n]} }

// shortSpan is the length up to which a span is written without a loop. Buffers of pairs have that much spare room.
const shortSpan = 4

// expand writes the pairs of the spans from number at onwards to out, up to limit, and returns
// their number and the first span that has pairs left. Its build rows are still positions in order.
func (c *candidates) expand(at int, out pairs, limit int) (n, next int) {
	rows, from, to := c.rows, c.from[:len(c.rows)], c.to[:len(c.rows)]
	for ; at < len(rows) && n < limit; at++ {
		row, start := rows[at], from[at]
		take := min(int(to[at]-start), limit-n)
		for k := 0; k < take; k += shortSpan {
			*(*[shortSpan]int32)(out.probe[n+k:]) = [shortSpan]int32{row, row, row, row}
			first := start + int32(k)
			*(*[shortSpan]int32)(out.build[n+k:]) = [shortSpan]int32{first, first + 1, first + 2, first + 3}
		}
		n += take
		if end := start + int32(take); end < to[at] {
			from[at] = end
			break
		}
	}
	return n, at
}

// nibble is expand for probe rows that need only one match: it takes at most quota pairs of each span.
func (c *candidates) nibble(at int, out pairs, limit, quota int) (n, next int) {
	for ; at < len(c.rows) && n < limit; at++ {
		for take := min(int(c.to[at]-c.from[at]), quota, limit-n); take > 0; take-- {
			out.probe[n], out.build[n] = c.rows[at], c.from[at]
			c.from[at]++
			n++
		}
	}
	return n, at
}

// dropSettled removes the spans that are used up or whose probe row has its match.
func (c *candidates) dropSettled(matched []bool) {
	kept := 0
	for i, row := range c.rows {
		c.rows[kept], c.from[kept], c.to[kept] = row, c.from[i], c.to[i]
		if !matched[row] && c.from[i] < c.to[i] {
			kept++
		}
	}
	c.resize(kept)
}

// resolve turns positions in order into build rows.
func (c *candidates) resolve(positions []int32) {
	if order := c.order; order != nil {
		for i, position := range positions {
			positions[i] = order[position]
		}
	}
}

// rowsWhere lists, in rows' array, the positions where flags holds want.
func rowsWhere(flags []bool, want bool, rows []int32) []int32 {
	rows = memory.Resize(rows, len(flags))
	found := 0
	for i, flag := range flags {
		rows[found] = int32(i)
		if flag == want {
			found++
		}
	}
	return rows[:found]
}
