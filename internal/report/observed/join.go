// Package observed is the record of one join that the checks read. It is filled by measuring a query's rows, or from a job's event log.
//
// What its filler cannot know is left at the zero value. A fact that takes work to find is a function, which may be nil.
package observed

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/physical/adaptive"
	"github.com/tenon-sql/tenon/joinselect"
)

// Join is what is known of one join.
type Join struct {
	// Facts are what Spark chose by, and Decision its first choice.
	joinselect.Facts
	Decision joinselect.Decision
	Settings *conf.Settings
	// Ran says that the job is over, and that these are its own figures.
	Ran bool
	// AtRunTime tells what adaptive execution makes of the join.
	AtRunTime func() *adaptive.Outcome
	// Hint is the one that decided the join, or nil.
	Hint *Hint

	Keys []Key
	// Recasts lists other ways to compare one of the keys, the likeliest first.
	Recasts func(key int) []Recast
	// Residual is what a pair must satisfy besides the keys, or is empty.
	Residual string
	// Obstacle is the first term of Residual that relates the two sides.
	Obstacle Term
	// NotIn is nil unless the join stands for a NOT IN.
	NotIn *NotIn

	Use Use
	// SelfJoin says that the two sides read the same tables.
	SelfJoin bool

	// Unpruned is nil unless the join is that of a MERGE which reads all its target.
	Unpruned *UnprunedTarget

	Sides [2]Side
	// Scales lists the tables that are samples, each with its factor, such as "orders × 1,000".
	Scales func() []string
	// Pairs counts the pairs of rows with equal keys, or all pairs if there are no keys.
	Pairs Amount
	// Matches counts the pairs that meet the whole condition.
	Matches func() Amount
	// NullPairs counts the pairs that <=> would add.
	NullPairs Amount
	// Worst is the key that makes the most pairs, or nil.
	Worst *KeyPairs
}

// Hint is a hint in the SQL.
type Hint struct {
	Text string
	Pos  diag.Pos
}

// Term is a predicate that is no key.
type Term struct {
	Text string
	Kind TermKind
}

// TermKind says why a predicate is no key.
type TermKind uint8

// The kinds.
const (
	NoTerm TermKind = iota
	Alternatives
	Range
	// MixedEquality uses both sides in one operand.
	MixedEquality
	OtherTerm
)

// NotIn is what is known of the subquery of a NOT IN.
type NotIn struct {
	Correlated bool
	// NullRows counts the rows that are NULL throughout.
	NullRows int64
	// Matched counts the outer rows whose key is in the subquery.
	Matched int64
}

// KeyPairs is one key, with its rows on each side.
type KeyPairs struct {
	Key         string
	Left, Right int64
}

// BothSides lists the sides in the order of each pair of values.
var BothSides = []joinselect.Side{joinselect.Left, joinselect.Right}

// OnSide returns whichever of left and right belongs to the side.
func OnSide[T any](side joinselect.Side, left, right T) T {
	if side == joinselect.Left {
		return left
	}
	return right
}

// Side returns one of the inputs.
func (j *Join) Side(side joinselect.Side) *Side { return OnSide(side, &j.Sides[0], &j.Sides[1]) }

// Uses reports whether Spark's first choice is one of the strategies.
func (j *Join) Uses(strategies ...joinselect.Strategy) bool {
	return slices.Contains(strategies, j.Decision.Strategy)
}

// IsPartitioned reports whether each key goes to one task, by a shuffle or by the way that the rows already lie.
func (j *Join) IsPartitioned() bool {
	return j.Uses(joinselect.SortMergeJoin, joinselect.ShuffledHashJoin)
}

// YieldsPairs reports whether a row comes out once for each of its matches.
func YieldsPairs(t joinselect.JoinType) bool {
	return slices.Contains([]joinselect.JoinType{joinselect.Inner, joinselect.Cross, joinselect.LeftOuter, joinselect.RightOuter, joinselect.FullOuter}, t)
}

// Shuffled returns the sides that are shuffled for the join's sake.
func (j *Join) Shuffled() []joinselect.Side {
	return slices.DeleteFunc(slices.Clone(BothSides), func(side joinselect.Side) bool { return !j.Side(side).Shuffled })
}

// Outcome returns what becomes of the join at run time, which is nothing if that is not known.
func (j *Join) Outcome() *adaptive.Outcome {
	if j.AtRunTime != nil {
		if outcome := j.AtRunTime(); outcome != nil {
			return outcome
		}
	}
	return &adaptive.Outcome{First: j.Decision, Final: j.Decision}
}
