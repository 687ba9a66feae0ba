package window

import (
	"cmp"
	"sort"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
)

// holistic computes an aggregate function whose state grows with the frame. Its results may be large,
// so it may yield a page's rows a few at a time.
type holistic struct {
	framer
	function *aggregates.Reducer
	follower aggregates.Follower
	columns  []int
	cursor   cursor
	picked   vector.Batch
	args     *vector.Batch

	// The distinct frames of the page, and the number among them of each row's.
	distinct []aggregates.Frame
	slots    []int32
	results  *vector.Vector
}

func (h *holistic) start(s *segment) {
	h.framer.start(s)
	h.cursor.start(s)
	rows := &aggregates.Sequence{
		Len: s.rows, BatchRows: s.q.BatchRows, Read: h.read, Account: s.account, Afford: s.q.Afford,
		NewSorter: func(columns []types.Type, order vector.Order) aggregates.Sorter {
			return sorting.NewSorter(s.q, columns, order, s.account, s.metrics)
		},
	}
	h.follower = h.function.Follow(rows, h.low.Unbounded && h.high.Unbounded)
}

func (h *holistic) read(frame aggregates.Frame) (*vector.Batch, error) {
	s, row := h.cursor.segment, h.cursor.seek(frame.Start)
	h.picked.Pick(h.cursor.page, h.columns)
	n := vector.Fit(h.picked.Cols, row, row+min(frame.Len(), h.cursor.end-frame.Start, s.q.BatchRows), vector.BatchBytes)
	h.args.Slice(&h.picked, row, row+n)
	return h.args, cmp.Or(s.err, s.q.Context.Err())
}

func (h *holistic) compute(p *place, out *vector.Vector) error {
	if p.done == 0 {
		h.distinct, h.slots = h.distinct[:0], h.slots[:0]
		for i, frame := range h.at(p) {
			if i == 0 || frame != h.frames[i-1] {
				h.distinct = append(h.distinct, frame)
			}
			h.slots = append(h.slots, int32(len(h.distinct)-1))
		}
	}
	slots := h.slots[p.done:]
	first := slots[0]
	if err := cmp.Or(h.cursor.segment.err, h.follower.Compute(h.distinct[first:], h.results)); err != nil {
		return err
	}
	slots = slots[:sort.Search(len(slots), func(i int) bool { return int(slots[i]-first) >= h.results.Len })]
	for i := range slots {
		slots[i] -= first
	}
	out.Share(h.results, slots)
	return nil
}
