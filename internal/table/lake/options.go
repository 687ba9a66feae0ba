package lake

import (
	"fmt"
	"strconv"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// The options of time travel. Both formats have the first two.
const (
	OptionVersion   = "versionAsOf"
	OptionTimestamp = "timestampAsOf"
	optionMillis    = "as-of-timestamp"
)

// knownOptions sorts those of each plug-in for reading.
var knownOptions = map[string]format.Known{
	catalog.Delta: {
		Obeyed:   []string{"path", OptionVersion, OptionTimestamp},
		Harmless: []string{"compression", "maxRecordsPerFile", "partitionOverwriteMode", "mergeSchema", "overwriteSchema", "userMetadata"},
		Fixed: map[string][]string{
			"readChangeFeed": {"false"}, "readChangeData": {"false"},
			"startingVersion": nil, "startingTimestamp": nil, "endingVersion": nil, "endingTimestamp": nil,
		},
	},
	catalog.Iceberg: {
		Obeyed:   []string{"path", OptionVersion, OptionTimestamp, "snapshot-id", "branch", "tag", optionMillis},
		Harmless: []string{"split-size", "lookback", "file-open-cost", "vectorization-enabled", "batch-size", "locality"},
		Fixed:    map[string][]string{"start-snapshot-id": nil, "end-snapshot-id": nil, "start-timestamp": nil, "end-timestamp": nil},
	},
}

// ofPlainFiles would pick other files than the log does, or give their values another meaning.
var ofPlainFiles = format.Known{Fixed: map[string][]string{
	"ignoreCorruptFiles": {"false"}, "ignoreMissingFiles": {"false"}, "recursiveFileLookup": {"false"},
	"pathGlobFilter": nil, "modifiedAfter": nil, "modifiedBefore": nil, "basePath": nil, "paths": nil, "timeZone": nil,
	"datetimeRebaseMode": {"CORRECTED"}, "int96RebaseMode": {"CORRECTED"},
}}

// readOptions checks a table's options, and returns the version that they pick, or nil.
func readOptions(spec source.Spec, settings *conf.Settings) (when *catalog.AsOf, err error) {
	options, known := format.Options(spec.Options), knownOptions[spec.Format]
	if err := known.And(ofPlainFiles).Check(options, spec.Format, spec.Warn); err != nil {
		return nil, err
	}
	pickedBy := ""
	for _, name := range known.Obeyed {
		text, ok := options.Get(name)
		if !ok || name == "path" {
			continue
		} else if when != nil {
			return nil, fmt.Errorf("options %s and %s each pick a version: give one", pickedBy, name)
		}
		if when, err = asOf(name, text, settings); err != nil {
			return nil, err
		}
		pickedBy = name
	}
	return when, nil
}

func asOf(option, text string, settings *conf.Settings) (*catalog.AsOf, error) {
	switch option {
	case OptionTimestamp:
		if micros, ok := spell.ParseTimestamp(text, settings.Zone); ok {
			return &catalog.AsOf{Time: time.UnixMicro(micros)}, nil
		}
		return nil, fmt.Errorf("option %s is %q, which is not a time such as 2024-01-31 08:00:00", option, text)
	case optionMillis:
		if millis, err := strconv.ParseInt(text, 10, 64); err == nil {
			return &catalog.AsOf{Time: time.UnixMilli(millis)}, nil
		}
		return nil, fmt.Errorf("option %s is %q, which is not a count of milliseconds", option, text)
	}
	if text == "" {
		return nil, fmt.Errorf("option %s is empty", option)
	}
	return &catalog.AsOf{Version: text}, nil
}
