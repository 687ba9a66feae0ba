package source

import (
	"context"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
)

// Cached is the catalog.Source of files. It opens them on first use, and again whenever they or the settings that
// shape them change.
type Cached struct {
	spec Spec

	mutex  sync.Mutex
	table  *Table
	shaped shapingSettings
}

type shapingSettings struct {
	zoneless                                        bool
	timeParser                                      conf.Policy
	zone                                            string
	mergeSchema, caseSensitive, inferPartitionTypes bool
	binaryAsString, ignoreMissing                   bool
}

// NewCached returns a source that has opened nothing yet.
func NewCached(spec Spec) *Cached { return &Cached{spec: spec} }

// Open implements catalog.Source, with a *Table.
func (c *Cached) Open(ctx context.Context, settings *conf.Settings) (_ catalog.Snapshot, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	shaping := shapingSettings{
		settings.ZonelessTimestamps, settings.TimeParser,
		settings.Zone.String(), settings.MergeSchema, settings.CaseSensitive, settings.InferPartitionTypes,
		settings.BinaryAsString, settings.IgnoreMissingFiles,
	}
	if c.table == nil || c.shaped != shaping || !c.table.isCurrent(ctx) {
		if c.table, err = Open(ctx, c.spec, settings); err != nil {
			return nil, err
		}
		c.shaped = shaping
	}
	return c.table, nil
}
