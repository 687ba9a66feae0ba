package expr

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ElementSet is a sorted list of rows of one vector.
type ElementSet struct {
	v     *vector.Vector
	order *Ordering
	Rows  []int32
	// signedZeros tells -0.0 from 0.0, as Spark does in a set of floats but not among keys.
	signedZeros bool
}

// Fill makes s the elements of an argument. Equal ones stay in their order.
func (s *ElementSet) Fill(r *Row, i int) {
	s.v, s.order, s.Rows = r.Elements(i), r.ElementOrder, AppendElements(s.Rows[:0], r.Vectors[i], r.At)
	r.Limits.Sort(s.Rows, func(a, b int) int { return s.compare(a, s.v, b) })
}

// FillAsSet is Fill for the functions that take arrays as sets.
func (s *ElementSet) FillAsSet(r *Row, i int) {
	s.signedZeros = r.Elements(i).Type.IsFloating()
	s.Fill(r, i)
}

func (s *ElementSet) compare(element int, v *vector.Vector, row int) int {
	order := s.order.Compare(s.v, element, v, row)
	if order == 0 && s.signedZeros && !v.IsNull(row) && v.Floats()[row] == 0 {
		return cmp.Compare(s.v.Ints[element], v.Ints[row])
	}
	return order
}

// First returns the first element that equals a row of v, or -1.
func (s *ElementSet) First(v *vector.Vector, row int) int {
	at, found := slices.BinarySearchFunc(s.Rows, row, func(element int32, row int) int { return s.compare(int(element), v, row) })
	if !found {
		return -1
	}
	return int(s.Rows[at])
}

// searchedList is the shared list that a call last searched. If it is searched often, it gets an index.
type searchedList struct {
	generation *int
	seen       int
	span       vector.Span
	searches   int
	index      ElementSet
}

// indexed returns an index of the first argument if that has been searched about as often as making one costs.
func (r *Row) indexed() *ElementSet {
	const worthSearches, worthElements = 32, 16
	if r.Vectors[0].Spans == nil || r.Size(0) < worthElements {
		return nil
	}
	s := &r.searched
	if s.generation == nil {
		s.generation = r.generations.of(r.Args[0])
	}
	if span := r.Vectors[0].Span(r.At); s.seen != *s.generation || s.span != span {
		s.seen, s.span, s.searches = *s.generation, span, 0
	}
	if s.searches++; s.searches < worthSearches {
		return nil
	} else if s.searches == worthSearches {
		s.index.Fill(r, 0)
	}
	return &s.index
}

// Find returns the row of the first element or key that equals the second argument, or -1.
func (r *Row) Find() int {
	if index := r.indexed(); index != nil {
		return index.First(r.Vectors[1], r.At)
	}
	elements := r.Elements(0)
	for at, end := r.Bounds(0); at < end; at++ {
		if r.ElementOrder.Compare(elements, at, r.Vectors[1], r.At) == 0 {
			return at
		}
	}
	return -1
}

// SearchedHasNull is HasNullElement for the list that Find has searched.
func (r *Row) SearchedHasNull() bool {
	if index := r.indexed(); index != nil {
		return index.v.IsNull(int(index.Rows[0]))
	}
	return r.HasNullElement(0)
}
