package collections

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/coerce"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// sortByLambda is array_sort with a comparator. Unlike the plain one, it may fail.
var sortByLambda = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "array_sort", Kernel: comparatorKernel, Traits: logical.ReadsShared | logical.TakesNulls, Nulls: filterNulls}.Function()
})

func twoElements(_ coerce.Rules, given []types.Type) ([]types.Type, int) {
	if !hasKinds(given, types.KindArray) {
		return nil, 0
	}
	return []types.Type{given[0].Fields[0].Type, given[0].Fields[0].Type}, 2
}

// withComparator adds to the signature of array_sort the form that has a lambda.
func withComparator(plain expr.Resolver) expr.Resolver {
	return func(r *expr.Request) logical.Expr {
		if len(r.Args) < 2 {
			return plain(r)
		}
		if !r.Takes(param.Array, param.Any) || lambda(r, 1) == nil {
			return expr.UntypedNull()
		}
		compare := lambda(r, 1)
		if t := compare.DataType(); t.Kind != types.KindInt32 {
			return r.Mismatch(diag.UnexpectedReturnType.With(r.ShownCall(), "lambdafunction", types.Int32, t), "the lambda must give an int, not %s", t)
		}
		r.Function = sortByLambda()
		return closedCall(r, r.TypeOf(0), compare.Params, compare.Body)
	}
}

// merger sorts a batch of arrays by merging runs of doubling width. Each element of a later run seeks its place
// in the run before it by bisection, so that the lambda is applied to many pairs at once.
type merger struct {
	*expr.Closure
	list *vector.Vector
	// order lists the elements of all the arrays. ahead has, for each element of a later run, the position
	// in order of the first element of the earlier run that it goes before.
	order, merged, ahead []int32
	seekers              []seeker
	// later, earlier and owners describe the pairs that are being compared.
	later, earlier, owners []int32
}

// seeker is the element at a position of order, whose place lies from low up to high.
type seeker struct{ at, low, high, owner int32 }

func comparatorKernel(s *expr.Site) expr.Kernel {
	m := &merger{Closure: expr.NewClosure(s, 1)}
	return func(out *vector.Vector, args []*vector.Vector, n int) error {
		m.list, m.order = args[0], m.order[:0]
		expr.Begin(out, args[:1], n)
		if err := m.Capture(m.list, args[2:]); err != nil {
			return err
		}
		longest := 0
		for row := range n {
			from, to := expr.PresentRange(m.list, row)
			if err := s.Spend(expr.BytesOf(m.list.Children[0], from, to)); err != nil {
				return err
			}
			for at := from; at < to; at++ {
				m.order = append(m.order, int32(at))
			}
			out.Offsets[row+1], longest = int32(len(m.order)), max(longest, to-from)
		}
		m.ahead = slices.Grow(m.ahead[:0], len(m.order))[:len(m.order)]
		for width := 1; width < longest; width *= 2 {
			if err := m.mergeRuns(out.Offsets[:n+1], width); err != nil {
				return err
			}
		}
		out.Children[0].AppendRows(m.list.Children[0], m.order)
		return nil
	}
}

func (m *merger) mergeRuns(offsets []int32, width int) error {
	m.seekers = m.seekers[:0]
	for row := range len(offsets) - 1 {
		for start, end := int(offsets[row]), int(offsets[row+1]); start+width < end; start += 2 * width {
			for at := start + width; at < min(start+2*width, end); at++ {
				m.seekers = append(m.seekers, seeker{int32(at), int32(start), int32(start + width), int32(row)})
				if len(m.seekers) == vector.BatchRows {
					if err := m.seek(); err != nil {
						return err
					}
				}
			}
		}
	}
	if err := m.seek(); err != nil {
		return err
	}
	m.merged = m.merged[:0]
	for row := range len(offsets) - 1 {
		for start, end := int(offsets[row]), int(offsets[row+1]); start < end; start += 2 * width {
			next, middle := start, min(start+width, end)
			for at := middle; at < min(middle+width, end); at++ {
				place := max(next, int(m.ahead[at])) // a lambda that is no ordering still loses no element
				m.merged, next = append(append(m.merged, m.order[next:place]...), m.order[at]), place
			}
			m.merged = append(m.merged, m.order[next:middle]...)
		}
	}
	m.order, m.merged = m.merged, m.order
	return nil
}

// seek finds the places of the seekers. As in Spark, an element passes an earlier one just if the lambda,
// given the two in that order, is negative.
func (m *merger) seek() error {
	for len(m.seekers) > 0 {
		if m.Limits.Cancelled() {
			return m.Limits.Context.Err()
		}
		m.later, m.earlier, m.owners = m.later[:0], m.earlier[:0], m.owners[:0]
		for _, s := range m.seekers {
			m.later, m.earlier = append(m.later, m.order[s.at]), append(m.earlier, m.order[s.low+(s.high-s.low)/2])
			m.owners = append(m.owners, s.owner)
		}
		m.Params[0].Share(m.list.Children[0], m.later)
		m.Params[1].Share(m.list.Children[0], m.earlier)
		if err := m.Apply(m.owners, m.narrow); err != nil {
			return err
		}
		m.seekers = slices.DeleteFunc(m.seekers, func(s seeker) bool { return s.low == s.high })
	}
	return nil
}

func (m *merger) narrow(results *vector.Vector, from int) error {
	for i, sign := range results.Ints[:results.Len] {
		if results.IsNull(i) {
			first, second := m.show(m.later[from+i]), m.show(m.earlier[from+i])
			return m.Fail(diag.ComparatorReturnsNull.With(first, second), "the comparator gives NULL for %s and %s", first, second)
		}
		s := &m.seekers[from+i]
		if middle := s.low + (s.high-s.low)/2; sign < 0 {
			s.high = middle
		} else {
			s.low = middle + 1
		}
		m.ahead[s.at] = s.low
	}
	return nil
}

func (m *merger) show(element int32) string {
	if m.list.Children[0].IsNull(int(element)) {
		return "NULL"
	}
	return string(spell.AppendCast(nil, m.list.Children[0], int(element), m.Zone))
}
