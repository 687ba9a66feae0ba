// Package policy is what a Delta table's protocol and properties ask of a writer.
package policy

import (
	"strconv"
	"strings"
	"time"
)

// The properties that bear on a write.
const (
	AppendOnly         = "delta.appendOnly"
	ChangeDataFeed     = "delta.enableChangeDataFeed"
	CheckpointInterval = "delta.checkpointInterval"
	Compression        = "delta.parquet.compression.codec"
	IndexedColumns     = "delta.dataSkippingNumIndexedCols"
	MappingMode        = "delta.columnMapping.mode"
	MaxColumnID        = "delta.columnMapping.maxColumnId"
	StatsAsJSON        = "delta.checkpoint.writeStatsAsJson"
	StatsAsStruct      = "delta.checkpoint.writeStatsAsStruct"
	StatsColumns       = "delta.dataSkippingStatsColumns"
	StringPrefix       = "delta.dataSkippingStringPrefixLength"
	TombstoneRetention = "delta.deletedFileRetentionDuration"
	TxnRetention       = "delta.setTransactionRetentionDuration"

	CommitTimestamps      = "delta.enableInCommitTimestamps"
	CommitTimestampsSince = "delta.inCommitTimestampEnablementTimestamp"
	CommitTimestampsFrom  = "delta.inCommitTimestampEnablementVersion"
	ConstraintPrefix      = "delta.constraints."
	checkpointPolicy      = "delta.checkpointPolicy"
	olderChangeDataFeed   = "delta.enableChangeDataCapture"
	symlinkManifests      = "delta.compatibility.symlinkFormatManifest.enabled"
	universalFormats      = "delta.universalFormat.enabledFormats"
	featurePrefix         = "delta.feature."
	readerVersionProperty = "delta.minReaderVersion"
	writerVersionProperty = "delta.minWriterVersion"
)

// Config is the properties in a table's metadata. A value that makes no sense counts as none.
type Config map[string]string

// Bool returns a property that is true or false.
func (c Config) Bool(key string, fallback bool) bool {
	return strings.EqualFold(c[key], "true") || fallback && !strings.EqualFold(c[key], "false")
}

// Int returns a property that is an integer of at least so much.
func (c Config) Int(key string, least, fallback int) int {
	if n, err := strconv.ParseInt(c[key], 10, 32); err == nil && int(n) >= least {
		return int(n)
	}
	return fallback
}

// Duration returns a property such as "interval 1 week", and reports whether there is one.
func (c Config) Duration(key string) (_ time.Duration, ok bool) { return parseDuration(c[key]) }

// HasChangeFeed reports whether an edit must record the rows that it changes.
func (c Config) HasChangeFeed() bool {
	return c.Bool(ChangeDataFeed, c.Bool(olderChangeDataFeed, false))
}

// HasV2Checkpoints reports whether checkpoints are to have that form.
func (c Config) HasV2Checkpoints() bool { return strings.EqualFold(c[checkpointPolicy], "v2") }

// MapsColumns reports whether files are to know columns by physical names or IDs.
func (c Config) MapsColumns() bool {
	return c[MappingMode] != "" && !strings.EqualFold(c[MappingMode], "none")
}

func (c Config) hasConstraints() bool {
	for key := range c {
		if IsConstraint(key) {
			return true
		}
	}
	return false
}

// IsConstraint reports whether a property holds a CHECK.
func IsConstraint(key string) bool { return strings.HasPrefix(strings.ToLower(key), ConstraintPrefix) }

func parseDuration(text string) (total time.Duration, ok bool) {
	const day, century = 24 * time.Hour, 36500 * 24 * time.Hour
	units := map[string]time.Duration{
		"week": 7 * day, "day": day, "hour": time.Hour, "minute": time.Minute, "second": time.Second,
		"millisecond": time.Millisecond, "microsecond": time.Microsecond,
	}
	words := strings.Fields(strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "interval"))
	for i := 0; i+1 < len(words); i += 2 {
		count, err := strconv.ParseUint(words[i], 10, 63)
		unit := units[strings.TrimSuffix(words[i+1], "s")]
		if err != nil || unit == 0 {
			return 0, false
		}
		total = min(total+min(time.Duration(count), century/unit)*unit, century)
	}
	return total, len(words) > 0 && len(words)%2 == 0
}
