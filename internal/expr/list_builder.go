package expr

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

// listBuilder appends to the children of an array or a map. It copies a run of rows from one vector at once.
type listBuilder struct {
	out     *vector.Vector
	pending [2]struct {
		src  *vector.Vector
		rows []int32
	}
	// sets is room for the function to work in.
	sets [2]elementSet
}

func (l *listBuilder) add(child int, src *vector.Vector, row int) {
	p := &l.pending[child]
	if p.src != src {
		l.flush(child)
		p.src = src
	}
	p.rows = append(p.rows, int32(row))
}

func (l *listBuilder) addRange(child int, src *vector.Vector, from, to int) {
	for row := from; row < to; row++ {
		l.add(child, src, row)
	}
}

// addValue does not copy strings.
func (l *listBuilder) addValue(child int, value types.Value) {
	l.flush(child)
	l.out.Children[child].AppendValue(value)
}

func (l *listBuilder) addNulls(child, n int) {
	for range n {
		l.addValue(child, types.NullValue)
	}
}

func (l *listBuilder) flush(child int) {
	p := &l.pending[child]
	l.out.Children[child].AppendRows(p.src, p.rows)
	p.rows = p.rows[:0]
}

// mostElements bounds the elements that one call makes for a batch, and keeps its offsets within 32 bits.
const mostElements = 1 << 26

// lists is for a function whose result is an array or a map. It returns errNull only before it has added anything.
func lists(f func(*row, *listBuilder) error) builder {
	return func(s *site) kernel {
		r, l := &row{site: s}, &listBuilder{}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			if out.Reset(n); !s.takesNulls {
				inheritNulls(out, args)
			}
			l.out, l.pending[0].rows, l.pending[1].rows = out, l.pending[0].rows[:0], l.pending[1].rows[:0]
			for r.args, r.at = args, 0; r.at < n; r.at++ {
				if !out.IsNull(r.at) {
					if err := f(r, l); errors.Is(err, errNull) {
						out.SetNull(r.at)
					} else if err != nil {
						return err
					}
				}
				total := out.Children[0].Len + len(l.pending[0].rows)
				if out.Offsets[r.at+1] = int32(total); total > mostElements {
					return classError(s.Pos, "COLLECTION_SIZE_LIMIT_EXCEEDED", "%s makes more than %d elements for one batch of rows", s.Name, mostElements)
				}
			}
			for child := range out.Children {
				l.flush(child)
			}
			return nil
		}
	}
}
