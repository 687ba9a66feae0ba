package catalog

import (
	"context"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Snapshot is a table's rows at one moment. Its methods may be called from several goroutines.
type Snapshot interface {
	Schema() []types.Field
	// Bytes returns the size of the table's files, which is all that Spark knows of it.
	Bytes() int64
	// Rows returns the number of rows, estimated if counting would mean reading them.
	Rows(ctx context.Context) (int64, error)
	// Statistics returns what is cheap to learn about a column.
	Statistics(ctx context.Context, column int) (Statistics, error)
	Scan(ctx context.Context, request reading.Request) (reading.Scan, error)
}

// Computed is a table whose rows a query gave.
type Computed interface {
	Snapshot
	// OrderVaries reports whether another run might have given them in another order.
	OrderVaries() bool
}

// Statistics describes one column. It guides plans and must never decide a result.
type Statistics struct {
	Min, Max types.Value // NULL if unknown
	Nulls    int64
	Distinct int64 // 0 if unknown
	Sorted   bool  // the rows seem to be stored in ascending order
}
