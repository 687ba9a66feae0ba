package joinselect

import (
	"fmt"
	"strings"
)

// JoinType says which rows a join returns.
type JoinType uint8

// The join types, named as in Spark's plans.
const (
	Inner JoinType = iota
	Cross
	LeftOuter
	RightOuter
	FullOuter
	LeftSemi
	LeftAnti
	// LeftSingle is a left outer join that fails when a left row has two matches.
	LeftSingle
	// ExistenceJoin returns each left row with a flag that says whether it has a match.
	ExistenceJoin
)

var joinTypeNames = []string{"Inner", "Cross", "LeftOuter", "RightOuter", "FullOuter", "LeftSemi", "LeftAnti", "LeftSingle", "ExistenceJoin"}

var joinTypePhrases = []string{"an inner join", "a cross join", "a left outer join", "a right outer join", "a full outer join",
	"a left semi join", "a left anti join", "a single join", "an existence join"}

// String returns the name that Spark's plans use, such as "LeftOuter".
func (t JoinType) String() string { return nameOf(joinTypeNames, t) }

func (t JoinType) phrase() string { return nameOf(joinTypePhrases, t) }

func (t JoinType) innerLike() bool { return t == Inner || t == Cross }

// ParseJoinType reads a join type as SQL or Spark spells it, such as "left", "left_outer" or "LeftOuter".
func ParseJoinType(text string) (JoinType, error) {
	switch strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(text)) {
	case "inner":
		return Inner, nil
	case "cross":
		return Cross, nil
	case "left", "leftouter":
		return LeftOuter, nil
	case "right", "rightouter":
		return RightOuter, nil
	case "full", "outer", "fullouter":
		return FullOuter, nil
	case "semi", "leftsemi":
		return LeftSemi, nil
	case "anti", "leftanti":
		return LeftAnti, nil
	case "single", "leftsingle":
		return LeftSingle, nil
	case "existence", "existencejoin":
		return ExistenceJoin, nil
	}
	return 0, fmt.Errorf("unknown join type %q: use inner, cross, left, right, full, semi, anti, single or existence", text)
}

// Strategy is the algorithm that runs a join.
type Strategy uint8

// The strategies, named as in Spark's plans.
const (
	BroadcastHashJoin Strategy = iota
	ShuffledHashJoin
	SortMergeJoin
	BroadcastNestedLoopJoin
	CartesianProduct
)

var strategyNames = []string{"BroadcastHashJoin", "ShuffledHashJoin", "SortMergeJoin", "BroadcastNestedLoopJoin", "CartesianProduct"}

// String returns the name that Spark's plans use.
func (s Strategy) String() string { return nameOf(strategyNames, s) }

// Side is one of a join's two inputs, or neither.
type Side uint8

// The sides of a join.
const (
	NoSide Side = iota
	Left
	Right
)

var sideNames = []string{"none", "left", "right"}

// String returns "left", "right" or "none".
func (s Side) String() string { return nameOf(sideNames, s) }

// Other returns the opposite side. NoSide is its own opposite.
func (s Side) Other() Side {
	switch s {
	case Left:
		return Right
	case Right:
		return Left
	}
	return NoSide
}

// Hint is a request for a strategy, attached to one side of a join.
type Hint uint8

// The hints, strongest first.
const (
	NoHint Hint = iota
	Broadcast
	Merge
	ShuffleHash
	ShuffleReplicateNL
)

var hintNames = []string{"none", "BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"}

// String returns the hint's main name in SQL.
func (h Hint) String() string { return nameOf(hintNames, h) }

// ParseHint reads a hint's name or any of its aliases, in any letter case.
func ParseHint(name string) (Hint, error) {
	switch strings.ToUpper(name) {
	case "BROADCAST", "BROADCASTJOIN", "MAPJOIN":
		return Broadcast, nil
	case "MERGE", "SHUFFLE_MERGE", "MERGEJOIN":
		return Merge, nil
	case "SHUFFLE_HASH":
		return ShuffleHash, nil
	case "SHUFFLE_REPLICATE_NL":
		return ShuffleReplicateNL, nil
	}
	return NoHint, fmt.Errorf("unknown join hint %q: use BROADCAST, MERGE, SHUFFLE_HASH or SHUFFLE_REPLICATE_NL", name)
}

// Rules names the planner whose choices are made.
type Rules uint8

// The rule sets.
const (
	// Spark41 chooses as Spark 4.1 does.
	Spark41 Rules = iota
	// Spark24 chooses as Spark 2.4 does.
	Spark24
	// Auto obeys hints as Spark41 does, and otherwise chooses for the shortest run on one machine.
	Auto
	// Spark35 chooses as Spark 3.5 does.
	Spark35
)

var rulesNames = []string{"spark-4.1", "spark-2.4", "auto", "spark-3.5"}

// String returns "spark-4.1", "spark-3.5", "spark-2.4" or "auto".
func (r Rules) String() string { return nameOf(rulesNames, r) }

// ParseRules is the inverse of [Rules.String].
func ParseRules(text string) (Rules, error) {
	for i, name := range rulesNames {
		if strings.EqualFold(text, name) {
			return Rules(i), nil
		}
	}
	return 0, fmt.Errorf("unknown rules %q: use spark-4.1, spark-3.5, spark-2.4 or auto", text)
}

func nameOf[T ~uint8](names []string, value T) string {
	if int(value) >= len(names) {
		return fmt.Sprintf("invalid(%d)", uint8(value))
	}
	return names[value]
}
