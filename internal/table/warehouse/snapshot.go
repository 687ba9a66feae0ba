package warehouse

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// tableSource is the catalog.Source of a warehouse's table.
type tableSource struct {
	warehouse *Warehouse
	sighting
}

func (s tableSource) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	spec, err := s.spec(settings)
	if err != nil {
		return nil, err
	}
	if s.table.PartitionColumns > 0 {
		return newPartitioned(ctx, s, spec, settings), nil
	}
	var rows listed
	err = s.warehouse.Read(ctx, func(c Contents) error {
		seen, err := c.sightAgain(s.sighting)
		if err != nil {
			return err
		}
		now := seen.table
		rows.size, rows.described = sizeOf(now, catalog.SizeOfFiles), now
		spec.Path, spec.Store = now.Location, seen.store(s.warehouse)
		if rows.Table, err = source.OpenDeclared(ctx, spec, settings); err == nil && now.Analysis != nil {
			rows.size.Growth = rows.Bytes() - now.Analysis.Bytes
		}
		return err
	})
	return &rows, err
}

func (s tableSource) spec(settings *conf.Settings) (source.Spec, error) {
	w, t := s.warehouse, s.table
	absent, err := bind.ExistingValues(t.Columns, settings)
	return source.Spec{
		Store: w.Store(), Path: t.Location, Format: t.Format, Options: t.Options, Schema: types.Plain(t.Columns),
		Declared: &format.Declared{Absent: absent}, Memory: w.options.Memory, Warn: w.options.Warn,
	}, err
}

// sizeOf returns the analysed size of a table, if it has one.
func sizeOf(t *catalog.Table, otherwise catalog.SizeBasis) catalog.Size {
	if t.Analysis != nil {
		return catalog.Size{Basis: catalog.SizeAnalyzed, Bytes: t.Analysis.Bytes, Analysis: t.Analysis}
	}
	return catalog.Size{Basis: otherwise}
}

// listed is the snapshot of files that have been listed: a table's, or those of some of its partitions.
type listed struct {
	*source.Table
	size      catalog.Size
	described *catalog.Table
}

// Size implements catalog.Sized.
func (l *listed) Size() catalog.Size { return l.size }

// OrderVaries implements catalog.Computed.
func (l *listed) OrderVaries() bool { return l.described.OrderVaries }
