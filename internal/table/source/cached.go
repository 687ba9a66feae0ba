package source

import (
	"context"
	"slices"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Cached is the catalog.Source of files. It opens them on first use, and again whenever they or the settings that
// shape them change.
type Cached struct {
	spec Spec

	mutex sync.Mutex
	table *Table
	// listed and shaped are what table was opened from.
	listed []storage.File
	shaped shapingSettings
}

type shapingSettings struct {
	zoneless, times                                 bool
	timeParser                                      conf.Policy
	zone                                            string
	mergeSchema, caseSensitive, inferPartitionTypes bool
	binaryAsString, ignoreMissing                   bool
}

// NewCached returns a source that has opened nothing yet.
func NewCached(spec Spec) *Cached { return &Cached{spec: spec} }

// Open implements catalog.Source, with a *Table.
func (c *Cached) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	shaping := shapingSettings{
		settings.ZonelessTimestamps, settings.TimeType, settings.TimeParser,
		settings.Zone.String(), settings.MergeSchema, settings.CaseSensitive, settings.InferPartitionTypes,
		settings.BinaryAsString, settings.IgnoreMissingFiles,
	}
	listed, err := c.spec.Store.List(ctx, c.spec.Path)
	if err != nil {
		return nil, err
	}
	if c.table == nil || c.shaped != shaping || !slices.EqualFunc(listed, c.listed, storage.File.Same) {
		if c.table, err = openListed(ctx, c.spec, listed, settings); err != nil {
			return nil, err
		}
		c.listed, c.shaped = listed, shaping
	}
	return c.table, nil
}
