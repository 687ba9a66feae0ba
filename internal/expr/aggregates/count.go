package aggregates

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

func reduceCount(call Call) *Reducer {
	if call.Distinct {
		return countOf(expr.CollationKeys(call.Args)...)
	}
	return countOf(slices.DeleteFunc(slices.Clone(call.Args), isKnownValue)...)
}

func reduceCountIf(call Call) *Reducer { return countOf(onlyIf(call.Args[0], logical.Bool(true))) }

func countOf(args ...logical.Expr) *Reducer {
	return &Reducer{family: "count", Args: args, New: func() State { return &counts{} }, Finish: finishCount}
}

func isKnownValue(e logical.Expr) bool {
	literal, ok := e.(*logical.Literal)
	return ok && !literal.Value.Null
}

// onlyIf is value where condition is true, and NULL elsewhere.
func onlyIf(condition, value logical.Expr) logical.Expr {
	t := value.DataType()
	return &logical.Call{Function: logical.Case.Function(), Args: []logical.Expr{condition, value, logical.Null(t)}, Type: t}
}

// counts counts the rows in which no argument is NULL.
type counts struct {
	cells[int64]
	anyNull []bool
}

func (s *counts) Update(groups []int32, args []*vector.Vector) {
	nulls, cells := s.nullsOf(args), s.cells.cells
	switch {
	case len(cells) == 1:
		count := int64(len(groups))
		for _, isNull := range nulls {
			count -= bit(isNull)
		}
		cells[0] += count
	case nulls == nil && len(cells) <= fewGroups:
		countFewGroups(cells, groups)
	case nulls == nil:
		for _, group := range groups {
			cells[group]++
		}
	default:
		for i, isNull := range nulls[:len(groups)] {
			cells[groups[i]] += bit(!isNull)
		}
	}
}

// countFewGroups spreads the rows over lanes, so that an increment seldom waits for the one before it.
func countFewGroups(cells []int64, groups []int32) {
	const mask = fewGroups - 1
	var counts [lanes][fewGroups]int32
	for ; len(groups) >= lanes; groups = groups[lanes:] {
		counts[0][groups[0]&mask]++
		counts[1][groups[1]&mask]++
		counts[2][groups[2]&mask]++
		counts[3][groups[3]&mask]++
	}
	for _, group := range groups {
		cells[group]++
	}
	for group := range cells {
		for lane := range counts {
			cells[group] += int64(counts[lane][group])
		}
	}
}

func (s *counts) nullsOf(args []*vector.Vector) (nulls []bool) {
	for _, arg := range args {
		if nulls == nil {
			nulls = arg.Nulls
		} else if arg.Nulls != nil {
			s.anyNull = append(s.anyNull[:0], nulls...)
			nulls = s.anyNull
			for i, isNull := range arg.Nulls {
				nulls[i] = nulls[i] || isNull
			}
		}
	}
	return nulls
}

func (s *counts) Combine(groups []int32, src State, from []int32) {
	cells, others := s.cells.cells, src.(*counts).cells.cells
	for i, group := range groups {
		cells[group] += others[from[i]]
	}
}

func finishCount(s State, groups []int32, out *vector.Vector) error {
	s.Save(groups, []*vector.Vector{out})
	return nil
}
