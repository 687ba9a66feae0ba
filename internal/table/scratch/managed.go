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

// Managed is a catalog.Writable whose rows are in a Space. Each commit gives it another Table.
type Managed struct {
	space            *Space
	partitionColumns int
	current          atomic.Pointer[Table]

	// changing is held by a commit or a drop, so that none loses what another did.
	changing sync.Mutex
	dropped  bool
}

// NewManaged returns an empty table. Its last partitionColumns columns partition it.
func (s *Space) NewManaged(columns []types.Field, partitionColumns int) *Managed {
	m := &Managed{space: s, partitionColumns: partitionColumns}
	m.current.Store(Empty(types.Plain(columns)))
	return m
}

// Open implements catalog.Source.
func (m *Managed) Open(context.Context, *conf.Settings) (catalog.Snapshot, error) {
	if m.partitionColumns > 0 {
		return partitioned{m.current.Load(), m.partitionColumns}, nil
	}
	return m.current.Load(), nil
}

// Drop implements catalog.Writable.
func (m *Managed) Drop() {
	m.changing.Lock()
	defer m.changing.Unlock()
	m.dropped = true
	m.current.Load().Drop()
}

// Begin implements catalog.Target.
func (m *Managed) Begin(ctx context.Context, write catalog.Write) (catalog.Writer, error) {
	rows, add, err := m.space.start(m.current.Load().fields)
	if err != nil {
		return nil, err
	}
	rows.unordered = write.OrderVaries
	return &writer{ctx: ctx, target: m, mode: write.Mode, rows: rows, add: add}, nil
}

// writer keeps its rows in a table of their own until it commits.
type writer struct {
	ctx       context.Context
	target    *Managed
	mode      catalog.WriteMode
	rows      *Table
	add       func(*vector.Batch) error
	committed bool
}

func (w *writer) Write(b *vector.Batch) error { return w.add(b) }

func (w *writer) Commit() (err error) {
	m := w.target
	m.changing.Lock()
	defer m.changing.Unlock()
	if m.dropped {
		return errDropped
	}
	old := m.current.Load()
	kept := old
	switch w.mode {
	case catalog.Overwrite:
		kept = Empty(old.fields)
	case catalog.OverwritePartitions:
		if kept, err = m.otherPartitions(w.ctx, old, w.rows); err != nil {
			return err
		}
	}
	if kept != old {
		old.Drop()
	}
	m.current.Store(kept.concat(w.rows))
	w.committed = true
	return nil
}

func (w *writer) Abort() {
	if !w.committed {
		w.rows.Drop()
	}
}
