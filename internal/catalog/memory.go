package catalog

import (
	"context"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// MemoryTable is a table of flat batches that never change.
type MemoryTable struct {
	Fields  []types.Field
	Batches []*vector.Batch
}

// Schema implements Snapshot.
func (t *MemoryTable) Schema() []types.Field { return t.Fields }

// Bytes implements Snapshot, with the size in memory.
func (t *MemoryTable) Bytes() int64 {
	var bytes int64
	for _, b := range t.Batches {
		bytes += b.Bytes()
	}
	return bytes
}

// Rows implements Snapshot.
func (t *MemoryTable) Rows(context.Context) (int64, error) {
	var rows int64
	for _, b := range t.Batches {
		rows += int64(b.Len)
	}
	return rows, nil
}

// Statistics implements Snapshot. Nothing is known without reading.
func (t *MemoryTable) Statistics(context.Context, int) (Statistics, error) {
	return Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// Scan implements Snapshot, with a split for each batch.
func (t *MemoryTable) Scan(_ context.Context, request reading.Request) (reading.Scan, error) {
	return reading.OfBatches(t.Fields, len(t.Batches), func(i int) (*vector.Batch, error) { return t.Batches[i], nil }, request), nil
}
