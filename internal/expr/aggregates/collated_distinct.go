package aggregates

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The columns of firstSpellings: the keys of the arguments, their place and spelling, and then what is passed on.
const identityColumn, precedenceColumn, passedColumns = 0, 1, 2

// firstSpellings is lists in which, of the rows with equal keys, only the first counts. It drops the others now and then.
type firstSpellings struct {
	lists
	args []logical.Expr
	kept int // rows, when it last did
}

// distinctByKeys returns a reducer that gives another the first of each combination of a call's arguments, in the order of their keys.
func distinctByKeys(call Call, inner *Reducer) *Reducer {
	present, spellings := logical.Expr(logical.Bool(true)), []logical.Expr{call.Place}
	for _, arg := range call.Args {
		spellings = append(spellings, expr.Spelling(arg))
	}
	args := append([]logical.Expr{tuple(append(expr.CollationKeys(call.Args), present)...), tuple(append(spellings, present)...)}, inner.Args...)
	finish := func(state State, groups []int32, out *vector.Vector) error {
		s, passed, values := state.(*firstSpellings), inner.New(), vector.NewBatch(logical.TypesOf(inner.Args))
		passed.Grow(len(groups))
		var rows, targets []int32
		for i, group := range groups {
			for rows = s.appendFirstRowsOf(rows, group); len(targets) < len(rows); {
				targets = append(targets, int32(i))
			}
		}
		for from := 0; from < len(rows); from += vector.BatchRows {
			to := min(from+vector.BatchRows, len(rows))
			values.Gather(&vector.Batch{Cols: s.rows.Cols[passedColumns:]}, rows[from:to])
			passed.Update(targets[from:to], values.Cols)
		}
		return inner.Finish(passed, vector.AllRows(len(groups)), out)
	}
	return &Reducer{Args: args, Holistic: true, New: func() State { return &firstSpellings{lists: newLists(args), args: args} }, Finish: finish}
}

func (s *firstSpellings) appendFirstRowsOf(rows []int32, group int32) []int32 {
	cols, before := s.rows.Cols, len(rows)
	order, compare := vector.Order{{Column: identityColumn}, {Column: precedenceColumn}}, byValue(cols[identityColumn])
	rows = s.appendRowsOf(rows, group)
	slices.SortFunc(rows[before:], func(a, b int32) int { return order.Compare(cols, int(a), cols, int(b)) })
	return rows[:before+len(slices.CompactFunc(rows[before:], func(a, b int32) bool { return compare(a, b) == 0 }))]
}

func (s *firstSpellings) Update(groups []int32, args []*vector.Vector) {
	s.lists.Update(groups, args)
	s.thin()
}

func (s *firstSpellings) Combine(groups []int32, src State, from []int32) {
	s.lists.Combine(groups, &src.(*firstSpellings).lists, from)
	s.thin()
}

// thin drops the later spellings once the rows have doubled.
func (s *firstSpellings) thin() {
	groups := len(s.chains.cells)
	if len(s.next) < 2*s.kept+groups+vector.BatchRows {
		return
	}
	thinned := newLists(s.args)
	thinned.Grow(groups)
	var rows []int32
	for group := range int32(groups) {
		for rows = s.appendFirstRowsOf(rows, group); len(thinned.next) < len(rows); {
			thinned.link(group)
		}
	}
	for part := range slices.Chunk(rows, vector.BatchRows) {
		thinned.bytes += appendRows(thinned.rows, s.rows.Cols, part, thinned.staging)
	}
	s.lists, s.kept = thinned, len(rows)
}
