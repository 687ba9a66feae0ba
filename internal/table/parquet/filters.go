package parquet

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

const (
	// An optional filter that passes more than uselessShare of leastSample rows rests for restWindows.
	// It is then tried again, because rows that it would drop are often stored together.
	uselessShare = 0.85
	leastSample  = 2048
	restWindows  = 16
	// reorderWindows is how often the stages are sorted by what they have been seen to drop.
	reorderWindows = 8
)

// filter is one condition of a request.
type filter struct {
	reading.Filter
	predicate reading.Predicate
	// implied says that the filter is optional and that by the statistics every row of the row group passes.
	// Statistics may be wrong, so no other filter is left out for them.
	implied bool
	// resting counts the windows that an optional filter still sits out.
	resting int
	tally
}

// tally counts the rows that were tested and those that passed.
type tally struct{ seen, passed int }

func (t *tally) add(seen, passed int) { t.seen, t.passed = t.seen+seen, t.passed+passed }

func (f *filter) isNotNull() bool { return f.Exact && len(f.Bounds) == 1 && isOpen(f.Bounds[0]) }

// filters narrows a window to the rows that pass a request's filters, in the order that seems to do so most cheaply.
type filters struct {
	reader  *reader
	stages  []*stage
	windows int
	rows    []int32
}

func newFilters(r *reader) (*filters, error) {
	fs := &filters{reader: r}
	for _, requested := range r.scan.request.Filters {
		predicate, err := requested.New()
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(fs.stages, func(s *stage) bool { return slices.Equal(s.all[0].Columns, requested.Columns) })
		if at < 0 {
			at, fs.stages = len(fs.stages), append(fs.stages, newStage(r.project(requested.Columns), r.scan.request.BatchRows))
		}
		fs.stages[at].all = append(fs.stages[at].all, &filter{Filter: requested, predicate: predicate})
		for _, limit := range requested.Bounds {
			if s := r.slotOf(limit.Column); s != nil {
				s.limits = append(s.limits, limit)
			}
		}
	}
	return fs, nil
}

func (fs *filters) startGroup() {
	for _, s := range fs.stages {
		for _, f := range s.all {
			f.implied = f.Optional && f.Exact && len(f.Bounds) > 0 && !slices.ContainsFunc(f.Bounds, fs.mayFail)
		}
		s.chooseActive()
		s.cost = 0
		for _, column := range s.input.slots {
			s.cost += fs.cost(column, len(s.input.slots) == 1)
		}
	}
}

// mayFail reports whether a row of the row group may be outside a bound.
func (fs *filters) mayFail(limit reading.Bound) bool {
	s := fs.reader.slotOf(limit.Column)
	return s == nil || s.flat == nil || !s.flat.bounds.within(s.flat.info.Statistics, limit)
}

// cost returns about how many nanoseconds a filter spends on a row of a column.
// Decompression counts only for a column that would not be read otherwise.
func (fs *filters) cost(s *slot, alone bool) float64 {
	cost := 2.0
	switch {
	case s.flat == nil:
		return 50
	case alone && s.flat.info.DictionaryBytes > 0:
		cost = 1
	case s.Type.Layout() == types.LayoutBytes:
		cost = 10
	}
	if !slices.Contains(fs.reader.output.slots, s) {
		cost += float64(s.flat.info.Pages.Size) / float64(s.flat.info.Values) / 2
	}
	return cost
}

// apply returns those of a window's rows that pass.
func (fs *filters) apply(rows []int32) ([]int32, error) {
	if len(fs.stages) == 0 {
		return rows, nil
	}
	if fs.windows++; fs.windows%reorderWindows == 2 {
		fs.reorder()
	}
	fs.rows = memory.Resize(fs.rows, len(rows))
	for _, s := range fs.stages {
		if len(s.active) > 0 && len(rows) > 0 {
			kept, err := s.apply(fs.rows, rows)
			if err != nil {
				return nil, err
			}
			s.add(len(rows), kept)
			rows = fs.rows[:kept]
		}
		s.review()
	}
	return rows, nil
}

// reorder puts first the stages that drop the most rows for their cost.
func (fs *filters) reorder() {
	slices.SortStableFunc(fs.stages, func(a, b *stage) int { return cmp.Compare(b.benefit(), a.benefit()) })
	for _, s := range fs.stages {
		s.seen, s.passed = s.seen-s.seen/4, s.passed-s.passed/4
	}
}

func (s *stage) benefit() float64 {
	return float64(s.seen-s.passed+1) / float64(s.seen+2) / (s.cost + 0.1)
}

// review rests and wakes the stage's optional filters after a window.
func (s *stage) review() {
	changed := false
	for _, f := range s.all {
		switch {
		case f.resting > 0:
			f.resting--
			changed = changed || f.resting == 0
		case f.Optional && f.seen >= leastSample:
			if float64(f.passed) > uselessShare*float64(f.seen) {
				f.resting, changed = restWindows, true
			}
			f.tally = tally{}
		}
	}
	if changed {
		s.chooseActive()
	}
}
