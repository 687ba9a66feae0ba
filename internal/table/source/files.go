package source

import (
	"context"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// The options that pick files, whatever their format.
const (
	optionGlobFilter     = "pathGlobFilter"
	optionRecursive      = "recursiveFileLookup"
	optionBasePath       = "basePath"
	optionAnyPartitions  = "ignoreInvalidPartitionPaths"
	optionModifiedAfter  = "modifiedAfter"
	optionModifiedBefore = "modifiedBefore"
	optionIgnoreMissing  = "ignoreMissingFiles"
	optionZone           = "timeZone"
)

// fileOptions are those of every format.
var fileOptions = format.Known{
	Obeyed: []string{
		"path", optionGlobFilter, optionRecursive, optionBasePath, optionAnyPartitions, optionModifiedAfter, optionModifiedBefore,
		optionIgnoreMissing, optionZone,
	},
	Harmless: []string{"compression", "maxRecordsPerFile", "partitionOverwriteMode", "serialization.format"},
	Fixed: map[string][]string{
		"ignoreCorruptFiles": {"false"}, "paths": nil, "versionAsOf": nil, "timestampAsOf": nil,
	},
}

// zoned returns the settings in the zone that option timeZone names, if it is set.
func zoned(settings *conf.Settings, options format.Options) (*conf.Settings, error) {
	name, ok := options.Get(optionZone)
	if !ok {
		return settings, nil
	}
	changed := *settings
	var err error
	if changed.Zone, err = conf.ParseZone(name); err != nil {
		return nil, fmt.Errorf("option %s: %w", optionZone, err)
	}
	return &changed, nil
}

// pickByName returns the files that are not empty and whose names pass option pathGlobFilter.
func pickByName(listed []storage.File, options format.Options) ([]storage.File, error) {
	files := slices.Clone(listed)
	if pattern, ok := options.Get(optionGlobFilter); ok {
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("option %s is %q, which is not a valid glob", optionGlobFilter, pattern)
		}
		files = slices.DeleteFunc(files, func(f storage.File) bool {
			return !doublestar.MatchUnvalidated(pattern, filepath.Base(f.Path))
		})
	}
	if slices.ContainsFunc(files, func(f storage.File) bool { return f.Size > 0 }) {
		files = slices.DeleteFunc(files, func(f storage.File) bool { return f.Size == 0 })
	}
	return files, nil
}

// pickByTime keeps the files that options modifiedAfter and modifiedBefore let through. As in Spark, neither includes
// its own moment, a file's time counts to the millisecond, and the folders of the other files still type the partitions.
func (m *Manifest) pickByTime(options format.Options, settings *conf.Settings) error {
	limits := [2]int64{math.MinInt64, math.MaxInt64}
	for i, name := range [2]string{optionModifiedAfter, optionModifiedBefore} {
		if text, ok := options.Get(name); ok {
			if limits[i], ok = spell.ParseTimestamp(text, settings.Zone); !ok {
				return fmt.Errorf("option %s is %q, which is not a time such as 2024-01-31T08:00:00", name, text)
			}
		}
	}
	kept, ofFile := 0, m.PartitionOf
	for i, file := range m.Files {
		if micros := file.Modified.UnixMilli() * 1000; limits[0] < micros && micros < limits[1] {
			m.Files[kept], ofFile[kept] = file, ofFile[i]
			kept++
		}
	}
	m.Files, m.PartitionOf = m.Files[:kept], ofFile[:kept]
	return nil
}

// Found is a table in a folder of tables.
type Found struct{ Name, Path string }

// Discover names each data file and subfolder of a folder up to its first dot. It opens none of them.
// Two may share a name.
func Discover(ctx context.Context, store *storage.Store, folder string) ([]Found, error) {
	entries, err := store.Children(ctx, folder)
	if err != nil {
		return nil, err
	}
	if err := refuseLogs(ctx, store, folder, nil); err != nil {
		return nil, err
	}
	var found []Found
	for _, entry := range entries {
		if _, isData := FormatOf(entry.Name); isData || entry.IsFolder {
			name, _, _ := strings.Cut(entry.Name, ".")
			found = append(found, Found{Name: name, Path: entry.Path})
		}
	}
	return found, nil
}
