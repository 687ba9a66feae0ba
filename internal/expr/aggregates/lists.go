package aggregates

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

const noRow = -1

type chain struct{ head, tail int32 }

// lists keeps, in order, the rows of each group whose first argument is not NULL.
type lists struct {
	chains cells[chain]
	rows   *vector.Batch
	next   []int32 // the row after each in its group
	bytes  int64
	// padding is what a result takes for each row beside its values.
	padding int64

	taken   []int32
	staging *vector.Batch
}

func newLists(args []logical.Expr) lists {
	columns := logical.TypesOf(args)
	return lists{chains: cells[chain]{empty: chain{noRow, noRow}}, rows: vector.NewBatch(columns), staging: vector.NewBatch(columns)}
}

// listReducer returns a function whose result for a group is appended to out by result, which may reorder rows.
func listReducer(args []logical.Expr, padding int, result func(cols []*vector.Vector, rows []int32, out *vector.Vector) error) *Reducer {
	newState := func() State {
		s := newLists(args)
		s.padding = int64(padding)
		return &s
	}
	finish := func(state State, groups []int32, out *vector.Vector) error {
		s := state.(*lists)
		out.Reset(0)
		var rows []int32
		for _, group := range groups {
			rows = s.appendRowsOf(rows[:0], group)
			if err := result(s.rows.Cols, rows, out); err != nil {
				return err
			}
		}
		return nil
	}
	return &Reducer{family: fmt.Sprint("list", padding), Args: args, Holistic: true, New: newState, Finish: finish}
}

func (s *lists) Grow(n int) { s.chains.Grow(n) }

func (s *lists) Clear() {
	s.chains.Clear()
	s.rows.Reset(0)
	s.next, s.bytes = s.next[:0], 0
}

// link makes the next row to be stored the last of a group.
func (s *lists) link(group int32) {
	row, c := int32(len(s.next)), &s.chains.cells[group]
	s.next = append(s.next, noRow)
	if c.head == noRow {
		c.head = row
	} else {
		s.next[c.tail] = row
	}
	c.tail = row
}

func (s *lists) appendRowsOf(rows []int32, group int32) []int32 {
	for row := s.chains.cells[group].head; row != noRow; row = s.next[row] {
		rows = append(rows, row)
	}
	return rows
}

func (s *lists) Update(groups []int32, args []*vector.Vector) {
	s.taken = s.taken[:0]
	for i, group := range groups {
		if !args[0].IsNull(i) {
			s.link(group)
			s.taken = append(s.taken, int32(i))
		}
	}
	s.bytes += appendRows(s.rows, args, s.taken, s.staging)
}

func (s *lists) Combine(groups []int32, src State, from []int32) {
	other := src.(*lists)
	s.taken = s.taken[:0]
	for i, group := range groups {
		had := len(s.taken)
		s.taken = other.appendRowsOf(s.taken, from[i])
		for range len(s.taken) - had {
			s.link(group)
		}
	}
	for rows := range slices.Chunk(s.taken, vector.BatchRows) {
		s.bytes += appendRows(s.rows, other.rows.Cols, rows, s.staging)
	}
}

func (s *lists) Columns() []types.Type {
	columns := s.rows.Types()
	for i, t := range columns {
		columns[i] = types.Array(t)
	}
	return columns
}

func (s *lists) Save(groups []int32, out []*vector.Vector) {
	var rows []int32
	offsets := make([]int32, 1, len(groups)+1)
	for _, group := range groups {
		rows = s.appendRowsOf(rows, group)
		offsets = append(offsets, int32(len(rows)))
	}
	for i, list := range out {
		list.Reset(len(groups))
		copy(list.Offsets, offsets)
		list.Children[0].Gather(s.rows.Cols[i], rows)
	}
}

func (s *lists) Load(saved []*vector.Vector) {
	s.Clear()
	s.Grow(saved[0].Len)
	offsets := saved[0].Offsets
	for group := range int32(saved[0].Len) {
		for range offsets[group+1] - offsets[group] {
			s.link(group)
		}
	}
	s.rows.Len = len(s.next)
	for i, list := range saved {
		s.rows.Cols[i].Append(list.Children[0])
	}
	s.bytes = s.rows.Bytes()
}

// Bytes includes room for the copies that saving or finishing makes, since one group may have all the rows.
func (s *lists) Bytes() int64 {
	const copies = 5
	return s.chains.Bytes() + copies*((4+s.padding)*int64(len(s.next))+s.bytes)
}
