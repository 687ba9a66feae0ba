package joinselect

import (
	"cmp"
	"fmt"
	"slices"
)

var hintRules = []string{Broadcast: "broadcast-hint", Merge: "merge-hint", ShuffleHash: "shuffle-hash-hint", ShuffleReplicateNL: "replicate-hint"}

func broadcastByHint(s *selection) bool {
	if s.Left.Hint != Broadcast && s.Right.Hint != Broadcast {
		return s.fail(hintRules[Broadcast], "neither side has a broadcast hint")
	}
	return s.buildHintedSide(Broadcast, BroadcastHashJoin, s.mayBroadcast, s.smaller())
}

func shuffledHashByHint(s *selection) bool {
	return s.buildHintedSide(ShuffleHash, ShuffledHashJoin, s.mayHashPartitions, s.smaller())
}

func nestedLoopByHint(s *selection) bool {
	if !s.features.LoopOverEitherSide && s.hintWaitsForLastResort() {
		return s.fail(hintRules[Broadcast], "the hinted side is not one that %s prefers to build", s.Type.phrase())
	}
	return s.buildHintedSide(Broadcast, BroadcastNestedLoopJoin, s.mayLoopOver, s.preferredLoopSide())
}

// hintWaitsForLastResort reports that only sides which cannot be built have a broadcast hint.
// Spark 2.4 still obeys such a hint if no later step decides.
func (s *selection) hintWaitsForLastResort() bool {
	hinted := false
	for _, side := range bothSides {
		if s.input(side).Hint == Broadcast {
			if s.mayBroadcast(side) {
				return false
			}
			hinted = true
		}
	}
	return hinted
}

func sortMergeByHint(s *selection) bool {
	return s.obeyHint(Merge, SortMergeJoin, s.cannotMerge())
}

func cartesianByHint(s *selection) bool {
	obstacle := ""
	if !s.Type.innerLike() {
		obstacle = "a cartesian product cannot run " + s.Type.phrase()
	}
	return s.obeyHint(ShuffleReplicateNL, CartesianProduct, obstacle)
}

// buildHintedSide obeys a hint that names the side to build.
func (s *selection) buildHintedSide(hint Hint, strategy Strategy, mayBuild func(Side) bool, preferred Side) bool {
	qualifies := func(side Side) bool {
		switch {
		case s.input(side).Hint != hint:
		case s.UnhashableKeys && strategy != BroadcastNestedLoopJoin:
			s.ignoreHint(side, cannotHash)
		case !mayBuild(side):
			s.ignoreHint(side, s.cannotBuild(side))
		default:
			return true
		}
		return false
	}
	left, right := qualifies(Left), qualifies(Right)
	build := pick(left, right, preferred)
	if build == NoSide {
		return false
	}
	s.pass(hintRules[hint], strategy, build, "%s asks to build the %s side", s.hintText(build), build)
	if left && right {
		why := "is no larger"
		if build != s.smaller() {
			why = "suits " + s.Type.phrase()
		}
		s.ignoreHint(build.Other(), fmt.Sprintf("both sides have the hint, and the %s side %s", build, why))
	}
	return true
}

// obeyHint obeys a hint that means the same on either side, unless there is an obstacle.
func (s *selection) obeyHint(hint Hint, strategy Strategy, obstacle string) bool {
	for _, side := range bothSides {
		if s.input(side).Hint != hint {
			continue
		}
		if obstacle == "" {
			return s.pass(hintRules[hint], strategy, NoSide, "%s asks for it", s.hintText(side))
		}
		s.ignoreHint(side, obstacle)
	}
	return false
}

func (s *selection) ignoreHint(side Side, why string) {
	s.decision.Checks = append(s.decision.Checks, Check{
		Rule:        hintRules[s.input(side).Hint],
		Reason:      s.hintText(side) + " ignored: " + why,
		IgnoredHint: side,
	})
}

func (s *selection) hintText(side Side) string {
	input := s.input(side)
	return fmt.Sprintf("%s(%s)", input.Hint, cmp.Or(input.Name, side.String()))
}

// reportLosingHints accounts for each hint that the chain neither obeyed nor rejected.
func (s *selection) reportLosingHints() {
	for _, side := range bothSides {
		hint := s.input(side).Hint
		reported := slices.ContainsFunc(s.decision.Checks, func(c Check) bool { return c.IgnoredHint == side })
		switch {
		case hint == NoHint || int(hint) >= len(hintRules) || reported:
		case !s.features.StrategyHints && hint != Broadcast:
			s.ignoreHint(side, s.features.Version+" knows only the broadcast hint")
		case s.satisfies(hint, side):
		case s.decision.NullAware:
			s.ignoreHint(side, "NOT IN on one column always broadcasts its subquery")
		case !s.HasKeys && (hint == Merge || hint == ShuffleHash):
			s.ignoreHint(side, "the join has no equality between its sides")
		case !s.features.LoopOverEitherSide && !s.mayBroadcast(side):
			s.ignoreHint(side, s.cannotBuild(side))
		default:
			s.ignoreHint(side, s.hintText(side.Other())+" takes precedence")
		}
	}
}

// satisfies reports whether the decision is what the hint on the side asks for.
func (s *selection) satisfies(hint Hint, side Side) bool {
	switch strategy := s.decision.Strategy; hint {
	case Broadcast:
		return s.decision.Build == side && (strategy == BroadcastHashJoin || strategy == BroadcastNestedLoopJoin)
	case Merge:
		return strategy == SortMergeJoin
	case ShuffleHash:
		return s.decision.Build == side && strategy == ShuffledHashJoin
	default:
		return strategy == CartesianProduct
	}
}
