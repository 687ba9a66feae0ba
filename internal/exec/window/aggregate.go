package window

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/sorting"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/logical"
)

// plainRows is the number of rows, over all frames of a batch, up to which each frame is read afresh.
// That adds doubles in the order in which Spark does, and is no slower for narrow frames.
const plainRows = 4 * vector.BatchRows

// aggregate computes an aggregate function once for each distinct frame. Group k of state is the k-th such frame
// of the batch, and later groups hold parts of frames.
type aggregate struct {
	framer
	function  *aggregates.Reducer
	feeder    feeder
	state     aggregates.State
	plainRows int

	distinct []aggregates.Frame
	slots    []int32 // by row, into distinct
	results  *vector.Vector

	// last is the last frame of the batch before. Its state is in carry.
	last  aggregates.Frame
	carry aggregates.State

	to, from []int32 // pairs of groups that are yet to be combined
	slider   slider
}

func (p *plan) compileAggregate(call logical.WindowCall, frames framer, columns *sorting.Columns, settings *conf.Settings) func() function {
	f := aggregates.Compile(call.AggregateCall, settings, sorting.Sort)
	args := make([]int, len(f.Args))
	for i, arg := range f.Args {
		args[i] = columns.Add(arg)
	}
	p.copied = append(p.copied, args...)
	return func() function {
		if f.Holistic {
			return &holistic{framer: frames, function: f, columns: args, args: vector.NewBatch(logical.TypesOf(f.Args)), results: vector.New(call.Column.Type)}
		}
		return &aggregate{
			framer: frames, function: f, state: f.New(), carry: f.New(), results: vector.New(call.Column.Type),
			feeder: feeder{columns: args, args: vector.NewBatch(logical.TypesOf(f.Args))},
			slider: slider{pages: f.New()}, plainRows: p.plainRows,
		}
	}
}

func (a *aggregate) start(s *segment) {
	a.framer.start(s)
	a.feeder.cursor.start(s)
	a.slider.start(s)
	a.last = aggregates.Frame{Start: none, End: none}
}

func (a *aggregate) compute(p *place, out *vector.Vector) error {
	a.distinct, a.slots = a.distinct[:0], a.slots[:0]
	rows := 0
	for i, frame := range a.at(p) {
		if i == 0 || frame != a.distinct[len(a.distinct)-1] {
			a.distinct, rows = append(a.distinct, frame), rows+frame.Len()
		}
		a.slots = append(a.slots, int32(len(a.distinct)-1))
	}
	a.state.Clear()
	switch {
	case rows <= a.plainRows:
		a.readAfresh(a.distinct)
	case a.low.Unbounded:
		a.extend()
	default:
		a.slide()
	}
	groups := vector.AllRows(len(a.distinct))
	a.carry.Clear()
	a.carry.Grow(1)
	a.carry.Combine(groups[:1], a.state, groups[len(groups)-1:])
	a.last = a.distinct[len(a.distinct)-1]
	if err := a.function.Finish(a.state, groups, a.results); err != nil {
		return err
	}
	out.Share(a.results, a.slots)
	return nil
}

func (a *aggregate) readAfresh(frames []aggregates.Frame) {
	a.state.Grow(len(frames))
	for k, frame := range frames {
		a.feeder.add(a.state, k, frame)
	}
	a.feeder.flush(a.state)
}

// extend builds each frame from the one before it, where both have the same start.
func (a *aggregate) extend() {
	count, last := len(a.distinct), a.last
	a.state.Grow(2 * count)
	for k, frame := range a.distinct {
		added := aggregates.Frame{Start: last.End, End: frame.End}
		switch {
		case frame.Start != last.Start:
			a.feeder.add(a.state, k, frame)
		case k == 0:
			a.state.Combine([]int32{0}, a.carry, []int32{0})
			a.feeder.add(a.state, k, added)
		default:
			a.feeder.add(a.state, count+k, added)
			a.pair(k, k-1)
			a.pair(k, count+k)
		}
		last = frame
	}
	a.combinePairs()
}

// pair plans to add group from to group to.
func (a *aggregate) pair(to, from int) {
	a.to, a.from = append(a.to, int32(to)), append(a.from, int32(from))
}

func (a *aggregate) combinePairs() {
	a.feeder.flush(a.state)
	a.state.Combine(a.to, a.state, a.from)
	a.to, a.from = a.to[:0], a.from[:0]
}

// feeder passes stretches of a segment to groups of a state, in batches.
type feeder struct {
	cursor       cursor
	columns      []int
	args         *vector.Batch
	rows, groups []int32
}

func (f *feeder) add(state aggregates.State, group int, rows aggregates.Frame) {
	most := f.cursor.segment.q.BatchRows
	for c := &f.cursor; rows.Len() > 0; {
		if !c.holds(rows.Start) || len(f.rows) == most {
			f.flush(state)
		}
		first := c.seek(rows.Start)
		n := min(rows.Len(), c.end-rows.Start, most-len(f.rows))
		for row := first; row < first+n; row++ {
			f.rows, f.groups = append(f.rows, int32(row)), append(f.groups, int32(group))
		}
		rows.Start += n
	}
}

func (f *feeder) flush(state aggregates.State) {
	if len(f.rows) == 0 {
		return
	}
	for i, column := range f.columns {
		f.args.Cols[i].Share(f.cursor.page.Cols[column], f.rows)
	}
	state.Update(f.groups, f.args.Cols)
	f.rows, f.groups = f.rows[:0], f.groups[:0]
}
