package check

import (
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/bytesize"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// mostHintedBytes is the largest hash table that a mended hint may ask a machine to hold.
const mostHintedBytes = 1 << 30

// hintedAs returns Spark's choice for the join if one side had a hint, and the other none.
func (s subject) hintedAs(hint joinselect.Hint, side joinselect.Side) joinselect.Decision {
	facts := s.Facts
	facts.Left.Hint, facts.Right.Hint = joinselect.NoHint, joinselect.NoHint
	observed.OnSide(side, &facts.Left, &facts.Right).Hint = hint
	return joinselect.Decide(facts, s.Settings.Settings)
}

// isToy reports whether no side and no table of the join is over the threshold. Such rows are a sample, and do not show which side is the small one.
func (s subject) isToy() bool {
	left, right := &s.Sides[0], &s.Sides[1]
	return max(left.Bytes.N, right.Bytes.N, float64(left.LargestTable), float64(right.LargestTable)) <= float64(s.Settings.BroadcastThreshold)
}

// couldBroadcast reports whether all of a side was measured, it is the smaller one, and Spark would obey a hint to broadcast it.
func (s subject) couldBroadcast(side joinselect.Side) bool {
	input, other := s.Side(side), s.Side(side.Other())
	if s.Hint != nil || input.Bytes.Basis != observed.Counted || input.Rows.N == 0 || other.Bytes.N < input.Bytes.N || s.isToy() {
		return false
	}
	decision := s.hintedAs(joinselect.Broadcast, side)
	return decision.Strategy == joinselect.BroadcastHashJoin && decision.Build == side && input.Doubted() != observed.Hollow
}

// mayBroadcast is couldBroadcast for a side whose size holds on other runs too.
func (s subject) mayBroadcast(side joinselect.Side) bool {
	return s.couldBroadcast(side) && s.Side(side).Doubted() == observed.NoDoubt
}

// unbroadcast says how to keep Spark from broadcasting a side that is too large.
func (s subject) unbroadcast(side joinselect.Side) (string, finding.Remedy) {
	const byEstimate = "raise spark.sql.sources.fileCompressionFactor, or set spark.sql.autoBroadcastJoinThreshold under the estimate"
	input, other, unhinted := s.Side(side), s.Side(side.Other()), s.hintedAs(joinselect.NoHint, side)
	mayMerge := s.Settings.Features().StrategyHints && input.Bytes.Basis == observed.Counted && (other.Rows.N > 0 || !other.Rows.IsKnown())
	switch {
	case input.Bytes.IsMeasured() && s.broadcastCost(input.Bytes.N).isSmall():
		return "nothing at this size, where a shuffle would cost more; watch whether it grows", finding.Remedy{}
	case s.Decision.NullAware:
		return "write NOT EXISTS if no NULL can occur, as Spark broadcasts the subquery of a NOT IN whatever its size", finding.Remedy{}
	case !s.HasKeys:
		return "give the join an equality, so that it can be shuffled", finding.Remedy{}
	case s.Ran:
		return "remove any BROADCAST hint on it; if it has none, ask for a sort merge join with a MERGE hint", finding.Remedy{}
	case s.Hint != nil && unhinted.Build != side.Other() && s.wouldMiss(side.Other()):
		return fmt.Sprintf("remove %s, and broadcast %s in its place, which is %s", s.Hint.Text, other.Name, other.Bytes.Size()),
			finding.Remedy{Drop: s.Hint.Pos, Add: joinselect.Broadcast, Side: side.Other()}
	case s.Hint != nil && (unhinted.Strategy != s.Decision.Strategy || unhinted.Build != side):
		return "remove " + s.Hint.Text + ", and Spark plans a " + unhinted.Strategy.String(), finding.Remedy{Drop: s.Hint.Pos}
	case s.Hint != nil && mayMerge:
		return "put a MERGE hint in the place of " + s.Hint.Text + ", as Spark would broadcast it by its estimate too", finding.Remedy{Drop: s.Hint.Pos, Add: joinselect.Merge, Side: side}
	case s.Hint != nil:
		return "remove " + s.Hint.Text + ", and also " + byEstimate, finding.Remedy{}
	case mayMerge:
		return "ask for a sort merge join with a MERGE hint, or raise spark.sql.sources.fileCompressionFactor", finding.Remedy{Add: joinselect.Merge, Side: side}
	}
	return byEstimate, finding.Remedy{}
}

// wouldMiss reports whether a side should be broadcast once the join's hint is gone.
func (s subject) wouldMiss(side joinselect.Side) bool {
	unhinted := *s.Join
	unhinted.Hint = nil
	return s.Side(side).Bytes.N <= float64(s.Settings.BroadcastThreshold) && subject{&unhinted, s.floors}.mayBroadcast(side)
}

// Harm says why a hint must not give a join another strategy, or returns "". The hint is the user's own, so it needs no ground.
func Harm(join observed.Join, to joinselect.Decision, floors Floors) string {
	join.Decision = to
	s := subject{&join, floors}
	switch to.Strategy {
	case joinselect.CartesianProduct:
		if s.HasKeys {
			return "compare every pair of rows, though the join has an equality"
		}
	case joinselect.ShuffledHashJoin:
		if bytes, evidence := s.mostBytes(to.Build); bytes >= mostHintedBytes*float64(s.Settings.ShufflePartitions) {
			return fmt.Sprintf("build hash tables of %s, %s", s.Side(to.Build).Name, evidence)
		}
	case joinselect.BroadcastHashJoin, joinselect.BroadcastNestedLoopJoin:
		warns := func(f finding.Finding) bool { return f.Level.AtLeast(finding.Warning) }
		bytes, evidence := s.mostBytes(to.Build)
		if bytes >= max(mostHintedBytes, float64(s.Settings.BroadcastThreshold)) || slices.ContainsFunc(underestimatedBroadcast(s), warns) {
			return fmt.Sprintf("broadcast %s, %s", s.Side(to.Build).Name, evidence)
		}
	}
	return ""
}

// mostBytes gives the size of a side: as measured if that can be relied on, and otherwise as Spark estimates it, if that is more.
func (s subject) mostBytes(side joinselect.Side) (bytes float64, evidence string) {
	input, estimate := s.Side(side), observed.OnSide(side, s.Left, s.Right).Bytes
	if estimate != nil && approximate(estimate) > input.Bytes.N && (!input.Bytes.IsMeasured() || input.Doubted() == observed.Hollow) {
		return approximate(estimate), "which Spark estimates at " + bytesize.FormatBig(estimate)
	}
	return input.Bytes.N, "which is " + input.Bytes.Size()
}
