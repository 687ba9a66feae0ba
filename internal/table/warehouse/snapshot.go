package warehouse

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/source"
)

// tableSource is the catalog.Source of a warehouse's table.
type tableSource struct {
	warehouse *Warehouse
	table     *catalog.Table
}

func (s tableSource) Open(ctx context.Context, settings *conf.Settings) (catalog.Snapshot, error) {
	w := s.warehouse
	manifest := &source.Manifest{PartitionFields: types.Plain(s.table.PartitionFields())}
	manifest.Partitions = vector.NewBatch(types.Of(manifest.PartitionFields))
	err := w.Read(ctx, func(c Contents) error {
		t, err := c.Current(s.table)
		if err != nil {
			return err
		}
		partitions := t.Partitions
		if t.PartitionColumns == 0 {
			partitions = []catalog.Partition{{Location: t.Location}}
		}
		for i, p := range partitions {
			if err := source.AppendPartition(manifest.Partitions, manifest.PartitionFields, p.Values, settings); err != nil {
				return err
			}
			files, err := w.Store().List(ctx, t.FolderOf(p))
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			for _, file := range files {
				manifest.Files, manifest.PartitionOf = append(manifest.Files, file), append(manifest.PartitionOf, int32(i))
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return source.New(ctx, w.spec(s.table), manifest, settings)
}

func (w *Warehouse) spec(t *catalog.Table) source.Spec {
	return source.Spec{
		Store: w.Store(), Path: t.Location, Format: t.Format, Options: t.Options, Schema: types.Plain(t.Columns),
		Memory: w.options.Memory, Warn: w.options.Warn,
	}
}
