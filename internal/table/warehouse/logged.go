package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/lake"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Of a Delta or an Iceberg table a warehouse keeps only the name and the place, so that no other engine's commit can outdate it.

// loggedSource is the catalog.Source of such a table.
type loggedSource struct {
	warehouse *Warehouse
	table     *catalog.Table
}

// SourceOf returns the Source of a table that keeps a log.
func (w *Warehouse) SourceOf(t *catalog.Table) catalog.Source { return loggedSource{w, t} }

// Open returns a catalog.Logged. No statement drops or moves the table while its log is read.
func (s loggedSource) Open(ctx context.Context, settings *conf.Settings) (rows catalog.Snapshot, err error) {
	err = s.warehouse.Read(ctx, func(c Contents) error {
		now, err := c.Current(s.table)
		if err != nil {
			return err
		}
		if rows, err = lake.Open(ctx, s.warehouse.SpecOf(now.Storage), settings); err != nil {
			return fmt.Errorf("the table %s: %w", now.Name, err)
		}
		return nil
	})
	return rows, err
}

// SpecOf says how the table with a log at some place is read.
func (w *Warehouse) SpecOf(where catalog.Storage) source.Spec {
	return w.filesOf(&catalog.Table{Storage: where})
}

// ownLog lets the change move or delete a managed table's log, which no change may do to any other.
func (c *Change) ownLog(t *catalog.Table) {
	if t.Format == catalog.Delta {
		c.Files.Own(t.Location)
	}
}

// MoveIn gives a vacant location the Delta table that is in a stage. The log goes last, and not onto another.
func (c *Change) MoveIn(ctx context.Context, staged, location string) error {
	entries, err := c.warehouse.Store().Children(ctx, staged)
	names := []string{}
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == storage.DeltaLog })
	for _, name := range append(names, storage.DeltaLog) {
		c.Files.Move(storage.Join(staged, name), storage.Join(location, name))
	}
	return err
}
