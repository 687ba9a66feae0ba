package scratch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

var errDropped = errors.New("the table was dropped or replaced while rows were written to it")

// Table is a catalog.Writable whose rows are in a Space. Each commit gives it another snapshot.
type Table struct {
	space            *Space
	partitionColumns int
	current          atomic.Pointer[snapshot]

	// changing is held by a commit or a drop, so that none loses what another did.
	changing sync.Mutex
	dropped  bool
}

// NewTable returns an empty table. Its last partitionColumns columns partition it.
func (s *Space) NewTable(columns []types.Field, partitionColumns int) *Table {
	t := &Table{space: s, partitionColumns: partitionColumns}
	t.current.Store(empty(types.Plain(columns)))
	return t
}

// Open implements catalog.Source.
func (t *Table) Open(context.Context, *conf.Settings) (catalog.Snapshot, error) {
	if t.partitionColumns > 0 {
		return partitioned{t.current.Load(), t.partitionColumns}, nil
	}
	return t.current.Load(), nil
}

// Drop implements catalog.Writable.
func (t *Table) Drop() {
	t.changing.Lock()
	defer t.changing.Unlock()
	t.dropped = true
	t.current.Load().drop()
}

// Begin implements catalog.Target.
func (t *Table) Begin(ctx context.Context, write catalog.Write) (catalog.Writer, error) {
	rows, add, err := t.space.start(t.current.Load().fields)
	if err != nil {
		return nil, err
	}
	rows.unordered = write.OrderVaries
	return &writer{ctx: ctx, target: t, mode: write.Mode, rows: rows, add: add}, nil
}

// writer keeps its rows in a snapshot of their own until it commits.
type writer struct {
	ctx       context.Context
	target    *Table
	mode      catalog.WriteMode
	rows      *snapshot
	add       func(*vector.Batch) error
	committed bool
}

func (w *writer) Write(b *vector.Batch) error { return w.add(b) }

func (w *writer) Commit() (err error) {
	t := w.target
	t.changing.Lock()
	defer t.changing.Unlock()
	if t.dropped {
		return errDropped
	}
	old := t.current.Load()
	kept := old
	switch w.mode {
	case catalog.Overwrite:
		kept = empty(old.fields)
	case catalog.OverwritePartitions:
		if kept, err = t.otherPartitions(w.ctx, old, w.rows); err != nil {
			return err
		}
	}
	if kept != old {
		old.drop()
	}
	t.current.Store(kept.concat(w.rows))
	w.committed = true
	return nil
}

func (w *writer) Abort() {
	if !w.committed {
		w.rows.drop()
	}
}
