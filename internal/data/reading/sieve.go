package reading

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Needed lists, in ascending order, the columns that the request returns or filters on.
func (r Request) Needed() []int {
	needed := slices.Clone(r.Columns)
	for _, filter := range r.Filters {
		needed = append(needed, filter.Columns...)
	}
	slices.Sort(needed)
	return slices.Compact(needed)
}

// Sieve answers a request from batches of its Needed columns, for a format that cannot filter while it decodes.
// It serves one goroutine.
type Sieve struct {
	stages []sieveStage
	output sieveView
	rows   []int32
}

type sieveStage struct {
	sieveView
	predicate Predicate
}

// sieveView shows some columns and rows of a batch.
type sieveView struct {
	positions []int
	picked    vector.Batch
	gathered  *vector.Batch
}

// NewSieve returns a sieve for a table with the given schema.
func NewSieve(schema []types.Field, request Request) (*Sieve, error) {
	needed := request.Needed()
	newView := func(columns []int) sieveView {
		view := sieveView{gathered: &vector.Batch{}}
		for _, column := range columns {
			position, _ := slices.BinarySearch(needed, column)
			view.positions = append(view.positions, position)
			view.gathered.Cols = append(view.gathered.Cols, vector.New(schema[column].Type))
		}
		return view
	}
	s := &Sieve{output: newView(request.Columns)}
	for _, filter := range request.Filters {
		predicate, err := filter.New()
		if err != nil {
			return nil, err
		}
		s.stages = append(s.stages, sieveStage{newView(filter.Columns), predicate})
	}
	return s, nil
}

func (v *sieveView) of(b *vector.Batch, rows []int32) *vector.Batch {
	v.picked.Pick(b, v.positions)
	if len(rows) == b.Len {
		return &v.picked
	}
	v.gathered.Gather(&v.picked, rows)
	return v.gathered
}

// Pass emits the requested columns of the rows of b that pass the filters, if there are any.
func (s *Sieve) Pass(b *vector.Batch, emit func(*vector.Batch) error) error {
	rows := vector.AllRows(b.Len)
	for i := 0; i < len(s.stages) && len(rows) > 0; i++ {
		stage := &s.stages[i]
		passed, err := stage.predicate.Select(stage.of(b, rows))
		if err != nil {
			return err
		}
		s.rows = slices.Grow(s.rows[:0], len(passed))[:len(passed)]
		for k, row := range passed {
			s.rows[k] = rows[row]
		}
		rows = s.rows
	}
	if len(rows) == 0 {
		return nil
	}
	return emit(s.output.of(b, rows))
}
