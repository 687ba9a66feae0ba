package catalog

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// ErrNoRows says that a table can be planned with but not read.
var ErrNoRows = errors.New("only the table's columns and size are known, not its rows")

// Unreachable is a table that is out of reach. It has all that Spark's planner asks for.
type Unreachable struct {
	Fields []types.Field
	Size   int64
}

// Named returns the description of a given table whose only snapshot is t.
func (t *Unreachable) Named(name Identifier) *Table {
	return &Table{Name: name, Kind: KindUnreachable, Temporary: true, Given: true, Source: Fixed{t}}
}

// Schema implements Snapshot.
func (t *Unreachable) Schema() []types.Field { return t.Fields }

// Bytes implements Snapshot.
func (t *Unreachable) Bytes() int64 { return t.Size }

// Rows implements Snapshot, with a guess from the size.
func (t *Unreachable) Rows(context.Context) (int64, error) {
	const storedValueBytes = 4
	return t.Size / int64(storedValueBytes*max(1, len(t.Fields))), nil
}

// Statistics implements Snapshot.
func (t *Unreachable) Statistics(context.Context, int) (Statistics, error) {
	return Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// Scan implements Snapshot, and always fails with ErrNoRows.
func (t *Unreachable) Scan(context.Context, reading.Request) (reading.Scan, error) {
	return nil, ErrNoRows
}
