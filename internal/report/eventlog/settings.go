package eventlog

import (
	"maps"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// joinSettings are the only settings that are kept of a log.
var joinSettings = slices.Concat(mergeSettings, []string{
	"spark.sql.autoBroadcastJoinThreshold",
	"spark.sql.shuffle.partitions",
	"spark.sql.join.preferSortMergeJoin",
	"spark.sql.sources.bucketing.enabled",
	"spark.sql.ansi.enabled",
	"spark.sql.adaptive.enabled",
	"spark.sql.adaptive.autoBroadcastJoinThreshold",
	"spark.sql.adaptive.advisoryPartitionSizeInBytes",
	"spark.sql.adaptive.coalescePartitions.enabled",
	"spark.sql.adaptive.coalescePartitions.initialPartitionNum",
	"spark.sql.adaptive.maxShuffledHashJoinLocalMapThreshold",
	"spark.sql.adaptive.forceOptimizeSkewedJoin",
	"spark.sql.adaptive.skewJoin.enabled",
	"spark.sql.adaptive.skewJoin.skewedPartitionFactor",
	"spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes",
})

// mergeSettings change how few tasks adaptive execution may merge partitions into.
var mergeSettings = []string{
	"spark.default.parallelism",
	"spark.sql.adaptive.coalescePartitions.parallelismFirst",
	"spark.sql.adaptive.coalescePartitions.minPartitionNum",
	"spark.sql.adaptive.coalescePartitions.minPartitionSize",
}

// given has the text of each of joinSettings that was set.
type given map[string]string

// with returns the settings with those of an object added.
func (g given) with(c *cursor) given {
	const mostValueBytes = 40
	all := given{}
	maps.Copy(all, g)
	for key := range c.fields() {
		if i := slices.IndexFunc(joinSettings, func(name string) bool { return name == string(key) }); i >= 0 {
			all[joinSettings[i]] = strings.TrimSpace(c.text(mostValueBytes))
		}
	}
	return all
}

func (g given) steersMerging() bool {
	return slices.ContainsFunc(mergeSettings, func(key string) bool { return g[key] != "" })
}

// settings are those of an execution.
type settings struct {
	conf.Settings
	given given
	// shown has the given values that are valid, and so no more than a number, a size or a truth.
	shown map[string]string
}

func newSettings(version string, g given) *settings {
	s := &settings{Settings: conf.Default(), given: g, shown: map[string]string{}}
	if strings.HasPrefix(version, "3.") {
		s.Rules, s.ANSI = conf.Spark35, false
	}
	for key, value := range g {
		if known, err := s.Set(key, value); known && err == nil {
			s.shown[key] = value
		}
	}
	return s
}
