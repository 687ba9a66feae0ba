package advise

import (
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// record gathers what the plan says of the join, and then what its rows do.
func (s *subject) record() *observed.Join {
	j := &observed.Join{
		Facts: s.Facts, Decision: s.Decision, Settings: s.q.Settings,
		AtRunTime: sync.OnceValue(func() *adaptive.Outcome { return s.forecast.outcomeOf(s.Join) }),
		Hint:      obeyedHint(s.Join), Keys: s.keys(), Recasts: s.recasts, Obstacle: s.obstacle(), NotIn: s.notIn(),
	}
	j.Scales = sync.OnceValue(s.scales)
	if s.Residual != nil {
		j.Residual = expr.Format(s.Residual)
	}
	for _, side := range bothSides {
		input := s.input(side)
		*j.Side(side) = observed.Side{
			Name: s.name(side), Single: derive.MaxRows(input) <= 1, WholeTable: isWholeTable(input),
			Shuffled: len(s.move(side).Shuffles) > 0, UnusedBuckets: s.unusedBuckets(side),
		}
	}
	if s.measured == nil {
		s.addEstimates(j)
	} else {
		s.addMeasurements(j)
		s.addLookups(j)
	}
	s.allowForUnknowns(j)
	j.Unpruned = s.unprunedTarget()
	return j
}

func (s *subject) addMeasurements(j *observed.Join) {
	m := s.measured
	j.Pairs, j.NullPairs, j.Matches = observed.Count(m.pairs), observed.Count(m.nullPairs), m.matches
	if m.pairs > 0 && len(s.Keys) > 0 {
		j.Worst = &m.worst.KeyPairs
	}
	for _, side := range bothSides {
		input, actual := j.Side(side), s.actual(side)
		input.Rows, input.Bytes, input.DistinctKeys = observed.Count(actual.rows), observed.Count(actual.bytes), actual.distinctKeys
		for _, key := range actual.hotKeys {
			input.HotKeys = append(input.HotKeys, key.HotKey)
		}
		input.Nulls = observed.Nulls{Rows: observed.Count(actual.nullRows), Dropped: actual.dropsNulls, Meant: actual.nullRows > 0 && s.userDropsNulls(side)}
		input.LargestTable, input.Doubt = largestTable(s.input(side)), sync.OnceValue(func() observed.Doubt { return s.doubt(side) })
	}
	s.scale(j)
	for _, side := range bothSides {
		if j.IsPartitioned() {
			j.Side(side).Tasks = s.tasksOf(side, j.Side(side))
		}
	}
}

// obeyedHint returns the hint that decided the join, or nil.
func obeyedHint(join *physical.Join) *observed.Hint {
	checks := join.Decision.Checks
	for _, side := range bothSides {
		hints := onSide(side, join.LogicalJoin().LeftHints, join.LogicalJoin().RightHints)
		if len(hints) > 0 && !slices.ContainsFunc(checks, func(c joinselect.Check) bool { return c.IgnoredHint == side }) {
			return &observed.Hint{Text: hints[0].Text, Pos: hints[0].Pos}
		}
	}
	return nil
}

// obstacle finds the predicate that relates the sides without being a key.
func (s *subject) obstacle() observed.Term {
	for _, term := range logical.Conjuncts(s.Residual) {
		call, ok := term.(*logical.Call)
		if !ok || logical.Evaluable(term, s.LogicalJoin().Left) || logical.Evaluable(term, s.LogicalJoin().Right) {
			continue
		}
		kind := observed.OtherTerm
		switch call.Op {
		case logical.Or, logical.In:
			kind = observed.Alternatives
		case logical.Less, logical.LessEqual, logical.Greater, logical.GreaterEqual:
			kind = observed.Range
		case logical.Equal, logical.NullSafe:
			kind = observed.MixedEquality
		}
		return observed.Term{Text: expr.Format(term), Kind: kind}
	}
	return observed.Term{}
}
