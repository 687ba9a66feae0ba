package window

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
)

const none = -1

// pick yields the value of the n-th row from one end of a frame.
type pick struct {
	framer
	nth              int // counted from 0
	fromEnd          bool
	skipsNulls       bool
	column, fallback int // the second is none for NULL

	before, chosen tally
	values         cursor
	positions      []int
	rows, slots    []int32
	distinct       *vector.Vector
}

func (p *plan) compilePick(row aggregates.Pick, columns *sorting.Columns) func() function {
	f := pick{
		framer: newFramer(row.Frame, p.order, columns), nth: row.Nth, fromEnd: row.FromEnd, skipsNulls: row.SkipsNulls,
		column: columns.Add(row.Value), fallback: none,
	}
	if row.Fallback != nil {
		f.fallback = columns.Add(row.Fallback)
		p.copied = append(p.copied, f.column, f.fallback)
	}
	return func() function {
		own := f
		return &own
	}
}

func (f *pick) start(s *segment) {
	f.framer.start(s)
	f.before.start(s, f.column)
	f.chosen.start(s, f.column)
	f.values.start(s)
}

func (f *pick) compute(p *place, out *vector.Vector) error {
	f.positions = memory.Resize(f.positions, p.n)
	for i, frame := range f.at(p) {
		from, step := frame.Start, f.nth
		if f.fromEnd {
			from, step = frame.End, -f.nth-1
		}
		position := from + step
		if f.skipsNulls {
			position = f.chosen.positionOf(f.before.countTo(from) + step)
		}
		if position < frame.Start || position >= frame.End {
			position = none
		}
		f.positions[i] = position
	}
	if out.Type.Layout() <= types.LayoutFloat || f.fallback != none {
		f.fetch(p, f.positions, out)
		return nil
	}
	if whole := f.values.segment.batch; whole != nil {
		f.share(whole.Cols[f.column], out)
		return nil
	}
	// A value may be long, so it is copied once however many rows pick it.
	distinct := f.positions[:0]
	f.slots = f.slots[:0]
	for i, position := range f.positions {
		if i == 0 || position != distinct[len(distinct)-1] {
			distinct = append(distinct, position)
		}
		f.slots = append(f.slots, int32(len(distinct)-1))
	}
	if f.distinct == nil {
		f.distinct = vector.New(out.Type)
	}
	f.fetch(p, distinct, f.distinct)
	out.Share(f.distinct, f.slots)
	return nil
}

// share picks from a column that stays in memory, and copies no value.
func (f *pick) share(col, out *vector.Vector) {
	f.rows = f.rows[:0]
	for _, position := range f.positions {
		f.rows = append(f.rows, int32(max(position, 0)))
	}
	out.Share(col, f.rows)
	out.Const = false
	for i, position := range f.positions {
		if position == none {
			out.SetNull(i)
		}
	}
}

// fetch copies the values at positions, a stretch from one source at a time.
func (f *pick) fetch(p *place, positions []int, out *vector.Vector) {
	out.Reset(0)
	for out.Len < len(positions) {
		f.rows = f.rows[:0]
		switch next := positions[out.Len:]; {
		case next[0] != none:
			f.values.seek(next[0])
			for i := 0; i < len(next) && f.values.holds(next[i]); i++ {
				f.rows = append(f.rows, int32(next[i]-f.values.first))
			}
			out.AppendRows(f.values.page.Cols[f.column], f.rows)
		case f.fallback == none:
			out.AppendValue(types.NullValue)
		default:
			f.rows = append(f.rows, int32(p.row+out.Len))
			out.AppendRows(p.page.Cols[f.fallback], f.rows)
		}
	}
}

// tally counts the values of a column that are not NULL, up to a position that only moves forward.
type tally struct {
	cursor          cursor
	column          int
	position, count int
}

func (t *tally) start(s *segment, column int) {
	t.cursor.start(s)
	t.column, t.position, t.count = column, 0, 0
}

func (t *tally) atValue() bool {
	row := t.cursor.seek(t.position)
	return !t.cursor.page.Cols[t.column].IsNull(row)
}

func (t *tally) countTo(position int) int {
	for ; t.position < position; t.position++ {
		if t.atValue() {
			t.count++
		}
	}
	return t.count
}

// positionOf returns where the value with n others before it is, or a position outside the segment.
func (t *tally) positionOf(n int) int {
	if n < 0 {
		return none
	}
	for ; t.position < t.cursor.segment.rows; t.position++ {
		if t.atValue() {
			if t.count == n {
				break
			}
			t.count++
		}
	}
	return t.position
}
