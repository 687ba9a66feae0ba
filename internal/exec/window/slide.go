package window

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr/aggregates"
)

// slider is the memory for frames whose start moves.
type slider struct {
	// cuts is where frames start or end. The rows between two cuts are a leaf.
	cuts []int
	// pages has a group for each of the first pageCount pages, so that a wide leaf is not read for each batch again.
	pages               aggregates.State
	pageCount, pageRows int
}

func (s *slider) start(rows *segment) {
	s.pages.Clear()
	s.pageCount, s.pageRows = 0, rows.q.BatchRows
	// Long rows come in short batches, each of which reads parts of two pages.
	if rows.file != nil {
		const blocksPerPage = 8
		s.pageRows = min(s.pageRows, blocksPerPage*rows.rows/rows.file.Blocks())
	}
}

// slide builds each frame from two parts, whatever its width: the leaves from its start up to a pivot, and those
// from the pivot on. The pivot moves to a frame's end whenever the frame's start has reached it.
func (a *aggregate) slide() {
	count, cuts := len(a.distinct), a.cut()
	leaves, tails := count, count+len(cuts) // the first groups of each kind
	a.state.Grow(tails + count)
	for leaf := range len(cuts) - 1 {
		a.readLeaf(leaves+leaf, aggregates.Frame{Start: cuts[leaf], End: cuts[leaf+1]})
	}
	var first, end, pivot, tail int
	for k, frame := range a.distinct {
		for cuts[first] < frame.Start {
			first++
		}
		reached := end
		for cuts[end] < frame.End {
			end++
		}
		if first == end {
			continue
		}
		if first >= pivot {
			pivot, reached, tail = end, end, tails+k
			for leaf := end - 2; leaf >= first; leaf-- {
				a.pair(leaves+leaf, leaves+leaf+1)
			}
		}
		for leaf := reached; leaf < end; leaf++ {
			a.pair(tail, leaves+leaf)
		}
		a.pair(k, leaves+first)
		a.pair(k, tail)
	}
	a.combinePairs()
}

// cut merges the frames' starts with their ends.
func (a *aggregate) cut() []int {
	cuts, ending := a.slider.cuts[:0], a.distinct
	for _, frame := range a.distinct {
		for ; ending[0].End < frame.Start; ending = ending[1:] {
			cuts = append(cuts, ending[0].End)
		}
		cuts = append(cuts, frame.Start)
	}
	for _, frame := range ending {
		cuts = append(cuts, frame.End)
	}
	a.slider.cuts = slices.Compact(cuts)
	return a.slider.cuts
}

func (a *aggregate) readLeaf(group int, rows aggregates.Frame) {
	s, size := &a.slider, a.slider.pageRows
	if rows.Len() < 2*size {
		a.feeder.add(a.state, group, rows)
		return
	}
	whole := aggregates.Frame{Start: (rows.Start + size - 1) / size, End: rows.End / size}
	a.feeder.add(a.state, group, aggregates.Frame{Start: rows.Start, End: whole.Start * size})
	a.feeder.flush(a.state)
	s.pages.Grow(whole.End)
	for ; s.pageCount < whole.End; s.pageCount++ {
		a.feeder.add(s.pages, s.pageCount, aggregates.Frame{Start: s.pageCount * size, End: (s.pageCount + 1) * size})
	}
	a.feeder.flush(s.pages)
	pages := make([]int32, whole.Len())
	for i := range pages {
		pages[i] = int32(whole.Start + i)
	}
	a.state.Combine(slices.Repeat([]int32{int32(group)}, len(pages)), s.pages, pages)
	a.feeder.add(a.state, group, aggregates.Frame{Start: whole.End * size, End: rows.End})
}
