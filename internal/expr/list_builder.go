package expr

import (
	"errors"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// listBuilder appends to the children of an array or a map. It copies a run of rows from one vector at once.
// Once the call's allowance is spent it adds nothing more, and the call fails.
type listBuilder struct {
	out     *vector.Vector
	limits  *limits
	pending [2]struct {
		src  *vector.Vector
		rows []int32
	}
	// sets is room for the function to work in.
	sets [2]elementSet
}

func (l *listBuilder) add(child int, src *vector.Vector, row int) { l.addRange(child, src, row, row+1) }

func (l *listBuilder) addRange(child int, src *vector.Vector, from, to int) {
	if from >= to || l.limits.left < 0 || !l.limits.take(bytesOf(src, from, to)) {
		return
	}
	p := &l.pending[child]
	for row := from; row < to; row++ {
		if p.src != src || len(p.rows) == vector.BatchRows {
			l.flush(child)
			p.src = src
		}
		p.rows = append(p.rows, int32(row))
	}
}

// addValue takes a NULL, a number or a string, which it does not copy.
func (l *listBuilder) addValue(child int, value types.Value) {
	v, bytes := l.out.Children[child], int64(wordBytes)
	if !isWord(v.Type) {
		bytes = stringBytes + int64(len(value.Str))
	}
	if l.limits.take(bytes) {
		l.flush(child)
		v.AppendValue(value)
	}
}

func (l *listBuilder) addNulls(child, n int) {
	for ; n > 0 && l.limits.left >= 0; n-- {
		l.addValue(child, types.NullValue)
	}
}

func (l *listBuilder) flush(child int) {
	p := &l.pending[child]
	l.out.Children[child].AppendRows(p.src, p.rows)
	p.rows = p.rows[:0]
}

// lists is for a function whose result is an array or a map. It returns errNull only before it has added anything.
func lists(f func(*row, *listBuilder) error) builder {
	return func(s *site) kernel {
		r, l := &row{site: s}, &listBuilder{limits: s.limits}
		return func(out *vector.Vector, args []*vector.Vector, n int) error {
			l.out, l.pending[0].rows, l.pending[1].rows = out, l.pending[0].rows[:0], l.pending[1].rows[:0]
			for r.begin(out, args, n); r.at < n; r.at++ {
				if !out.IsNull(r.at) {
					if err := f(r, l); errors.Is(err, errNull) {
						out.SetNull(r.at)
					} else if err != nil {
						return err
					}
				}
				if s.limits.left < 0 {
					return s.tooLarge()
				} else if r.stopped() {
					return s.limits.ctx.Err()
				}
				out.Offsets[r.at+1] = int32(out.Children[0].Len + len(l.pending[0].rows))
			}
			for child := range out.Children {
				l.flush(child)
			}
			return nil
		}
	}
}
