package expr

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

// An input column, a constant, what a lambda captures and an element of a list may be a shared list, in which one
// array stands for many rows. It is copied for each row only where a function needs offsets.

func holdsLists(t types.Type) bool {
	return t.Layout() == types.LayoutList || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return holdsLists(f.Type) })
}

// arguments returns the cells of a call's arguments, which may be shared where the function allows it.
func (s *scope) arguments(f *logical.Function, args []logical.Expr) []*cell {
	cells, captured := make([]*cell, len(args)), false
	for i, arg := range args {
		if captured || i == 0 && f.Is(logical.ReadsShared) {
			cells[i] = s.shared(arg)
		} else {
			cells[i] = s.value(arg)
		}
		_, isLambda := arg.(*logical.Lambda)
		captured = captured || isLambda
	}
	return cells
}

// value returns the cell that holds e, with offsets for its lists, once the scope has run.
func (s *scope) value(e logical.Expr) *cell {
	in := s.shared(e)
	if !holdsLists(e.DataType()) {
		return in
	}
	if in.unshared == nil {
		in.unshared = &cell{}
		copied := vector.New(e.DataType())
		s.add(costHigh, func() error {
			if in.unshared.v = in.v; !in.v.IsShared() {
				return nil
			}
			// A single row costs no more than what it shares.
			if s.limits.beginCall(); s.rows > 1 && !s.limits.take(in.v.Payload(0, s.rows)) {
				return s.limits.tooLarge("a repeated list", copied.Type, 0)
			}
			copied.Unshare(in.v)
			in.unshared.v = copied
			return nil
		})
	}
	return in.unshared
}

func (s *scope) sharedLiteral(l *logical.Literal) *cell {
	one, c := vector.Of(l.Type, l.Value), &cell{v: vector.New(l.Type)}
	one.Const = true
	var zeros []int32
	s.add(costFree, func() error {
		if len(zeros) < s.rows {
			zeros = make([]int32, s.rows)
		}
		c.v.Share(one, zeros[:s.rows])
		return nil
	})
	return c
}

// presentRange returns the rows of a list's children that belong to one of its rows. A NULL has none.
func presentRange(list *vector.Vector, row int) (from, to int) {
	if list.IsNull(row) {
		return 0, 0
	}
	span := list.Span(row)
	return int(span.From), int(span.To)
}

// generations counts the changes to a program's inputs, so that work on a shared list can be kept until the next.
type generations struct {
	batches, captures int
	// captured is the columns that a lambda's body gets from outside. They outlast its batches.
	captured []*logical.Column
}

// of returns a number that changes whenever the elements of e may have.
func (g *generations) of(e logical.Expr) *int {
	if Foldable(e) {
		return new(int)
	}
	if column, ok := e.(*logical.Column); ok && slices.Contains(g.captured, column) {
		return &g.captures
	}
	return &g.batches
}

// searchedList is the shared list that a call last searched. If it is searched often, it gets an index.
type searchedList struct {
	generation *int
	seen       int
	span       vector.Span
	searches   int
	index      elementSet
}

// indexed returns an index of the first argument if that has been searched about as often as making one costs.
func (r *row) indexed() *elementSet {
	const worthSearches, worthElements = 32, 16
	if r.args[0].Spans == nil || r.size(0) < worthElements {
		return nil
	}
	s := &r.searched
	if s.generation == nil {
		s.generation = r.generations.of(r.Args[0])
	}
	if span := r.args[0].Span(r.at); s.seen != *s.generation || s.span != span {
		s.seen, s.span, s.searches = *s.generation, span, 0
	}
	if s.searches++; s.searches < worthSearches {
		return nil
	} else if s.searches == worthSearches {
		s.index.fill(r, 0)
	}
	return &s.index
}

// find returns the row of the first element or key that equals the second argument, or -1.
func (r *row) find() int {
	if index := r.indexed(); index != nil {
		return index.first(r.args[1], r.at)
	}
	elements := r.elements(0)
	for at, end := r.bounds(0); at < end; at++ {
		if vector.Compare(elements, at, r.args[1], r.at) == 0 {
			return at
		}
	}
	return -1
}

// searchedHasNull is hasNullElement for the list that find has searched.
func (r *row) searchedHasNull() bool {
	if index := r.indexed(); index != nil {
		return index.v.IsNull(int(index.rows[0]))
	}
	return r.hasNullElement(0)
}
