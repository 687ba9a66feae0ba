package advise

import (
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// doubt says why a side may be far larger on another run than it was measured to be.
func (s *subject) doubt(side joinselect.Side) observed.Doubt {
	input := s.input(side)
	switch {
	case s.actual(side).rows == 0 || s.hidesEmptiness(input):
		return observed.Hollow
	case slices.ContainsFunc(fleetingFilters(s.q), func(f filterSources) bool { return f.narrows(input) }):
		return observed.Fleeting
	}
	return observed.NoDoubt
}

// hidesEmptiness reports whether a step under a node that has rows has none. Only the steps that can make rows of nothing are asked.
func (s *subject) hidesEmptiness(root logical.Node) (hides bool) {
	logical.Visit(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Join:
			hides = hides || s.matchesNothing(n)
		case *logical.Union:
			hides = hides || slices.ContainsFunc(n.Inputs, s.isEmpty)
		case *logical.Aggregate:
			hides = hides || len(n.Keys) == 0 && s.isEmpty(n.Input)
		}
	})
	return hides
}

func (s *subject) matchesNothing(join *logical.Join) bool {
	i := slices.IndexFunc(s.joins, func(j *physical.Join) bool { return j.LogicalJoin() == join })
	if i < 0 || s.measurements[s.joins[i]] == nil {
		return s.isEmpty(join.Left) || s.isEmpty(join.Right)
	}
	return s.measurements[s.joins[i]].pairs == 0
}

func largestTable(root logical.Node) (bytes int64) {
	const numberBytes = 8
	logical.Visit(root, func(n logical.Node) {
		switch n := n.(type) {
		case *logical.Scan:
			bytes = max(bytes, n.Unskipped().Table.Bytes())
		case *logical.Range:
			bytes = max(bytes, numberBytes*min(derive.RangeRows(n), math.MaxInt64/numberBytes))
		}
	})
	return bytes
}
