package conf

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/bytesize"
)

// field ties a key to its place in one Settings.
type field struct {
	key, meaning string
	access
}

type access struct {
	set     func(string) error
	get     func() string
	reset   func()
	changed func() bool
}

func (s *Settings) fields() []field {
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
		{"spark.sql.groupByOrdinal", "a number in GROUP BY is a position in the select list", boolean(&s.GroupByOrdinal, d.GroupByOrdinal)},
		{"spark.sql.orderByOrdinal", "a number in ORDER BY is a position in the select list", boolean(&s.OrderByOrdinal, d.OrderByOrdinal)},
		{"spark.sql.groupByAliases", "GROUP BY may use the select list's aliases", boolean(&s.GroupByAliases, d.GroupByAliases)},
		{"spark.sql.legacy.setopsPrecedence.enabled", "INTERSECT binds no tighter than UNION", boolean(&s.LegacySetPrecedence, d.LegacySetPrecedence)},
		{"spark.sql.legacy.parser.havingWithoutGroupByAsWhere", "HAVING without GROUP BY means WHERE", boolean(&s.LegacyHaving, d.LegacyHaving)},
		{"spark.sql.parquet.mergeSchema", "merge the schemas of a table's Parquet files", boolean(&s.MergeSchema, d.MergeSchema)},
		{"spark.sql.sources.partitionColumnTypeInference.enabled", "infer the types of partition columns", boolean(&s.InferPartitionTypes, d.InferPartitionTypes)},
		{"spark.sql.sources.partitionOverwriteMode", "DYNAMIC overwrites only the partitions that get rows", either(&s.DynamicOverwrite, "STATIC", "DYNAMIC")},
		{"spark.sql.session.timeZone", "time zone of timestamps", typed(&s.Zone, d.Zone, ParseZone, (*time.Location).String)},
	}
}

func typed[T comparable](place *T, initial T, parse func(string) (T, error), format func(T) string) access {
	return access{
		set: func(text string) error {
			value, err := parse(text)
			if err == nil {
				*place = value
			}
			return err
		},
		get:     func() string { return format(*place) },
		reset:   func() { *place = initial },
		changed: func() bool { return *place != initial },
	}
}

func formatInt(n int64) string { return strconv.FormatInt(n, 10) }

func size(place *int64, initial int64) access {
	return typed(place, initial, bytesize.Parse, formatInt)
}

// adaptiveThreshold follows the planning threshold until it is set.
func (s *Settings) adaptiveThreshold() access {
	parse := func(text string) (*int64, error) {
		n, err := bytesize.Parse(text)
		return &n, err
	}
	return typed(&s.AdaptiveBroadcastThreshold, nil, parse, func(n *int64) string {
		if n == nil {
			return formatInt(s.BroadcastThreshold)
		}
		return formatInt(*n)
	})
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

func parseBool(text string) (bool, error) {
	value := strings.EqualFold(text, "true")
	if !value && !strings.EqualFold(text, "false") {
		return false, fmt.Errorf("%q is neither true nor false", text)
	}
	return value, nil
}

func boolean(place *bool, initial bool) access {
	return typed(place, initial, parseBool, strconv.FormatBool)
}

// either is a choice of two words, of which the first is the default.
func either(place *bool, no, yes string) access {
	parse := func(text string) (bool, error) {
		if !strings.EqualFold(text, no) && !strings.EqualFold(text, yes) {
			return false, fmt.Errorf("%q is neither %s nor %s", text, no, yes)
		}
		return strings.EqualFold(text, yes), nil
	}
	return typed(place, false, parse, func(chosen bool) string {
		if chosen {
			return yes
		}
		return no
	})
}

func count(place *int64, initial int64) access {
	parse := func(text string) (int64, error) {
		n, err := strconv.ParseInt(text, 10, 32)
		if err != nil || n < 1 {
			return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, math.MaxInt32)
		}
		return n, nil
	}
	return typed(place, initial, parse, formatInt)
}

func factor(place *float64, initial float64) access {
	parse := func(text string) (float64, error) {
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || !(x > 0) || math.IsInf(x, 0) {
			return 0, fmt.Errorf("%q is not a number above 0", text)
		}
		return x, nil
	}
	return typed(place, initial, parse, func(x float64) string {
		if x == math.Trunc(x) {
			return strconv.FormatFloat(x, 'f', 1, 64)
		}
		return strconv.FormatFloat(x, 'f', -1, 64)
	})
}
