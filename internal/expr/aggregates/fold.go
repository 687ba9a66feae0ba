package aggregates

import (
	"fmt"
	"math"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

type foldOperation uint8

const (
	foldMin foldOperation = iota
	foldMax
	foldAnd
	foldOr
	foldXor
)

type folded struct{ value, seen int64 }

// folds applies an associative operation to values that fit in a word.
type folds struct {
	cells[folded]
	operation foldOperation
	filter    nullFilter[int64]
	ordinals  []int64
}

// The directions in which an extreme is sought, as vector.Compare spells them.
const lesser, greater = -1, 1

// extreme returns the Reduce of min or max.
func extreme(direction int) func(Call) *Reducer {
	return func(call Call) *Reducer {
		switch t := call.Column.Type; {
		case t.HasCollation():
			return reduceCollatedExtreme(call, direction)
		case t.IsWide():
			return reduceWideExtreme(call, direction)
		case t.Layout() != types.LayoutInt && !t.IsFloating():
			return pickRule{direction: direction, skipsNulls: true}.reduce(call)
		case direction == lesser:
			return foldMin.reduce(call)
		}
		return foldMax.reduce(call)
	}
}

func (o foldOperation) reduce(call Call) *Reducer {
	newState := func() State { return &folds{cells: cells[folded]{empty: folded{value: o.identity()}}, operation: o} }
	return &Reducer{family: fmt.Sprint("fold", o), idempotent: o != foldXor, Args: call.Args, New: newState, Finish: finishFold}
}

func (o foldOperation) identity() int64 {
	switch o {
	case foldMin:
		return math.MaxInt64
	case foldMax:
		return math.MinInt64
	case foldAnd:
		return -1
	}
	return 0
}

// flipNegative maps the bits of doubles to integers of the same order, and back.
func flipNegative(bits int64) int64 { return bits ^ int64(uint64(bits>>63)>>1) }

// ordinal is an integer that sorts as f does, NaN last. Unlike types.FloatKey it keeps the sign of a zero.
func ordinal(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	return flipNegative(int64(math.Float64bits(f)))
}

func (s *folds) Update(groups []int32, args []*vector.Vector) {
	values := args[0].Ints
	if args[0].Type.IsFloating() {
		s.ordinals = memory.Resize(s.ordinals, len(values))
		for i, f := range args[0].Floats() {
			s.ordinals[i] = ordinal(f)
		}
		values = s.ordinals
	}
	groups, values = s.filter.apply(groups, values, args[0].Nulls)
	switch cells := s.cells.cells; {
	case len(cells) == 1 && len(values) > 0:
		value := cells[0].value
		for _, next := range values {
			value = s.operation.apply(value, next)
		}
		cells[0] = folded{value, 1}
	case s.operation == foldMin:
		for i, group := range groups {
			cells[group] = folded{min(cells[group].value, values[i]), 1}
		}
	case s.operation == foldMax:
		for i, group := range groups {
			cells[group] = folded{max(cells[group].value, values[i]), 1}
		}
	default:
		for i, group := range groups {
			cells[group] = folded{s.operation.apply(cells[group].value, values[i]), 1}
		}
	}
}

func (o foldOperation) apply(a, b int64) int64 {
	switch o {
	case foldMin:
		return min(a, b)
	case foldMax:
		return max(a, b)
	case foldAnd:
		return a & b
	case foldOr:
		return a | b
	}
	return a ^ b
}

func (s *folds) Combine(groups []int32, src State, from []int32) {
	cells, others := s.cells.cells, src.(*folds).cells.cells
	for i, group := range groups {
		cell, other := cells[group], others[from[i]]
		cells[group] = folded{s.operation.apply(cell.value, other.value), cell.seen | other.seen}
	}
}

func finishFold(s State, groups []int32, out *vector.Vector) error {
	out.Reset(len(groups))
	cells, isFloat := s.(*folds).cells.cells, out.Type.IsFloating()
	for i, group := range groups {
		switch cell := cells[group]; {
		case cell.seen == 0:
			out.Ints[i] = 0
			out.SetNull(i)
		case isFloat:
			out.Ints[i] = flipNegative(cell.value)
		default:
			out.Ints[i] = cell.value
		}
	}
	return nil
}
