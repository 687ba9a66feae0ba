package expr

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ListBuilder appends to the children of an array or a map. It copies a run of rows from one vector at once.
// Once the call's allowance is spent it adds nothing more, and the call fails.
type ListBuilder struct {
	children []*vector.Vector
	limits   *Limits
	pending  [2]struct {
		src  *vector.Vector
		rows []int32
	}
	// Sets is room for the function to work in.
	Sets [2]ElementSet
}

// NewListBuilder is for a kernel that Lists does not suit.
func NewListBuilder(s *Site) *ListBuilder { return &ListBuilder{limits: s.Limits} }

// Begin starts on the children of a batch of lists.
func (l *ListBuilder) Begin(children []*vector.Vector) {
	l.children, l.pending[0].rows, l.pending[1].rows = children, l.pending[0].rows[:0], l.pending[1].rows[:0]
}

// Add appends a row of src to a child.
func (l *ListBuilder) Add(child int, src *vector.Vector, row int) { l.AddRange(child, src, row, row+1) }

// AddRange is Add for a run of rows.
func (l *ListBuilder) AddRange(child int, src *vector.Vector, from, to int) {
	if from >= to || l.limits.Left < 0 || !l.limits.Take(BytesOf(src, from, to)) {
		return
	}
	p := &l.pending[child]
	for row := from; row < to; row++ {
		if p.src != src || len(p.rows) == vector.BatchRows {
			l.Flush(child)
			p.src = src
		}
		p.rows = append(p.rows, int32(row))
	}
}

// AddValue takes a NULL, a number or a string, which it does not copy.
func (l *ListBuilder) AddValue(child int, value types.Value) {
	v, bytes := l.children[child], int64(WordBytes)
	if !isWord(v.Type) {
		bytes = stringBytes + int64(len(value.Str))
	}
	if l.limits.Take(bytes) {
		l.Flush(child)
		v.AppendValue(value)
	}
}

// AddNulls appends n NULLs to a child.
func (l *ListBuilder) AddNulls(child, n int) {
	for ; n > 0 && l.limits.Left >= 0; n-- {
		l.AddValue(child, types.NullValue)
	}
}

// Flush copies the rows that are waiting for a child.
func (l *ListBuilder) Flush(child int) {
	p := &l.pending[child]
	l.children[child].AppendRows(p.src, p.rows)
	p.rows = p.rows[:0]
}

// Lists is for a function whose result is an array or a map. It returns ErrNull only before it has added anything.
//
//go:noinline
func Lists(f func(*Row, *ListBuilder) error) Builder {
	return func(s *Site) Kernel {
		r, l := &Row{Site: s}, NewListBuilder(s)
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			r.Begin(out, args, n)
			for l.Begin(out.Children); r.At < n; r.At++ {
				if !out.IsNull(r.At) {
					if err := f(r, l); errors.Is(err, ErrNull) {
						out.SetNull(r.At)
					} else if err != nil {
						return err
					}
				}
				if s.Limits.Left < 0 {
					return s.TooLarge()
				} else if r.stopped() {
					return s.Limits.Context.Err()
				}
				out.Offsets[r.At+1] = int32(out.Children[0].Len + len(l.pending[0].rows))
			}
			for child := range out.Children {
				l.Flush(child)
			}
			return nil
		}
	}
}
