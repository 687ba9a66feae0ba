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
			if s.Limits.beginCall(); s.rows > 1 && !s.Limits.Take(in.v.Payload(0, s.rows)) {
				return s.Limits.tooLarge("a repeated list", copied.Type, 0)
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
