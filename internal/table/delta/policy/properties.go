package policy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
)

// kind is the values that some properties take.
type kind struct {
	keys []string
	// wants completes "it must be".
	wants string
	takes func(value string) bool
}

func oneOf(values []string, keys ...string) kind {
	return kind{keys, "one of " + strings.Join(values, ", "), func(value string) bool {
		return slices.ContainsFunc(values, func(allowed string) bool { return strings.EqualFold(value, allowed) })
	}}
}

func atLeast(least int, keys ...string) kind {
	return kind{keys, fmt.Sprintf("an integer of at least %d", least), func(value string) bool {
		n, err := strconv.ParseInt(value, 10, 32)
		return err == nil && int(n) >= least
	}}
}

// kinds has the properties that a user may give.
func kinds() []kind {
	return []kind{
		oneOf([]string{"true", "false"}, AppendOnly, ChangeDataFeed, olderChangeDataFeed, CommitTimestamps, StatsAsJSON, StatsAsStruct, symlinkManifests,
			"delta.autoOptimize", "delta.autoOptimize.optimizeWrite", "delta.enableDeletionVectors", "delta.enableExpiredLogCleanup",
			"delta.enableFullRetentionRollback", "delta.enableIcebergCompatV1", "delta.enableIcebergCompatV2", "delta.enableRowTracking",
			"delta.enableTypeWidening", "delta.ignoreProtocolDefaults", "delta.randomizeFilePrefixes"),
		oneOf([]string{"true", "false", "auto", "legacy"}, "delta.autoOptimize.autoCompact"),
		oneOf([]string{"none", "name", "id"}, MappingMode),
		oneOf([]string{"classic", "v2"}, checkpointPolicy),
		oneOf([]string{"Serializable"}, "delta.isolationLevel"),
		oneOf([]string{"snappy", "zstd", "gzip", "lz4", "lz4_raw", "none", "uncompressed"}, Compression),
		oneOf([]string{"1", "2", "3"}, readerVersionProperty),
		oneOf([]string{"1", "2", "3", "4", "5", "6", "7"}, writerVersionProperty),
		atLeast(-1, IndexedColumns),
		atLeast(0, StringPrefix),
		atLeast(1, CheckpointInterval, "delta.randomPrefixLength"),
		atLeast(2, "delta.logCompactionInterval"),
		{[]string{StatsColumns, universalFormats}, "a list", func(string) bool { return true }},
		{
			[]string{
				TombstoneRetention, TxnRetention, "delta.checkpointRetentionDuration", "delta.dropFeatureTruncateHistory.retentionDuration",
				"delta.logRetentionDuration", "delta.sampleRetentionDuration",
			},
			"an interval without months or years, such as '2 weeks'",
			func(value string) bool { _, ok := parseDuration(value); return ok },
		},
	}
}

// kept are the properties that only writers set.
var kept = []string{MaxColumnID, CommitTimestampsFrom, CommitTimestampsSince}

// IsKept reports whether only a table's writers set a property.
func IsKept(key string) bool { return slices.Contains(kept, key) }

// IsOfProtocol reports whether a property that is given goes into the protocol, and not into the metadata.
func IsOfProtocol(key string) bool {
	return key == readerVersionProperty || key == writerVersionProperty || strings.HasPrefix(key, featurePrefix)
}

// AsProperties spells a protocol as SHOW TBLPROPERTIES does.
func AsProperties(p txlog.Protocol) map[string]string {
	properties := map[string]string{readerVersionProperty: strconv.Itoa(p.MinReaderVersion), writerVersionProperty: strconv.Itoa(p.MinWriterVersion)}
	for _, name := range p.WriterFeatures {
		properties[featurePrefix+name] = "supported"
	}
	return properties
}

// Configure checks the properties that are given for a table, apart from those that it already has. It returns
// the ones that go in the metadata, under Delta's spelling, and the least protocol that the others ask for.
func Configure(given map[string]string, old Config) (config Config, asked txlog.Protocol, err error) {
	config = Config{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		value, lower := given[key], strings.ToLower(key)
		before, had := old[key]
		switch {
		case !strings.HasPrefix(lower, "delta."), had && before == value:
			config[key] = value
		case strings.HasPrefix(lower, featurePrefix):
			if !strings.EqualFold(value, "supported") && !strings.EqualFold(value, "enabled") {
				return nil, asked, fmt.Errorf("property %s is %q, but it must be 'supported'", key, value)
			}
			asked.WriterFeatures = append(asked.WriterFeatures, featureNamed(key[len(featurePrefix):]).name)
		default:
			if key, err = checkProperty(key, value); err != nil {
				return nil, asked, err
			} else if key == readerVersionProperty {
				asked.MinReaderVersion, _ = strconv.Atoi(value)
			} else if key == writerVersionProperty {
				asked.MinWriterVersion, _ = strconv.Atoi(value)
			} else {
				config[key] = value
			}
		}
	}
	for _, key := range kept {
		if delete(config, key); old[key] != "" && (key == MaxColumnID || config.Bool(CommitTimestamps, false)) {
			config[key] = old[key]
		}
	}
	return config, asked, nil
}

// checkProperty returns the key as Delta spells it.
func checkProperty(key, value string) (string, error) {
	isKey := func(known string) bool { return strings.EqualFold(key, known) }
	for _, k := range kinds() {
		if at := slices.IndexFunc(k.keys, isKey); at >= 0 && k.takes(value) {
			return k.keys[at], nil
		} else if at >= 0 {
			return "", fmt.Errorf("property %s is %q, but it must be %s", key, value, k.wants)
		}
	}
	switch {
	case slices.ContainsFunc(kept, isKey):
		return "", diag.DeltaCannotModifyProperty.With(key).Errorf("property %s is kept by the table's writers, and cannot be given", key)
	case IsConstraint(key):
		return "", fmt.Errorf("property %s would add a constraint unchecked: use ALTER TABLE ... ADD CONSTRAINT", key)
	}
	return "", diag.DeltaUnknownConfiguration.With(key).Errorf("property %s is none that Tenon knows for a Delta table", key)
}
