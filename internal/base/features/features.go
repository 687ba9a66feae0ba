// Package features says how the versions of Spark differ in planning. No other code asks which version it follows.
package features

import "fmt"

// Set is what one version of Spark does.
type Set struct {
	// Version names it in messages.
	Version string

	// Choosing a join.
	StrategyHints                   bool // MERGE, SHUFFLE_HASH and SHUFFLE_REPLICATE_NL exist, and all hints are tried before any size
	HashEitherOuterSide             bool // a shuffled hash join can build a side whose unmatched rows it returns
	HashFactorSetting               bool // how much smaller the hashed side must be is a setting, and not always 3
	HashUnorderableKeysOnEitherSide bool // keys that cannot be ordered do not force the right side to be built
	LoopOverEitherSide              bool // a nested loop can hold a side whose unmatched rows it returns, before the last resort
	Adaptive                        bool // joins are planned again, and skewed partitions split, while the query runs

	// Rewrites.
	LiftHints                  bool // a hint moves to its join before any other rewrite
	PushSemiJoins              bool // semi and anti joins move towards the tables
	PushImpliedPredicates      bool // each side of a join is filtered by what an OR on both implies
	InferThroughCasts          bool // a = CAST(b) carries a's constraints over to b
	FindNullSafeKeys           bool // a = b OR (a IS NULL AND b IS NULL) is a join key
	SettleConstantJoins        bool // a join goes if its condition is false, or if it only asks whether a list of rows has any
	RemoveUnusedOuterSides     bool // an outer join goes if its other side changes nothing
	RemoveAggregates           bool // a DISTINCT goes if it changes nothing
	RemoveLimits               bool // a limit goes if it cannot bite, and LIMIT 0 is the empty relation
	SimplifyOneRowDistinct     bool // a DISTINCT goes if it has, or is asked for, one row
	LimitRankedRows            bool // a filter on row_number() becomes a limit
	UncorrelatedExistsAsScalar bool // an uncorrelated EXISTS looks for one row, and is no join
	FoldEmptySubqueries        bool // a scalar subquery with no rows is NULL
	PruneNestedFields          bool // only the used fields of a struct are read and joined
	SettleSelfComparisons      bool // x = x is true where x is not NULL
	UnwrapWideningCasts        bool // a constant is narrowed, in place of widening the column that it is compared with
	CaseAsLogic                bool // a CASE that yields TRUE or FALSE is its condition
	DropIdentityOperands       bool // x + 0 and x * 1 are x, for integers
	PushIntoBranches           bool // an operator on a CASE of constants moves inside it
	PinInAllComparisons        bool // x = 1 settles x < 2 and x = 2 beside it, and not only x = y
	KeepLoopsAboveAggregates   bool // a semi or anti join needs keys, and not just a small side, to move under an aggregate
	DropConstantPartitions     bool // a window partitioned by constants has no partitions

	// Subqueries.
	SingleJoins                bool // a correlated scalar subquery need not be an aggregate, as its join checks that it has one row
	CorrelateAnywhere          bool // outer columns may be used in a join's condition, and under a limit or a window
	DomainsForExistsAndIn      bool // these may be correlated in all the ways that a scalar subquery may
	RestoreEmptyGroups         bool // a subquery's aggregate is joined to the outer values, for its row where nothing matches
	JoinSubqueriesInConditions bool // an EXISTS or IN that stays in a join's condition becomes a join itself
	ShareBetweenOperand        bool // a subquery before BETWEEN is joined once, and not for each bound

	// Estimates.
	ProjectUnderLimit  bool // a limit counts its rows at the width of the projection above it
	SumUniqueKeyJoins  bool // a join on a unique key is as large as the sum of its sides, and not their product
	CostBased          bool // the cost-based optimiser is the one that Tenon predicts
	ProjectUnderOffset bool // a projection moves under an OFFSET, and so hides from it how many rows there are

	// Shuffles.
	PartitionThroughAliases bool // rows are known to be partitioned by a key under its new name, or by one that a broadcast join equates with it
	PairAnyPartitionings    bool // a join can use buckets of any number, merged or by some of its keys, and shuffles the other side to match
	TrustSortedBuckets      bool // sorted buckets of one file each spare a sort, whatever the settings
	BoundSinglePartitions   bool // by default a join shuffles sides of one partition each if one is over 128 MiB
	RacingStages            bool // stages that are ready together are submitted from a thread each, and so in no fixed order
	UnionKeepsPartitioning  bool // a union of inputs that are partitioned alike is partitioned as they are
}

// Of returns the features of a rule set. The auto rules build on the newest version's rewrites.
func Of[Rules fmt.Stringer](rules Rules) *Set {
	if set, ok := byRules[rules.String()]; ok {
		return set
	}
	return &spark41
}

var byRules = map[string]*Set{"spark-2.4": &spark24, "spark-3.5": &spark35, "spark-4.1": &spark41}

var spark24 = Set{Version: "Spark 2.4", TrustSortedBuckets: true}

var spark35 = Set{
	Version: "Spark 3.5",

	StrategyHints:                   true,
	HashEitherOuterSide:             true,
	HashFactorSetting:               true,
	HashUnorderableKeysOnEitherSide: true,
	LoopOverEitherSide:              true,
	Adaptive:                        true,

	LiftHints:                  true,
	PushSemiJoins:              true,
	PushImpliedPredicates:      true,
	InferThroughCasts:          true,
	SettleConstantJoins:        true,
	RemoveUnusedOuterSides:     true,
	RemoveAggregates:           true,
	RemoveLimits:               true,
	SimplifyOneRowDistinct:     true,
	LimitRankedRows:            true,
	UncorrelatedExistsAsScalar: true,
	PruneNestedFields:          true,
	SettleSelfComparisons:      true,
	UnwrapWideningCasts:        true,
	CaseAsLogic:                true,
	PushIntoBranches:           true,

	ProjectUnderLimit: true,
	SumUniqueKeyJoins: true,
	CostBased:         true,

	PartitionThroughAliases: true,
	PairAnyPartitionings:    true,
}

// spark41 has all that Spark 3.5 has.
var spark41 = func() Set {
	s := spark35
	s.Version = "Spark 4.1"

	s.DropIdentityOperands = true
	s.FindNullSafeKeys = true
	s.FoldEmptySubqueries = true
	s.PinInAllComparisons = true
	s.KeepLoopsAboveAggregates = true
	s.DropConstantPartitions = true

	s.SingleJoins = true
	s.CorrelateAnywhere = true
	s.DomainsForExistsAndIn = true
	s.RestoreEmptyGroups = true
	s.JoinSubqueriesInConditions = true
	s.ShareBetweenOperand = true

	s.ProjectUnderOffset = true

	s.BoundSinglePartitions = true
	s.RacingStages = true
	s.UnionKeepsPartitioning = true
	return s
}()
