// Package delta reads and writes Delta tables. Package txlog reads their logs.
package delta

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/delta/txlog"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// ErrNoTable says that a folder has no log.
var ErrNoTable = txlog.ErrNoTable

// Snapshot is one version of a table. It never changes.
type Snapshot struct {
	*source.Logged
	spec     source.Spec
	settings *conf.Settings
	log      *txlog.Log
	// state has the Files in the positions by which a scan and a row's ID know them.
	state *txlog.State
	layout
	// version is what Logged was made from.
	version source.Version
}

// logOf returns the log of the table at a spec's path, which need not exist.
func logOf(spec source.Spec, settings *conf.Settings) *txlog.Log {
	return &txlog.Log{Store: spec.Store, Table: storage.Absolute(spec.Path), Settings: new(*settings)}
}

// Open returns the latest version of the table in a folder, or the one that follows an @ in the path.
func Open(ctx context.Context, spec source.Spec, settings *conf.Settings) (*Snapshot, error) {
	latest, err := openLatest(ctx, spec, settings)
	if !errors.Is(err, ErrNoTable) {
		return latest, err
	}
	if folder, when, ok := CutAsOf(ctx, spec, settings.Zone); ok {
		spec.Path = folder
		if latest, folderErr := openLatest(ctx, spec, settings); folderErr == nil {
			return latest.asOf(ctx, when)
		} else if !errors.Is(folderErr, ErrNoTable) {
			return nil, folderErr
		}
	}
	if around, _ := spec.Store.TableLogAround(ctx, spec.Path); around != nil && around.Name == txlog.Folder &&
		storage.Canonical(around.Folder) != storage.Canonical(storage.Absolute(spec.Path)) {
		return nil, fmt.Errorf("%s is inside the Delta table %s: name the table's own folder, and pick its partitions with WHERE", spec.Path, around.Folder)
	}
	return nil, err
}

func openLatest(ctx context.Context, spec source.Spec, settings *conf.Settings) (*Snapshot, error) {
	log := logOf(spec, settings)
	state, err := log.Load(ctx, txlog.Latest)
	if err != nil {
		return nil, err
	}
	return newSnapshot(spec, log, state)
}

// newSnapshot reads nothing, so the state may be made up, such as one with only the files that another writer added.
func newSnapshot(spec source.Spec, log *txlog.Log, state *txlog.State) (_ *Snapshot, err error) {
	s := &Snapshot{spec: spec, settings: log.Settings, log: log, state: state}
	if s.layout, err = layoutOf(state); err == nil {
		s.version, err = s.describe()
	}
	if err != nil {
		return nil, log.Refusal(err)
	}
	s.Logged = source.NewLogged(spec, s.version, s.settings)
	return s, nil
}

func (s *Snapshot) describe() (source.Version, error) {
	adds := s.state.Files
	files := make([]storage.File, len(adds))
	for i, add := range adds {
		path, err := s.log.Resolve(add.Path)
		if err != nil {
			return source.Version{}, err
		}
		files[i] = s.log.Store.Recorded(path, add.Size, time.UnixMilli(add.ModificationTime))
	}
	partitions, err := s.parsePartitions(adds, s.settings.Zone)
	ranges := fileRanges{adds, s.physical}
	return source.Version{
		Version: catalog.Version{Format: catalog.Delta, Location: s.log.Table, ID: s.state.Version},
		Schema:  types.Plain(public(s.declared)),
		Files:   files, PartitionBy: s.partitionNames(),
		Logged: format.Logged{Stored: s.mapping.stored(s.physical), Constant: partitions.of, Deleted: s.deletedRows},
		Rows:   ranges.rows, Range: ranges.rangeOf, Excludes: ranges.excludes,
		Check: func(ctx context.Context, file int) error { return s.log.CheckVector(ctx, adds[file]) },
	}, err
}

// deletedRows reads a file's deletion vector anew each time, so that only those in use take memory.
func (s *Snapshot) deletedRows(ctx context.Context, file int) (*roaring64.Bitmap, error) {
	return s.log.DeletedRows(ctx, s.state.Files[file])
}
