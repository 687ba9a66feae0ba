// Package joinselect chooses a join's strategy as Apache Spark does, and says why.
//
// It is a pure function: [Decide] takes the [Facts] of one join and returns a [Decision] with every
// [Check] that led to it. [Reconsider] repeats the choice once true sizes are known, as Spark's
// adaptive execution does.
package joinselect

import "math/big"

// Facts is all that selection knows of a join.
type Facts struct {
	Type        JoinType
	Left, Right Input
	// HasKeys says that the condition holds an equality between the two sides.
	HasKeys bool
	// UnorderableKeys says that some key has a type with no order, such as a map.
	UnorderableKeys bool
	// UnhashableKeys says that equal keys may differ in their bytes, as under a collation.
	UnhashableKeys bool
	// NullAwareAnti says that the join is a NOT IN on one column, with no other condition.
	NullAwareAnti bool
}

// Input describes one side of a join.
type Input struct {
	// Bytes is the estimated size. Nil means unknown, which Spark takes for the largest int64.
	Bytes *big.Int
	Hint  Hint
	// Name is how reasons refer to the side in a hint, as the l in BROADCAST(l). It may be empty.
	Name string
	// Sorted says that the rows arrive in key order. Only the Auto rules use it.
	Sorted bool
}

// Settings holds the Spark settings that bear on selection. Start from [DefaultSettings].
type Settings struct {
	Rules Rules
	// BroadcastThreshold is spark.sql.autoBroadcastJoinThreshold in bytes; -1 turns broadcasting by size off.
	BroadcastThreshold int64
	// PreferSortMerge is spark.sql.join.preferSortMergeJoin.
	PreferSortMerge bool
	// ShufflePartitions is spark.sql.shuffle.partitions.
	ShufflePartitions int64
	// ShuffledHashFactor is spark.sql.shuffledHashJoinFactor. Spark 2.4 always uses 3.
	ShuffledHashFactor int64
	// OptimizeNullAwareAnti is spark.sql.optimizeNullAwareAntiJoin.
	OptimizeNullAwareAnti bool

	// Adaptive is spark.sql.adaptive.enabled.
	Adaptive bool
	// AdaptiveBroadcastThreshold is spark.sql.adaptive.autoBroadcastJoinThreshold; nil means BroadcastThreshold.
	AdaptiveBroadcastThreshold *int64
	// LocalMapThreshold is spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold.
	LocalMapThreshold int64
	// AdvisoryPartitionBytes is spark.sql.adaptive.advisoryPartitionSizeInBytes.
	AdvisoryPartitionBytes int64
	// NonEmptyPartitionRatio is spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin.
	NonEmptyPartitionRatio float64
}

// DefaultSettings returns Spark 4.1's defaults.
func DefaultSettings() Settings {
	return Settings{
		BroadcastThreshold:     10 << 20,
		PreferSortMerge:        true,
		ShufflePartitions:      200,
		ShuffledHashFactor:     3,
		OptimizeNullAwareAnti:  true,
		Adaptive:               true,
		AdvisoryPartitionBytes: 64 << 20,
		NonEmptyPartitionRatio: 0.2,
	}
}

// Decision is the outcome of selection.
type Decision struct {
	Strategy Strategy
	// Build is the side that is held in memory. It is NoSide for a sort merge join and a cartesian product.
	Build Side
	// NullAware marks the broadcast hash join that runs a NOT IN.
	NullAware bool
	// Checks lists the steps in the order in which they were tried. Exactly one has passed, and decided.
	// Checks after that one report hints that lost to it.
	Checks []Check
}

// Check is one step of selection.
type Check struct {
	// Rule names the step, such as "broadcast-hint" or "sort-merge".
	Rule   string
	Passed bool
	// Reason says in plain words why the step passed or failed.
	Reason string
	// IgnoredHint is the side whose hint this check reports as ignored, or NoSide.
	IgnoredHint Side
}

// Reason returns the reason of the check that decided.
func (d Decision) Reason() string {
	for _, check := range d.Checks {
		if check.Passed {
			return check.Reason
		}
	}
	return ""
}

// Decide chooses the strategy and build side of a join.
func Decide(facts Facts, settings Settings) Decision {
	return newSelection(facts, settings).run()
}
