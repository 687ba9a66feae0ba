package aggregates

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Evictor is a state whose result is small however many rows a group has, and which can keep those rows on disk.
type Evictor interface {
	// Evict moves the rows of the state's only group to a sorter, which it makes once and the caller closes.
	// After that the state can still take rows and be finished, but not be saved or combined into another.
	Evict(newSorter func([]types.Type, vector.Order) Sorter) error
}

// Sorter keeps rows in order on disk.
type Sorter interface {
	// AddRun takes some rows of b.
	AddRun(b *vector.Batch, rows []int32) error
	// Each passes all the rows to emit, in order. It may be called again.
	Each(emit func(*vector.Batch) error) error
	Close() error
}

// scan passes a group's rows to visit in ascending order of the first column. It may be called again.
type scan func(visit func(cols []*vector.Vector, rows []int32)) error

// ordered is lists that are read in order.
type ordered struct {
	lists
	sort    Sort
	evicted Sorter // rows of group 0
}

var byFirstColumn = vector.Order{{}}

// orderedReducer returns a function whose result for a group is appended to out by result.
func orderedReducer(args []logical.Expr, sort Sort, result func(rows scan, out *vector.Vector) error) *Reducer {
	finish := func(state State, groups []int32, out *vector.Vector) error {
		s := state.(*ordered)
		out.Reset(0)
		var rows []int32
		gathered := vector.NewBatch(s.rows.Types())
		for _, group := range groups {
			rows = s.appendRowsOf(rows[:0], group)
			read, err := s.scan(group, rows, gathered)
			if err == nil {
				err = result(read, out)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	newState := func() State { return &ordered{lists: newLists(args), sort: sort} }
	return &Reducer{family: "ordered", Args: args, Holistic: true, New: newState, Finish: finish, evicts: true}
}

func (s *ordered) scan(group int32, rows []int32, gathered *vector.Batch) (scan, error) {
	if group != 0 || s.evicted == nil {
		gathered.Gather(s.rows, rows)
		sorted := s.sort(gathered, byFirstColumn)
		return func(visit func([]*vector.Vector, []int32)) error {
			visit(gathered.Cols, sorted)
			return nil
		}, nil
	}
	s.chains.cells[0] = s.chains.empty
	return func(visit func([]*vector.Vector, []int32)) error {
		return s.evicted.Each(func(b *vector.Batch) error {
			visit(b.Cols, vector.AllRows(b.Len))
			return nil
		})
	}, s.evicted.AddRun(s.rows, rows)
}

func (s *ordered) Combine(groups []int32, src State, from []int32) {
	s.lists.Combine(groups, &src.(*ordered).lists, from)
}

func (s *ordered) Evict(newSorter func([]types.Type, vector.Order) Sorter) error {
	if s.evicted == nil {
		s.evicted = newSorter(s.rows.Types(), byFirstColumn)
	}
	err := s.evicted.AddRun(s.rows, vector.AllRows(s.rows.Len))
	s.Clear()
	s.Grow(1)
	return err
}

func reduceMode(call Call) *Reducer {
	greatestWins := option(call.Args[1]).Int != 0
	if isCollated(call.Args[0]) {
		return reduceCollatedMode(call, greatestWins)
	}
	f := orderedReducer(call.Args[:1], call.Sort, func(read scan, out *vector.Vector) error {
		t, best, current := out.Type, types.NullValue, types.NullValue
		var longest, run int
		err := read(func(cols []*vector.Vector, rows []int32) {
			for i, row := range rows {
				if i == 0 || vector.Compare(cols[0], int(rows[i-1]), cols[0], int(row)) != 0 {
					if value := cols[0].Value(int(row)); t.Compare(value, current) != 0 {
						current, run = value, 0
					}
				}
				if run++; run > longest || run == longest && greatestWins {
					best, longest = current, run
				}
			}
		})
		out.AppendValue(best)
		return err
	})
	f.follow = func(s *Sequence) Follower {
		c := newCensus(s, call.Args[0].DataType(), call.Sort, func(c *census, out *vector.Vector) int64 {
			if c.counts.root() == 0 {
				out.AppendValue(types.NullValue)
				return 0
			}
			c.ranks = append(c.ranks[:0], c.counts.commonest(greatestWins))
			out.AppendRows(c.values, c.ranks)
			return out.Payload(out.Len-1, out.Len)
		})
		c.counts.byMax = true
		return c
	}
	return f
}
