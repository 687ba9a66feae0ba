package aggregates

import (
	"fmt"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// pickRule says when a later row replaces the one that a group holds.
type pickRule struct {
	// direction is lesser or greater to prefer such a last argument, and 0 to go by position alone.
	direction  int
	laterWins  bool
	skipsNulls bool // of the last argument
}

// picks holds one row of arguments, of any types, for each group.
type picks struct {
	pickRule
	slots []int32       // each group's row, counting on into pending past the end of rows
	rows  *vector.Batch // row 0 is NULL and stands for none
	bytes int64         // of rows

	pending []int32 // rows of the batch being offered
	staging *vector.Batch
}

func reduceFirst(call Call) *Reducer { return pickRule{skipsNulls: call.IgnoreNulls}.reduce(call) }

func reduceLast(call Call) *Reducer {
	return pickRule{laterWins: true, skipsNulls: call.IgnoreNulls}.reduce(call)
}

// extremeBy returns the Reduce of min_by or max_by.
func extremeBy(direction int) func(Call) *Reducer {
	return func(call Call) *Reducer {
		call.Args = []logical.Expr{call.Args[0], expr.CollationKey(call.Args[1])}
		return pickRule{direction: direction, laterWins: true, skipsNulls: true}.reduce(call)
	}
}

func (r pickRule) reduce(call Call) *Reducer {
	newState := func() State {
		s := &picks{pickRule: r, staging: vector.NewBatch(logical.TypesOf(call.Args))}
		s.Clear()
		return s
	}
	return &Reducer{family: fmt.Sprint("pick", r), idempotent: r.direction != 0, Args: call.Args, New: newState, Finish: finishPick}
}

func (s *picks) Grow(n int) {
	if had := len(s.slots); n > had {
		s.slots = memory.Extend(s.slots, n)
		clear(s.slots[had:])
	}
}

func (s *picks) Clear() {
	s.slots = s.slots[:0]
	s.rows, s.bytes = vector.NewBatch(s.staging.Types()), 0
	s.rows.Len = 1
	for _, col := range s.rows.Cols {
		col.AppendValue(types.NullValue)
	}
}

func last(cols []*vector.Vector) *vector.Vector { return cols[len(cols)-1] }

func (s *picks) Update(groups []int32, args []*vector.Vector) {
	key := last(args)
	if s.direction != 0 && key.Type.Layout() == types.LayoutBytes {
		s.offerStrings(groups, key)
	} else {
		for i, group := range groups {
			if !s.skipsNulls || !key.IsNull(i) {
				s.offer(group, key, int32(i))
			}
		}
	}
	s.keepPending(args)
}

// offerStrings turns most rows away by their first byte.
func (s *picks) offerStrings(groups []int32, key *vector.Vector) {
	offered, stored := key.Strings(), last(s.rows.Cols).Strings()
	for i, group := range groups {
		slot, text := int(s.slots[group]), offered[i]
		loses := slot < len(stored) && stored[slot] != "" && text != "" && (int(text[0])-int(stored[slot][0]))*s.direction < 0
		if !loses && !key.IsNull(i) {
			s.offer(group, key, int32(i))
		}
	}
}

func (s *picks) Combine(groups []int32, src State, from []int32) {
	other := src.(*picks)
	key := last(other.rows.Cols)
	for i, group := range groups {
		switch row := other.slots[from[i]]; {
		case row == 0:
		case other != s:
			s.offer(group, key, row)
		case s.slots[group] == 0 || s.beats(key, row, key, s.slots[group]):
			s.slots[group] = row
		}
	}
	s.keepPending(other.rows.Cols)
}

func (s *picks) offer(group int32, key *vector.Vector, row int32) {
	switch slot, stored := s.slots[group], int32(s.rows.Len); {
	case slot >= stored:
		if held := &s.pending[slot-stored]; s.beats(key, row, key, *held) {
			*held = row
		}
	case slot == 0 || s.beats(key, row, last(s.rows.Cols), slot):
		s.slots[group] = stored + int32(len(s.pending))
		s.pending = append(s.pending, row)
	}
}

func (r pickRule) beats(later *vector.Vector, laterRow int32, held *vector.Vector, heldRow int32) bool {
	if r.direction != 0 {
		if order := vector.Compare(later, int(laterRow), held, int(heldRow)); order != 0 {
			return order == r.direction
		}
	}
	return r.laterWins
}

// keepPending copies the rows that won, and drops the rows that lost once they are the majority.
func (s *picks) keepPending(offered []*vector.Vector) {
	s.bytes += appendRows(s.rows, offered, s.pending, s.staging)
	s.pending = s.pending[:0]
	if s.rows.Len <= 2*len(s.slots)+64 {
		return
	}
	live := []int32{0}
	for group, slot := range s.slots {
		if slot != 0 {
			s.slots[group] = int32(len(live))
			live = append(live, slot)
		}
	}
	old := s.rows
	s.rows = vector.NewBatch(old.Types())
	s.rows.AppendRows(old, live)
	s.bytes = s.rows.Bytes()
}

// appendRows copies some rows of cols to the end of to, and returns their size.
func appendRows(to *vector.Batch, cols []*vector.Vector, rows []int32, staging *vector.Batch) int64 {
	staging.Gather(&vector.Batch{Cols: cols}, rows)
	to.Append(staging)
	return staging.Bytes()
}

func (s *picks) Columns() []types.Type { return append(s.rows.Types(), types.Bool) }

func (s *picks) slotsOf(groups []int32) []int32 {
	slots := make([]int32, len(groups))
	for i, group := range groups {
		slots[i] = s.slots[group]
	}
	return slots
}

func (s *picks) Save(groups []int32, out []*vector.Vector) {
	slots, present := s.slotsOf(groups), last(out)
	for i, col := range s.rows.Cols {
		out[i].Gather(col, slots)
	}
	present.Reset(len(slots))
	for i, slot := range slots {
		present.Ints[i] = bit(slot != 0)
	}
}

func (s *picks) Load(saved []*vector.Vector) {
	s.Clear()
	present := last(saved)
	s.bytes = appendRows(s.rows, saved, vector.AllRows(present.Len), s.staging)
	for group, isPresent := range present.Ints {
		s.slots = append(s.slots, int32(isPresent)*int32(group+1))
	}
}

func (s *picks) Bytes() int64 { return 4*int64(cap(s.slots)) + s.bytes*3/2 }

func finishPick(s State, groups []int32, out *vector.Vector) error {
	picked := s.(*picks)
	out.Share(picked.rows.Cols[0], picked.slotsOf(groups))
	return nil
}
