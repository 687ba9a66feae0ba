// Package delta reads and writes Delta tables. Package txlog reads their logs.
package delta

import (
	"context"
	"errors"
	"fmt"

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

// layout is what a table's metadata says of its columns.
type layout struct {
	// declared has the columns with all their metadata, and physical the same ones as files know them.
	declared, physical []types.Field
	// partitions has the positions of the partition columns, in the order of their folders.
	partitions []int
	mapping    mapping
}

func layoutOf(state *txlog.State) (l layout, err error) {
	if l.declared, err = txlog.ParseSchema(state.Metadata.SchemaString); err != nil {
		return l, err
	}
	if l.mapping, err = mappingOf(state); err != nil {
		return l, err
	}
	for _, name := range state.Metadata.PartitionColumns {
		column := format.IndexOf(l.declared, name, &conf.Settings{})
		if column < 0 {
			return l, fmt.Errorf("it is partitioned by %s, which is not among its columns", name)
		}
		l.partitions = append(l.partitions, column)
	}
	l.physical, err = l.mapping.physical(l.declared)
	return l, err
}

// logOf returns the log of the table at a spec's path, which need not exist.
func logOf(spec source.Spec, settings *conf.Settings) *txlog.Log {
	return &txlog.Log{Store: spec.Store, Table: storage.Absolute(spec.Path), Settings: new(*settings)}
}

// Open returns the latest version of the table in a folder.
func Open(ctx context.Context, spec source.Spec, settings *conf.Settings) (*Snapshot, error) {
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
	if s.layout, err = layoutOf(state); err != nil {
		return nil, err
	}
	s.Logged = source.NewLogged(spec, s.version, s.settings)
	return s, nil
}

// Definition implements catalog.Editable.
func (s *Snapshot) Definition() catalog.Definition { return catalog.Definition{} }

// AsOf implements catalog.Logged.
func (s *Snapshot) AsOf(ctx context.Context, when catalog.AsOf) (catalog.Logged, error) {
	return nil, errors.ErrUnsupported
}

// History implements catalog.Logged.
func (s *Snapshot) History(ctx context.Context, limit int) (catalog.Snapshot, error) {
	return nil, errors.ErrUnsupported
}
