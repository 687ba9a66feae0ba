package expr

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/lanes"
	"github.com/tenon-sql/tenon/internal/expr/mask"
	"github.com/tenon-sql/tenon/internal/logical"
)

// option is one of the values that CASE or COALESCE chooses from.
type option struct {
	scope *scope
	cell  *cell
}

func (s *scope) option(e logical.Expr) option {
	branch := s.branch()
	return option{branch, branch.value(e)}
}

// merger builds a column out of rows from several.
type merger struct {
	out  *vector.Vector
	rows []int32
	// Rows of a nested type are piled up as they come, and sources says where each one is.
	pile    *vector.Vector
	sources []int32
}

func newMerger(t types.Type) *merger {
	m := &merger{out: vector.New(t)}
	if t.Layout() > types.LayoutBytes {
		m.pile = vector.New(t)
	}
	return m
}

// begin starts a column of n rows, which are those of base unless it is nil.
func (m *merger) begin(n int, base *vector.Vector) {
	if m.pile != nil {
		m.pile.Reset(0)
		m.sources = memory.Resize(m.sources, n)
		if base != nil {
			m.pile.Append(base)
			copy(m.sources, vector.AllRows(n))
		}
		return
	}
	if m.out.Reset(n); base == nil {
		return
	}
	m.out.Nulls = base.Nulls
	copy(m.out.Ints, base.Ints)
	copy(m.out.Strings(), base.Strings())
	if base.High != nil {
		copy(m.out.EnsureHigh(), base.High)
	}
}

// take computes an option for some rows and puts the values in their places.
// It returns the rows, and the rows of the option's vector that they came from.
func (m *merger) take(o option, active mask.Mask) (to, from []int32, err error) {
	if active.Empty() {
		return nil, nil, nil
	}
	if to, err = o.scope.runFor(active); err != nil {
		return nil, nil, err
	}
	if from = vector.AllRows(len(to)); to == nil {
		m.rows = active.Rows(m.rows)
		to, from = m.rows, m.rows
	}
	m.put(o.cell.v, to, from)
	return to, from, nil
}

func (m *merger) put(src *vector.Vector, to, from []int32) {
	switch out := m.out; {
	case m.pile != nil:
		for i, row := range to {
			m.sources[row] = int32(m.pile.Len + i)
		}
		m.pile.AppendRows(src, from)
		return
	case out.Type.Layout() == types.LayoutBytes:
		scatter(out.Strings(), src.Strings(), to, from)
	case out.High == nil && src.High == nil:
		scatter(out.Ints, src.Ints, to, from)
	default:
		for i, row := range to {
			out.SetDecimal(int(row), src.Decimal(int(from[i])))
		}
	}
	if src.Nulls != nil {
		scatter(m.out.EnsureNulls(), src.Nulls, to, from)
	} else if m.out.Nulls != nil {
		nulls := m.out.EnsureNulls()
		for _, row := range to {
			nulls[row] = false
		}
	}
}

func scatter[T any](dst, src []T, to, from []int32) {
	from = from[:len(to)]
	for i, row := range to {
		dst[row] = src[from[i]]
	}
}

func (m *merger) finish() *vector.Vector {
	if m.pile != nil {
		m.out.Gather(m.pile, m.sources)
	}
	return m.out
}

func (s *scope) caseWhen(call *logical.Call) *cell {
	var tests []test
	var results []option
	args := call.Args
	for ; len(args) > 1; args = args[2:] {
		tests = append(tests, s.test(args[0], place{everyRow: tests == nil, onlyTruth: true}))
		results = append(results, s.option(args[1]))
	}
	otherwise, m, out := s.option(args[0]), newMerger(call.Type), &cell{}
	var open mask.Mask
	s.add(costHigh, func() error {
		// Copying a whole column is quicker than picking the rows that are left for it.
		startsAsElse := otherwise.scope.cost == costFree && otherwise.scope.runAll() == nil
		if open.Fill(s.rows); startsAsElse {
			m.begin(s.rows, otherwise.cell.v)
		} else {
			m.begin(s.rows, nil)
		}
		for i := 0; i < len(tests) && !open.Empty(); i++ {
			passed, err := tests[i](open)
			if err == nil {
				_, _, err = m.take(results[i], passed.yes)
			}
			if err != nil {
				return err
			}
			open.Drop(passed.yes)
		}
		if !startsAsElse {
			if _, _, err := m.take(otherwise, open); err != nil {
				return err
			}
		}
		out.v = m.finish()
		return nil
	})
	return out
}

func (s *scope) coalesce(call *logical.Call) *cell {
	first, m, out := s.value(call.Args[0]), newMerger(call.Type), &cell{}
	var others []option
	for _, arg := range call.Args[1:] {
		others = append(others, s.option(arg))
	}
	var open mask.Mask
	s.add(costHigh, func() error {
		if out.v = first.v; first.v.Nulls == nil {
			return nil
		}
		open.Reset(s.rows)
		lanes.Pack(open, first.v.Nulls)
		m.begin(s.rows, first.v)
		for _, other := range others {
			to, from, err := m.take(other, open)
			if err != nil {
				return err
			}
			clear(open)
			for i, row := range to {
				open.AddIf(int(row), other.cell.v.IsNull(int(from[i])))
			}
		}
		if out.v = m.finish(); open.Empty() {
			out.v.Nulls = nil
		}
		return nil
	})
	return out
}
