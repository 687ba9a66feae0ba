package advise

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/internal/report/scaling"
	"github.com/tenon-sql/tenon/joinselect"
)

// scalerIn returns the scaler of the plans that read a recursion's last level, or with nil of all others.
func (e *examination) scalerIn(in *physical.Recursion) *scaling.Scaler {
	if e.scalers[in] == nil {
		e.scalers[in] = scaling.New(e.q.Context, func(root logical.Node, emit func(*vector.Batch) error) error { return e.q.Run(root, in, emit) })
	}
	return e.scalers[in]
}

func (s *subject) scaler() *scaling.Scaler { return s.scalerIn(s.recursions[s.Join]) }

// scaleOf returns what an amount that was counted on a node's rows is multiplied by.
func (s *subject) scaleOf(n logical.Node) observed.Amount {
	if !derive.ReadsSample(n) {
		return observed.Count(1.0)
	}
	return observed.Amount{N: s.scaler().Of(n), Basis: observed.Scaled}
}

// scale turns what was measured on samples into what holds for the whole tables.
func (s *subject) scale(j *observed.Join) {
	join := s.LogicalJoin()
	if !derive.ReadsSample(join) {
		return
	}
	s.note("some tables are samples of those in the catalog file, so their sizes are scaled up, and no hint is drawn from them")
	for _, side := range bothSides {
		s.scaleSide(j, side)
	}
	if !j.Sides[0].Rows.Plus(j.Sides[1].Rows).IsMeasured() {
		j.Pairs, j.NullPairs, j.Matches, j.Worst = observed.Amount{}, observed.Amount{}, nil, nil
		return
	}
	times := func(a observed.Amount, factor float64) observed.Amount {
		return a.Times(observed.Amount{N: factor, Basis: observed.Scaled})
	}
	matches := j.Matches
	j.Pairs, j.Matches = times(j.Pairs, s.scaler().Pairs(join)), func() observed.Amount { return times(matches(), s.scaler().Matches(join)) }
	j.NullPairs = times(j.NullPairs, s.scaler().Of(join.Left)*s.scaler().Of(join.Right))
	if j.Worst != nil {
		j.Worst = &observed.KeyPairs{Key: j.Worst.Key, Left: s.rowsOfKey(joinselect.Left, j.Worst.Left), Right: s.rowsOfKey(joinselect.Right, j.Worst.Right)}
	}
}

func (s *subject) scaleSide(j *observed.Join, side joinselect.Side) {
	input, scale := j.Side(side), s.scaleOf(s.input(side))
	switch {
	case scale.Basis == observed.Counted:
		return
	case input.Rows.N == 0: // which says nothing of the whole table
		input.HotKeys, input.Nulls = nil, observed.Nulls{}
		s.estimate(input, s.input(side))
		return
	}
	input.Rows, input.Bytes, input.Nulls.Rows = input.Rows.Times(scale), input.Bytes.Times(scale), input.Nulls.Rows.Times(scale)
	input.HotKeys = slices.DeleteFunc(input.HotKeys, func(key observed.HotKey) bool { return key.Rows < scaling.Telling || s.hasOnlySomeKeys(side) })
	for i, key := range input.HotKeys {
		input.HotKeys[i].Rows = s.rowsOfKey(side, key.Rows)
	}
}

// rowsOfKey leaves a few rows as they are, as they may be all that the key has.
func (s *subject) rowsOfKey(side joinselect.Side, rows int64) int64 {
	if rows < scaling.Telling {
		return rows
	}
	return observed.Count(rows).Times(s.scaleOf(s.input(side))).Int()
}

// hasOnlySomeKeys reports whether a sample was picked by the join's key, as one day is, so that its few keys only seem hot.
func (s *subject) hasOnlySomeKeys(side joinselect.Side) bool {
	seen := float64(s.actual(side).distinctKeys)
	return seen <= scaling.Telling && slices.ContainsFunc(s.Keys, func(key logical.JoinKey) bool {
		column, ok := uncast(onSide(side, key.Left, key.Right)).(*logical.Column)
		if !ok {
			return false
		}
		all := s.q.Estimates.Values(s.input(side), column)
		return !all.Guessed && all.Distinct > 2*seen && float64(s.actual(side).rows) > scaling.Telling*seen && s.actual(side).hotKeys[0].Share < 2/seen
	})
}

// scales lists the join's tables that are samples, with what their rows are multiplied by.
func (s *subject) scales() (scales []string) {
	logical.Visit(s.LogicalJoin(), func(n logical.Node) {
		if scan, ok := n.(*logical.Scan); ok && catalog.IsSampled(scan.Table) {
			if text := fmt.Sprintf("%s × %s", scan.Name, observed.Rounded(s.scaler().Of(scan))); !slices.Contains(scales, text) {
				scales = append(scales, text)
			}
		}
	})
	return scales
}
