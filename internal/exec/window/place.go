package window

import (
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
)

// place is the rows that are being computed: n of them from position from, which is a row of page.
type place struct {
	from, n           int
	page              *vector.Batch
	row               int
	partitions, peers runs
	// done counts those of the rows that have been passed on.
	done int

	cursor cursor
	copied vector.Batch
}

func (p *place) start(s *segment) {
	p.cursor.start(s)
	p.partitions.start(s, startsPartition)
	p.peers.start(s, startsPeers)
}

// moveTo takes as many rows as make a batch of the columns that are copied.
func (p *place) moveTo(from int, copied []int) {
	c := &p.cursor
	p.from, p.row, p.done = from, c.seek(from), 0
	p.copied.Pick(c.page, copied)
	p.page, p.n = c.page, vector.Fit(p.copied.Cols, p.row, p.row+min(c.end-from, c.segment.q.BatchRows), vector.BatchBytes)
	p.partitions.fill(from, p.n)
	p.peers.fill(from, p.n)
}

// runs finds, for each row, the stretch between two marks that holds it.
type runs struct {
	of      []aggregates.Frame
	level   int64
	current aggregates.Frame
	cursor  cursor
}

func (r *runs) start(s *segment, level int64) {
	r.cursor.start(s)
	r.level, r.current = level, aggregates.Frame{}
}

func (r *runs) fill(from, n int) {
	r.of = memory.Resize(r.of, n)
	for i := range r.of {
		if from+i == r.current.End {
			r.current = aggregates.Frame{Start: from + i, End: r.nextMark(from + i + 1)}
		}
		r.of[i] = r.current
	}
}

func (r *runs) nextMark(position int) int {
	for c := &r.cursor; position < c.segment.rows; position = c.end {
		row := c.seek(position)
		for i, mark := range marksOf(c.page)[row : c.end-c.first] {
			if mark >= r.level {
				return position + i
			}
		}
	}
	return position
}

// framer finds the frame of each row. Neither end of a frame ever moves back.
type framer struct {
	low, high edge
	frames    []aggregates.Frame
}

// edge is one end of a frame.
type edge struct {
	logical.FrameBound
	byRange bool
	// past is 1 for the high end, which lies after the last row of the frame.
	past int
	// For a RANGE with a distance: the columns of the order's key and of this end's value, and the row reached.
	order       vector.Order
	key, target int
	reached     int
	cursor      cursor
}

func newFramer(frame logical.Frame, order vector.Order, columns *sorting.Columns) framer {
	newEdge := func(bound logical.FrameBound, past int) edge {
		e := edge{FrameBound: bound, byRange: frame.ByRange, past: past}
		if bound.Key != nil {
			e.order = vector.Order{{Descending: order[0].Descending, NullsFirst: order[0].NullsFirst}}
			e.key, e.target = order[0].Column, columns.Add(bound.Key)
		}
		return e
	}
	return framer{low: newEdge(frame.Start, 0), high: newEdge(frame.End, 1)}
}

func (f *framer) start(s *segment) {
	f.low.reached, f.high.reached = 0, 0
	f.low.cursor.start(s)
	f.high.cursor.start(s)
}

// at returns the frames of p's rows. They last until the next call.
func (f *framer) at(p *place) []aggregates.Frame {
	f.frames = memory.Resize(f.frames, p.n)
	for i := range f.frames {
		start := f.low.locate(p, i)
		f.frames[i] = aggregates.Frame{Start: start, End: max(start, f.high.locate(p, i))}
	}
	return f.frames
}

func (e *edge) locate(p *place, i int) int {
	around := p.partitions.of[i]
	switch {
	case e.Unbounded:
	case !e.byRange:
		return min(max(p.from+i+int(e.Rows)+e.past, around.Start), around.End)
	case e.Key == nil:
		around = p.peers.of[i]
	default:
		for e.reached = max(e.reached, around.Start); e.reached < around.End; e.reached++ {
			if e.compare(e.cursor.seek(e.reached), p.page, p.row+i) >= e.past {
				break
			}
		}
		return e.reached
	}
	return around.Start + e.past*around.Len()
}

// compare says whether a row of the cursor's page lies before, at or after this end of the current row's frame.
func (e *edge) compare(row int, page *vector.Batch, current int) int {
	keys, targets := e.cursor.page.Cols[e.key], page.Cols[e.target]
	if e.Shift == (types.Int128{}) || keys.IsNull(row) || targets.IsNull(current) {
		return e.order.Compare(e.cursor.page.Cols[e.key:], row, page.Cols[e.target:], current)
	}
	target, ok := decimal.Add(targets.Decimal(current), e.Shift)
	order := keys.Decimal(row).Cmp(target)
	if !ok {
		order = -decimal.Sign(e.Shift)
	}
	if s := e.cursor.segment; keys.Type.Kind != types.KindDecimal && !holds(keys.Type, target) && s.err == nil {
		s.err = errBeyond(keys.Type, targets.Decimal(current), e.Shift, target)
	}
	if e.order[0].Descending {
		return -order
	}
	return order
}

// holds reports whether an integer type has the value n.
func holds(t types.Type, n types.Int128) bool {
	switch value := int64(n.Lo); t.Kind {
	case types.KindInt8:
		return n == types.Widen(int64(int8(value)))
	case types.KindInt16:
		return n == types.Widen(int64(int16(value)))
	case types.KindInt32:
		return n == types.Widen(int64(int32(value)))
	}
	return n.IsInt64()
}

func errBeyond(t types.Type, key, shift, bound types.Int128) error {
	overflow := diag.ArithmeticOverflow.With("overflow", "")
	if t.Kind == types.KindInt8 || t.Kind == types.KindInt16 {
		overflow = diag.BinaryArithmeticOverflow.With(key.Big(), "+", shift.Big(), "try_add")
	}
	return overflow.Errorf("a window's RANGE frame reaches %s, which overflows %s; cast its ORDER BY key to a wider type", bound.Big(), t)
}
