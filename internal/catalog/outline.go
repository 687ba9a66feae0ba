package catalog

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/types"
)

// ErrNoRows says that a table can be planned with but not read.
var ErrNoRows = errors.New("only the table's columns and size are known, not its rows")

// Outline is a table that is out of reach. It has all that Spark's planner asks for.
type Outline struct {
	Fields []types.Field
	Size   int64
}

// Schema implements Table.
func (t *Outline) Schema() []types.Field { return t.Fields }

// Bytes implements Table.
func (t *Outline) Bytes() int64 { return t.Size }

// Rows implements Table, with a guess from the size.
func (t *Outline) Rows(context.Context) (int64, error) {
	const storedValueBytes = 4
	return t.Size / int64(storedValueBytes*max(1, len(t.Fields))), nil
}

// Statistics implements Table.
func (t *Outline) Statistics(context.Context, int) (Statistics, error) {
	return Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// Scan implements Table, and always fails with ErrNoRows.
func (t *Outline) Scan(context.Context, Request) (Scan, error) { return nil, ErrNoRows }
