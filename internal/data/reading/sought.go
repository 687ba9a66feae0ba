package reading

import (
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// passesPerSort is about how many passes over some values cost what sorting them does.
const passesPerSort = 64

// Sought is values to look for in files, such as a join's keys or the list of an IN. Several goroutines may use it.
// Most tables have few files, so the values are sorted only once searching them in turn has cost as much.
type Sought struct {
	values *vector.Vector
	tried  atomic.Int64
	// sorted returns the rows that are not NULL, in the order of their values.
	sorted func() []int32
}

// NewSought takes a flat vector of a type without parts, which must stay unchanged.
func NewSought(values *vector.Vector) *Sought {
	return &Sought{values: values, sorted: sync.OnceValue(func() []int32 {
		rows := slices.DeleteFunc(slices.Clone(vector.AllRows(values.Len)), func(row int32) bool { return values.IsNull(int(row)) })
		slices.SortFunc(rows, func(a, b int32) int { return vector.Compare(values, int(a), values, int(b)) })
		return rows
	})}
}

// MayBeIn reports whether a column of a file may have one of the values.
func (s *Sought) MayBeIn(file Contents, column int) bool {
	r := file.Range(column)
	if r.OnlyNulls {
		return false
	} else if s.tried.Load() > passesPerSort*int64(s.values.Len) {
		return s.anyAllowed(file, column, s.within(r))
	}
	at := s.firstAllowed(file, column, r)
	s.tried.Add(int64(at))
	return at < s.values.Len
}

// firstAllowed returns the first row whose value the file may have, or the number of rows.
func (s *Sought) firstAllowed(file Contents, column int, r Range) int {
	v := s.values
	hasSpan := v.Type.Layout() == types.LayoutInt && !v.Type.IsWide() && !r.Min.Null && !r.Max.Null
	for row := range v.Len {
		if hasSpan && (v.Ints[row] < r.Min.Int || v.Ints[row] > r.Max.Int) || v.IsNull(row) {
			continue
		}
		value := v.Value(row)
		if bound := (Bound{Column: column, Min: value, Max: value}); !bound.Excludes(v.Type, r.Min, r.Max) && !file.Excludes(bound) {
			return row
		}
	}
	return v.Len
}

// within returns the sorted rows whose values are in a range.
func (s *Sought) within(r Range) []int32 {
	rows := s.sorted()
	order := func(at int, end types.Value) int { return s.values.Type.Compare(s.values.Value(int(rows[at])), end) }
	if !r.Min.Null {
		rows = rows[sort.Search(len(rows), func(at int) bool { return order(at, r.Min) >= 0 }):]
	}
	if !r.Max.Null {
		rows = rows[:sort.Search(len(rows), func(at int) bool { return order(at, r.Max) > 0 })]
	}
	return rows
}

// anyAllowed halves sorted rows, so that the file can exclude a run of them at once.
func (s *Sought) anyAllowed(file Contents, column int, rows []int32) bool {
	if len(rows) == 0 || file.Excludes(Bound{Column: column, Min: s.values.Value(int(rows[0])), Max: s.values.Value(int(rows[len(rows)-1]))}) {
		return false
	}
	half := len(rows) / 2
	return half == 0 || s.anyAllowed(file, column, rows[:half]) || s.anyAllowed(file, column, rows[half:])
}
