package join

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

const (
	// longGroup is the size of the average row's group from which searching it beats comparing with all of it.
	longGroup = 32
	// lengthClassBits makes the intervals of one class differ in length by a factor of 16 at most.
	lengthClassBits = 4
)

func hasLongGroups(starts []int32) bool {
	var squares int64
	for g := 1; g < len(starts); g++ {
		size := int64(starts[g] - starts[g-1])
		squares += size * size
	}
	return squares > 0 && squares >= longGroup*int64(starts[len(starts)-1])
}

// rangeIndex narrows a group of build rows, seen as intervals, to those that may satisfy rangeBounds.
// Each group is cut into runs of intervals of like length, so that a long one does not widen the search
// for all. A run is sorted by start. All slices are indexed by position in the grouping's order.
type rangeIndex struct {
	start  []int64
	reach  []int64 // the greatest end from the run's first position to this one
	runEnd []int32 // at a run's first position
}

type interval struct {
	start, end int64
	class, row int32
}

// narrowed adds a range index to a route whose spans are whole groups of g, and reorders g for it.
func (r *run) narrowed(inner route, held *vector.Batch, g *grouping, bounds rangeBounds) route {
	ends, err := r.evaluate([]logical.Expr{cmp.Or(bounds.start, bounds.end), cmp.Or(bounds.end, bounds.start)}, held)
	if err != nil {
		return inner
	}
	x := newRangeIndex(g, ordinals(ends.Cols[0], math.MaxInt64, nil), ordinals(ends.Cols[1], math.MinInt64, nil))
	outer := inner
	outer.newFinder = func() (finder, error) {
		findGroups, err := inner.newFinder()
		if err != nil {
			return nil, err
		}
		limits := []logical.Expr{
			cmp.Or(bounds.atMost, logical.Expr(logical.Int(types.Int64, math.MaxInt64))),
			cmp.Or(bounds.atLeast, logical.Expr(logical.Int(types.Int64, math.MinInt64))),
		}
		list, err := expr.CompileList(limits, r.probe.Columns, r.q.Settings)
		var groups candidates
		var atMost, atLeast []int64
		return func(b *vector.Batch, codes []uint64, c *candidates) {
			values, err := list.Eval(b)
			if err != nil {
				findGroups(b, codes, c)
				return
			}
			findGroups(b, codes, &groups)
			atMost, atLeast = ordinals(values.Cols[0], math.MinInt64, atMost), ordinals(values.Cols[1], math.MaxInt64, atLeast)
			x.narrow(&groups, atMost, atLeast, c)
		}, err
	}
	return outer
}

func newRangeIndex(g *grouping, start, end []int64) *rangeIndex {
	n := int(g.starts[len(g.starts)-1])
	if g.order == nil {
		g.order = slices.Clone(vector.AllRows(n))
	}
	x := &rangeIndex{start: memory.Make[int64](n), reach: memory.Make[int64](n), runEnd: memory.Make[int32](n)}
	var intervals []interval
	for group, first := range g.starts[:len(g.starts)-1] {
		rows := g.order[first:g.starts[group+1]]
		intervals = memory.Resize(intervals, len(rows))
		for i, row := range rows {
			intervals[i] = interval{start: start[row], end: end[row], row: row}
			if end[row] > start[row] {
				intervals[i].class = int32(bits.Len64(uint64(end[row]-start[row])) / lengthClassBits)
			}
		}
		slices.SortFunc(intervals, func(a, b interval) int {
			if a.class != b.class {
				return int(a.class - b.class)
			}
			return cmp.Compare(a.start, b.start)
		})
		run := first
		for i, it := range intervals {
			at := first + int32(i)
			rows[i], x.start[at], x.reach[at] = it.row, it.start, it.end
			if i > 0 && it.class == intervals[i-1].class {
				x.reach[at] = max(it.end, x.reach[at-1])
			} else {
				run = at
			}
			x.runEnd[run] = at + 1
		}
	}
	return x
}

func (x *rangeIndex) narrow(groups *candidates, atMost, atLeast []int64, c *candidates) {
	c.resize(0)
	c.order, c.single = groups.order, false
	for i, row := range groups.rows {
		for run := groups.from[i]; run < groups.to[i]; run = x.runEnd[run] {
			skipped, _ := slices.BinarySearch(x.reach[run:x.runEnd[run]], atLeast[row])
			from := run + int32(skipped)
			c.add(row, from, from+int32(countAtMost(x.start[from:x.runEnd[run]], atMost[row])))
		}
	}
}

// countAtMost counts the sorted values up to limit, in time that grows with the count and not with the slice.
func countAtMost(sorted []int64, limit int64) int {
	if limit == math.MaxInt64 {
		return len(sorted)
	}
	end := 1
	for end < len(sorted) && sorted[end] <= limit {
		end *= 2
	}
	count, _ := slices.BinarySearch(sorted[:min(end, len(sorted))], limit+1)
	return count
}

// ordinals maps values to integers that never contradict their order, though different values may share one.
func ordinals(v *vector.Vector, forNull int64, out []int64) []int64 {
	out = memory.Resize(out, v.Len)
	for i := range out {
		switch {
		case v.IsNull(i):
			out[i] = forNull
		case v.Type.Layout() == types.LayoutFloat:
			out[i] = types.FloatKey(v.Floats()[i])
		case v.Type.Layout() == types.LayoutBytes:
			var prefix [8]byte
			copy(prefix[:], v.StringAt(i))
			out[i] = int64(binary.BigEndian.Uint64(prefix[:])) + math.MinInt64
		case v.Decimal(i).IsInt64():
			out[i] = v.Ints[i]
		default:
			out[i] = math.MaxInt64 ^ v.High[i]>>63
		}
	}
	return out
}
