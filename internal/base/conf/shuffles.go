package conf

import (
	"cmp"
	"math"
)

// Shuffles holds the settings that say where Spark moves rows between partitions.
type Shuffles struct {
	// Bucketing is false if a table's buckets are never relied on.
	Bucketing bool
	// SortedBuckets lets a table with one file to a bucket spare a sort.
	SortedBuckets bool
	// CoalesceBuckets lets a join merge the buckets of the side with more, up to MostBucketRatio into one.
	CoalesceBuckets bool
	MostBucketRatio int64
	// AllKeysToJoin and AllKeysToGroup are false if rows that are partitioned by some of the keys need no shuffle.
	AllKeysToJoin, AllKeysToGroup bool
	// singlePartitionBytes is nil unless it is set.
	singlePartitionBytes *int64
	// UnionKeepsPartitioning holds where all the inputs are partitioned alike.
	UnionKeepsPartitioning bool
	// InitialPartitions, unless it is zero, replaces ShufflePartitions where adaptive execution merges small partitions.
	InitialPartitions  int64
	CoalescePartitions bool
	// ForceSkewJoin splits skewed partitions even if that costs another shuffle.
	ForceSkewJoin bool
}

var defaultShuffles = Shuffles{
	Bucketing: true, MostBucketRatio: 4, AllKeysToJoin: true,
	UnionKeepsPartitioning: true, CoalescePartitions: true,
}

func (s *Settings) shuffleFields() []field {
	d := Default()
	return []field{
		{"spark.sql.sources.bucketing.enabled", "buckets may spare a shuffle", boolean(&s.Bucketing, d.Bucketing)},
		{"spark.sql.legacy.bucketedTableScan.outputOrdering", "sorted buckets of one file each may spare a sort", flag(&s.SortedBuckets)},
		{"spark.sql.bucketing.coalesceBucketsInJoin.enabled", "a join merges buckets to match the side with fewer", flag(&s.CoalesceBuckets)},
		{"spark.sql.bucketing.coalesceBucketsInJoin.maxBucketRatio", "the most buckets that are merged into one", count(&s.MostBucketRatio, d.MostBucketRatio)},
		{"spark.sql.requireAllClusterKeysForCoPartition", "a join shuffles a side that is partitioned by only some of its keys", boolean(&s.AllKeysToJoin, d.AllKeysToJoin)},
		{"spark.sql.requireAllClusterKeysForDistribution", "so do aggregates and windows", flag(&s.AllKeysToGroup)},
		{"spark.sql.maxSinglePartitionBytes", "largest estimate that a join leaves in one partition", optionalSize(&s.singlePartitionBytes, s.SinglePartitionBytes)},
		{"spark.sql.unionOutputPartitioning", "a union of inputs that are partitioned alike stays so", boolean(&s.UnionKeepsPartitioning, d.UnionKeepsPartitioning)},
		{"spark.sql.adaptive.coalescePartitions.enabled", "whether Spark merges small partitions", boolean(&s.CoalescePartitions, d.CoalescePartitions)},
		{"spark.sql.adaptive.coalescePartitions.initialPartitionNum", "partitions of a shuffle before they are merged", s.initialPartitions()},
		{"spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin", "share of partitions with rows under which a side is not broadcast", share(&s.NonEmptyPartitionRatio, d.NonEmptyPartitionRatio)},
		{"spark.sql.adaptive.forceOptimizeSkewedJoin", "split skewed partitions even if that costs a shuffle", flag(&s.ForceSkewJoin)},
	}
}

// Partitions returns the number that a shuffle has unless it asks for another.
func (s *Settings) Partitions() int64 {
	if s.InitialPartitions > 0 && s.CoalescePartitions && s.IsAdaptive() {
		return s.InitialPartitions
	}
	return s.ShufflePartitions
}

// IsAdaptive reports whether Spark plans again while a query runs.
func (s *Settings) IsAdaptive() bool { return s.Adaptive && s.Features().Adaptive }

// initialPartitions follows ShufflePartitions until it is set.
func (s *Settings) initialPartitions() access {
	initial := count(&s.InitialPartitions, 0)
	initial.get = func() string { return formatInt(cmp.Or(s.InitialPartitions, s.ShufflePartitions)) }
	return initial
}

// SinglePartitionBytes returns the estimate up to which a join leaves its sides in one partition.
func (s *Settings) SinglePartitionBytes() int64 {
	switch {
	case s.singlePartitionBytes != nil:
		return *s.singlePartitionBytes
	case s.Features().BoundSinglePartitions:
		return 128 << 20
	}
	return math.MaxInt64
}
