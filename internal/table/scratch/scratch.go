// Package scratch holds the tables that last only as long as their session.
package scratch

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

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

// snapshot is a catalog.Snapshot that never changes: adding rows makes another, which shares the old ones.
type snapshot struct {
	fields   []types.Field
	segments []*segment
	// unordered says that some rows were written in no fixed order.
	unordered bool
}

// segment is the rows that one statement wrote: first those in memory, then those in the file.
type segment struct {
	batches     []*vector.Batch
	file        *spill.File
	rows, bytes int64
	reserved    atomic.Int64
	account     *memory.Account
}

// empty returns a snapshot with no rows.
func empty(fields []types.Field) *snapshot { return &snapshot{fields: fields} }

// fill returns a snapshot of the rows that read emits.
func (s *Space) fill(fields []types.Field, read func(emit func(*vector.Batch) error) error) (*snapshot, error) {
	t, add, err := s.start(fields)
	if err != nil {
		return nil, err
	}
	if err := read(add); err != nil {
		t.drop()
		return nil, err
	}
	return t, nil
}

// start returns an empty snapshot, and a way to add rows to it before anyone reads it.
func (s *Space) start(fields []types.Field) (t *snapshot, add func(*vector.Batch) error, err error) {
	file, err := s.dir.Create(types.Of(fields), nil)
	if err != nil {
		return nil, nil, err
	}
	rows := &segment{file: file, account: s.account}
	// A running query may still read a table that has been dropped, so the file outlives drop.
	runtime.AddCleanup(rows, func(file *spill.File) { _ = file.Close() }, file)
	return &snapshot{fields: fields, segments: []*segment{rows}}, func(b *vector.Batch) error {
		bytes := b.Bytes()
		rows.rows += int64(b.Len)
		rows.bytes += bytes
		if file.Blocks() > 0 || s.account.Used()+bytes > s.limit {
			return file.Write(b)
		}
		s.account.Grow(bytes)
		rows.reserved.Add(bytes)
		rows.batches = append(rows.batches, b.Clone())
		return nil
	}, nil
}

// concat returns a snapshot of t's rows and then those of more.
func (t *snapshot) concat(more *snapshot) *snapshot {
	return &snapshot{fields: t.fields, segments: slices.Concat(t.segments, more.segments), unordered: t.unordered || more.unordered}
}

// drop gives the table's memory back to the budget.
func (t *snapshot) drop() {
	for _, s := range t.segments {
		s.account.Shrink(s.reserved.Swap(0))
	}
}

// OrderVaries implements catalog.Computed.
func (t *snapshot) OrderVaries() bool { return t.unordered }

// Schema implements catalog.Snapshot.
func (t *snapshot) Schema() []types.Field { return t.fields }

// Bytes implements catalog.Snapshot, with the size in memory.
func (t *snapshot) Bytes() (bytes int64) {
	for _, s := range t.segments {
		bytes += s.bytes
	}
	return bytes
}

// Rows implements catalog.Snapshot.
func (t *snapshot) Rows(context.Context) (rows int64, err error) {
	for _, s := range t.segments {
		rows += s.rows
	}
	return rows, nil
}

// Statistics implements catalog.Snapshot. Nothing is known without reading.
func (t *snapshot) Statistics(context.Context, int) (catalog.Statistics, error) {
	return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// Scan implements catalog.Snapshot, with a split for each batch.
func (t *snapshot) Scan(_ context.Context, request reading.Request) (reading.Scan, error) {
	type split struct {
		segment *segment
		index   int
	}
	var splits []split
	for _, s := range t.segments {
		for i := range len(s.batches) + s.file.Blocks() {
			splits = append(splits, split{s, i})
		}
	}
	load := func(i int) (*vector.Batch, error) { return splits[i].segment.batch(splits[i].index) }
	return reading.OfBatches(t.fields, len(splits), load, request), nil
}

// each passes the table's batches to visit, in order.
func (t *snapshot) each(visit func(*vector.Batch) error) error {
	for _, s := range t.segments {
		for i := range len(s.batches) + s.file.Blocks() {
			b, err := s.batch(i)
			if err == nil {
				err = visit(b)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *segment) batch(i int) (*vector.Batch, error) {
	if i < len(s.batches) {
		return s.batches[i], nil
	}
	defer runtime.KeepAlive(s)
	return s.file.ReadBlock(i-len(s.batches), new(spill.Buffer))
}
