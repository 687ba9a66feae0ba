// Package iceberg reads Iceberg tables of format versions 1 and 2.
//
// A metadata file names snapshots, a snapshot's manifest list names manifests, and those name data and delete files.
// Opening a snapshot reads all of these lists. Delete files are read when a scan reaches a file that they apply to.
package iceberg

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// noSnapshot is the ID of the state before a table's first snapshot.
const noSnapshot = -1

// Snapshot is one version of a table.
type Snapshot struct {
	*source.Logged
	table   *table
	columns []field
}

// table is what one metadata file says. All the snapshots that are reached from one Open share it.
type table struct {
	*metadata
	spec     source.Spec
	settings conf.Settings
	place    place
	names    nameMapping
}

// Open returns the current snapshot of the table whose folder or metadata file is spec.Path.
func Open(ctx context.Context, spec source.Spec, settings *conf.Settings) (*Snapshot, error) {
	t := &table{spec: spec, settings: *settings}
	var err error
	if t.metadata, err = findMetadata(ctx, spec.Store, spec.Path); err == nil {
		err = t.checkReadable()
	}
	if err != nil {
		return nil, t.blame(err)
	}
	t.place = placeOf(t.metadata)
	if t.names, err = parseNameMapping(t.Properties[nameMappingProperty]); err != nil {
		return nil, t.blame(err)
	}
	return t.open(ctx, t.currentID(), t.CurrentSchemaID)
}

func (t *table) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot read Iceberg table %s: %w", t.spec.Path, err)
}

// open returns a snapshot as a schema shows it.
func (t *table) open(ctx context.Context, id int64, schemaID int32) (*Snapshot, error) {
	columns, err := t.columns(schemaID)
	if err != nil {
		return nil, t.blame(err)
	}
	data, deleteFiles, err := t.liveFiles(ctx, id)
	if err != nil {
		return nil, t.blame(err)
	}
	if len(deleteFiles) > 0 {
		groupByPartition(data)
	}
	version := t.versionOf(data, columns)
	version.Version = catalog.Version{Format: catalog.Iceberg, Location: t.spec.Path, ID: id}
	if len(deleteFiles) > 0 {
		deletes, err := newDeletes(t, data, deleteFiles)
		if err != nil {
			return nil, t.blame(err)
		}
		version.Deleted = deletes.of
	}
	return &Snapshot{source.NewLogged(t.spec, version, &t.settings), t, columns}, nil
}

// versionOf describes files to a scan, without their deletes.
func (t *table) versionOf(files []*file, columns []field) source.Version {
	v := source.Version{Schema: declared(columns), Files: make([]storage.File, len(files))}
	for i, f := range files {
		v.Files[i] = t.stored(f)
	}
	v.Stored = t.names.stored(columns)
	v.Constant = func(file, column int) (types.Value, bool) { return files[file].partition.constant(&columns[column]) }
	v.Rows = func(file int) (stored, deleted int64) { return files[file].rows, 0 }
	v.Range = func(file, column int) reading.Range {
		return files[file].partition.narrow(files[file].rangeOf(&columns[column]), &columns[column])
	}
	v.Excludes = func(file int, bound reading.Bound) bool {
		return files[file].partition.excludes(&columns[bound.Column], bound)
	}
	return v
}

// stored gives a file the epoch as its time, since manifests have none.
func (t *table) stored(f *file) storage.File {
	return t.spec.Store.Recorded(f.path, f.size, time.Unix(0, 0))
}

// Definition returns the snapshot's columns, with the table's current partitioning and properties.
func (s *Snapshot) Definition() catalog.Definition {
	d := catalog.Definition{Columns: declared(s.columns), Properties: maps.Clone(s.table.Properties)}
	d.Comment = d.Properties[catalog.CommentProperty]
	delete(d.Properties, catalog.CommentProperty)
	if spec := s.table.partitionSpec(s.table.DefaultSpecID); spec != nil {
		d.PartitionBy = spec.spell(s.columns)
	}
	return d
}
