package joinselect

import (
	"cmp"
	"fmt"
	"math"
	"math/big"

	"github.com/tenon-sql/tenon/internal/base/features"
)

// selection is one run through a chain of steps.
type selection struct {
	Facts
	Settings
	// measured is indexed by Side, and is set only when the join is reconsidered.
	measured [3]*Measurement
	features *features.Set
	decision Decision
}

// A step records its checks, and reports whether it has settled the decision.
type step func(*selection) bool

var bothSides = [...]Side{Left, Right}

func newSelection(facts Facts, settings Settings) *selection {
	unknown := big.NewInt(math.MaxInt64)
	facts.Left.Bytes, facts.Right.Bytes = cmp.Or(facts.Left.Bytes, unknown), cmp.Or(facts.Right.Bytes, unknown)
	return &selection{Facts: facts, Settings: settings, features: features.Of(settings.Rules)}
}

func (s *selection) run() Decision {
	for _, try := range s.chain() {
		if try(s) {
			break
		}
	}
	s.reportLosingHints()
	return s.decision
}

// chain lists the steps in Spark's order. The last step of each chain always decides.
func (s *selection) chain() []step {
	switch {
	case !s.features.StrategyHints && s.HasKeys:
		return []step{broadcastByHint, broadcastBySize, shuffledHashBySize, shuffledHashForUnorderableKeys, sortMerge,
			cartesian, nestedLoopAsLastResort}
	case !s.features.StrategyHints:
		return []step{noEquality, nestedLoopByHint, nestedLoopBySize, cartesian, nestedLoopAsLastResort}
	case s.Rules == Auto && s.HasKeys:
		return []step{broadcastByHint, sortMergeByHint, shuffledHashByHint, cartesianByHint,
			mergeSortedInputs, hashSmallerSide, sortMerge, loopOverSmallerSide}
	case s.Rules == Auto:
		return []step{nullAwareAnti, noEquality, nestedLoopByHint, cartesianByHint, loopOverSmallerSide}
	case s.HasKeys:
		return []step{broadcastByHint, sortMergeByHint, shuffledHashByHint, cartesianByHint,
			broadcastBySize, shuffledHashByPartitionSize, shuffledHashBySize, shuffledHashForUnorderableKeys, sortMerge,
			cartesian, nestedLoopAsLastResort}
	}
	return []step{nullAwareAnti, noEquality, nestedLoopByHint, cartesianByHint, nestedLoopBySize, cartesian, nestedLoopAsLastResort}
}

func (s *selection) pass(rule string, strategy Strategy, build Side, format string, args ...any) bool {
	s.decision.Strategy, s.decision.Build = strategy, build
	s.decision.Checks = append(s.decision.Checks, Check{Rule: rule, Passed: true, Reason: fmt.Sprintf(format, args...)})
	return true
}

func (s *selection) fail(rule, format string, args ...any) bool {
	s.decision.Checks = append(s.decision.Checks, Check{Rule: rule, Reason: fmt.Sprintf(format, args...)})
	return false
}

func (s *selection) input(side Side) *Input {
	if side == Left {
		return &s.Left
	}
	return &s.Right
}

// smaller returns the side with fewer bytes. A tie goes to the right.
func (s *selection) smaller() Side {
	if s.Right.Bytes.Cmp(s.Left.Bytes) <= 0 {
		return Right
	}
	return Left
}

// pick returns the one side that qualifies, the preferred side if both do, and NoSide if neither does.
func pick(left, right bool, preferred Side) Side {
	switch {
	case left && right:
		return preferred
	case left:
		return Left
	case right:
		return Right
	}
	return NoSide
}

// mayBroadcast reports whether every task can be given a copy of the side. That rules out a side whose
// unmatched rows are returned, since no single task knows which those are.
func (s *selection) mayBroadcast(side Side) bool {
	if side == Left {
		return s.Type.innerLike() || s.Type == RightOuter
	}
	return s.Type != RightOuter && s.Type != FullOuter
}

// mayHashPartitions reports whether a shuffled hash join can build the side.
func (s *selection) mayHashPartitions(side Side) bool {
	if !s.features.HashEitherOuterSide {
		return s.mayBroadcast(side)
	}
	return side == Right || s.Type.innerLike() || s.Type == LeftOuter || s.Type == RightOuter || s.Type == FullOuter
}

// mayLoopOver reports whether a nested loop join can hold the side in memory.
func (s *selection) mayLoopOver(side Side) bool {
	if !s.features.LoopOverEitherSide {
		return s.mayBroadcast(side)
	}
	return side == Right || s.Type != LeftSingle
}

func (s *selection) cannotBuild(side Side) string {
	return fmt.Sprintf("%s cannot build its %s side", s.Type.phrase(), side)
}

// cannotMerge returns what rules out a sort merge join, or "" if nothing does.
func (s *selection) cannotMerge() string {
	switch {
	case s.UnorderableKeys:
		return "the keys cannot be ordered"
	case s.Type == LeftSingle:
		return "a single join has no sort merge form"
	}
	return ""
}

const cannotHash = "the keys cannot be hashed (collated ones can only if ON or USING equates two bare columns)"
