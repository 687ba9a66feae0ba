package conf

import (
	"slices"
	"strconv"
	"time"
)

// field ties a key to its place in one Settings.
type field struct {
	key, meaning string
	access
}

// fields lists every setting that Tenon obeys.
func (s *Settings) fields() []field {
	return slices.Concat(s.generalFields(), s.Parsing.fields(), s.Binding.fields(), s.Functions.fields(), s.Output.fields(), s.Tables.fields(), s.Inspection.fields(),
		s.shuffleFields(), s.Costs.fields(), s.ShuffleFiles.fields())
}

func (s *Settings) generalFields() []field {
	d := Default()
	return []field{
		{"spark.sql.autoBroadcastJoinThreshold", "largest estimate that is broadcast; -1 turns it off", size(&s.BroadcastThreshold, d.BroadcastThreshold)},
		{"spark.sql.join.preferSortMergeJoin", "prefer sort merge to shuffled hash", boolean(&s.PreferSortMerge, d.PreferSortMerge)},
		{"spark.sql.shuffle.partitions", "partitions of a shuffle", count(&s.ShufflePartitions, d.ShufflePartitions)},
		{"spark.sql.shuffledHashJoinFactor", "how many times smaller a shuffled hash join's build side must be", count(&s.ShuffledHashFactor, d.ShuffledHashFactor)},
		{"spark.sql.optimizeNullAwareAntiJoin", "run NOT IN on one column as a hash join", boolean(&s.OptimizeNullAwareAnti, d.OptimizeNullAwareAnti)},
		{"spark.sql.crossJoin.enabled", "allow a join with no condition outside CROSS JOIN", boolean(&s.CrossJoins, d.CrossJoins)},
		{"spark.sql.constraintPropagation.enabled", "infer filters from join conditions", boolean(&s.ConstraintPropagation, d.ConstraintPropagation)},
		{"spark.sql.optimizer.decorrelateSubqueryLegacyIncorrectCountHandling.enabled", "count empty groups in scalar subqueries as older versions did", boolean(&s.LegacyScalarCount, d.LegacyScalarCount)},
		{"spark.sql.optimizer.decorrelateExistsSubqueryLegacyIncorrectCountHandling.enabled", "count empty groups in EXISTS and IN as older versions did", boolean(&s.LegacyExistsCount, d.LegacyExistsCount)},
		{"spark.sql.legacy.nullInEmptyListBehavior", "NULL IN a subquery without rows is NULL, not false", s.nullInEmpty()},
		{"spark.sql.sources.fileCompressionFactor", "scales file bytes into a table's estimate", factor(&s.FileCompressionFactor, d.FileCompressionFactor)},
		{"spark.sql.defaultSizeInBytes", "estimate of a partitioned table that is neither analysed nor pruned", size(&s.DefaultSize, d.DefaultSize)},
		{"spark.sql.adaptive.enabled", "select again once true sizes are known", boolean(&s.Adaptive, d.Adaptive)},
		{"spark.sql.adaptive.autoBroadcastJoinThreshold", "largest true size that is broadcast", s.adaptiveThreshold()},
		{"spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold", "largest partition for a switch to shuffled hash", size(&s.LocalMapThreshold, d.LocalMapThreshold)},
		{"spark.sql.adaptive.advisoryPartitionSizeInBytes", "target size of a shuffle partition", size(&s.AdvisoryPartitionBytes, d.AdvisoryPartitionBytes)},
		{"spark.sql.adaptive.skewJoin.enabled", "whether Spark splits skewed partitions", boolean(&s.SkewJoin, d.SkewJoin)},
		{"spark.sql.adaptive.skewJoin.skewedPartitionFactor", "times the median at which a partition is skewed", factor(&s.SkewFactor, d.SkewFactor)},
		{"spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "size at which a partition is skewed", size(&s.SkewThreshold, d.SkewThreshold)},
		{"spark.sql.ansi.enabled", "overflows and bad casts are errors, not NULL", boolean(&s.ANSI, d.ANSI)},
		{"spark.sql.legacy.sizeOfNull", "size(NULL) is -1 when ANSI mode is off", boolean(&s.LegacySizeOfNull, d.LegacySizeOfNull)},
		{"spark.sql.decimalOperations.allowPrecisionLoss", "decimal arithmetic rounds to keep the digits before the point", boolean(&s.AllowPrecisionLoss, d.AllowPrecisionLoss)},
		{"spark.sql.caseSensitive", "names are case sensitive", boolean(&s.CaseSensitive, d.CaseSensitive)},
		{"spark.sql.parquet.mergeSchema", "merge the schemas of a table's Parquet files", boolean(&s.MergeSchema, d.MergeSchema)},
		{"spark.sql.parquet.binaryAsString", "Parquet's bytes with no annotation are strings", boolean(&s.BinaryAsString, d.BinaryAsString)},
		{"spark.sql.files.ignoreMissingFiles", "pass over a file that is deleted while a query runs", boolean(&s.IgnoreMissingFiles, d.IgnoreMissingFiles)},
		{"spark.sql.sources.partitionColumnTypeInference.enabled", "infer the types of partition columns", boolean(&s.InferPartitionTypes, d.InferPartitionTypes)},
		{"spark.sql.sources.partitionOverwriteMode", "DYNAMIC overwrites only the partitions that get rows", either(&s.DynamicOverwrite, "STATIC", "DYNAMIC")},
		{"spark.sql.variable.substitute", "replace ${name} in statements", boolean(&s.Substitute, d.Substitute)},
		{"spark.sql.session.timeZone", "time zone of timestamps", typed(&s.Zone, d.Zone, ParseZone, (*time.Location).String)},
	}
}

// adaptiveThreshold follows the planning threshold until it is set.
func (s *Settings) adaptiveThreshold() access {
	return optionalSize(&s.AdaptiveBroadcastThreshold, func() int64 { return s.BroadcastThreshold })
}

// NullInEmptyIsNull reports whether NULL IN a subquery without rows is NULL.
func (s *Settings) NullInEmptyIsNull() bool {
	if s.LegacyNullInEmpty == nil {
		return !s.ANSI
	}
	return *s.LegacyNullInEmpty
}

func (s *Settings) nullInEmpty() access {
	parse := func(text string) (*bool, error) {
		value, err := parseBool(text)
		return &value, err
	}
	return typed(&s.LegacyNullInEmpty, nil, parse, func(*bool) string { return strconv.FormatBool(s.NullInEmptyIsNull()) })
}
