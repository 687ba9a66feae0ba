// Package scratch holds rows that are in no file: those that a program gives to a session, those of cached views, and those that a block holds.
package scratch

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// budgetShare is the fraction of the budget that all the tables together may keep from the queries.
const budgetShare = 4

// Space is where a session's tables are kept: in memory while they are small, and then on disk.
type Space struct {
	account *memory.Account
	limit   int64
	dir     *spill.Dir
}

// NewSpace returns a space that owns dir.
func NewSpace(budget *memory.Budget, dir *spill.Dir) *Space {
	return &Space{account: budget.NewAccount(), limit: budget.Limit() / budgetShare, dir: dir}
}

// Close frees every table's rows.
func (s *Space) Close() error {
	s.account.Release()
	return s.dir.Close()
}

// Table is a catalog.Owner and its only snapshot. Its rows are first those in memory, then those in the file.
type Table struct {
	fields      []types.Field
	batches     []*vector.Batch
	file        *spill.File
	rows, bytes int64
	reserved    atomic.Int64
	account     *memory.Account
}

// NewTable returns a table of the rows that read emits.
func (s *Space) NewTable(columns []types.Field, read func(emit func(*vector.Batch) error) error) (*Table, error) {
	t := &Table{fields: types.Plain(columns), account: s.account}
	err := read(func(b *vector.Batch) (err error) {
		bytes := b.Bytes()
		t.rows, t.bytes = t.rows+int64(b.Len), t.bytes+bytes
		if t.file == nil && s.account.Used()+bytes <= s.limit {
			s.account.Grow(bytes)
			t.reserved.Add(bytes)
			t.batches = append(t.batches, b.Clone())
			return nil
		}
		if t.file == nil {
			if t.file, err = s.dir.Create(types.Of(t.fields), nil); err != nil {
				return err
			}
			// A running query may still read a table that has been dropped, so the file outlives Drop.
			runtime.AddCleanup(t, func(file *spill.File) { _ = file.Close() }, t.file)
		}
		return t.file.Write(b)
	})
	if err != nil {
		t.Drop()
		return nil, err
	}
	return t, nil
}

// Empty returns a table with no rows.
func Empty(columns []types.Field) catalog.Source {
	return catalog.Fixed{Snapshot: &Table{fields: types.Plain(columns)}}
}

// Open implements catalog.Source.
func (t *Table) Open(context.Context, *conf.Settings) (catalog.Snapshot, error) { return t, nil }

// Drop implements catalog.Owner.
func (t *Table) Drop() { t.account.Shrink(t.reserved.Swap(0)) }

// Schema implements catalog.Snapshot.
func (t *Table) Schema() []types.Field { return t.fields }

// Bytes implements catalog.Snapshot, with the size in memory.
func (t *Table) Bytes() int64 { return t.bytes }

// Size implements catalog.Sized.
func (t *Table) Size() catalog.Size { return catalog.Size{Basis: catalog.SizeInMemory, Bytes: t.bytes} }

// Rows implements catalog.Snapshot.
func (t *Table) Rows(context.Context) (int64, error) { return t.rows, nil }

// Statistics implements catalog.Snapshot. Nothing is known without reading.
func (t *Table) Statistics(context.Context, int) (catalog.Statistics, error) {
	return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// Scan implements catalog.Snapshot, with a split for each batch.
func (t *Table) Scan(_ context.Context, request reading.Request) (reading.Scan, error) {
	return reading.OfBatches(t.fields, t.splits(), t.batch, request), nil
}

// Each passes the rows to emit in order.
func (t *Table) Each(ctx context.Context, emit func(*vector.Batch) error) error {
	for i := range t.splits() {
		b, err := t.batch(i)
		if err == nil {
			err = emit(b)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) splits() int {
	if t.file == nil {
		return len(t.batches)
	}
	return len(t.batches) + t.file.Blocks()
}

func (t *Table) batch(i int) (*vector.Batch, error) {
	if i < len(t.batches) {
		return t.batches[i], nil
	}
	defer runtime.KeepAlive(t)
	return t.file.ReadBlock(i-len(t.batches), new(spill.Buffer))
}
