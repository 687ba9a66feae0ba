package source

import (
	"context"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Version is what a log says of a table at one moment: the Parquet files that make it up, and what is known of each.
// Its functions take positions in Files and Schema, may be nil, and may be called from several goroutines.
type Version struct {
	catalog.Version
	// Schema has the columns as a query sees them, with the partition columns in their places.
	Schema []types.Field
	// PartitionBy names the columns that partition a Delta table.
	PartitionBy []string
	Files       []storage.File
	format.Logged
	// Rows returns how many rows a file stores, or -1 if that is unknown, and how many of those are known to be deleted.
	Rows func(file int) (stored, deleted int64)
	// Range bounds the values that a file stores for a column that is not Constant there.
	Range func(file, column int) reading.Range
	// Excludes reports whether a file has no value within a bound, for a reason that is no Range, such as its bucket.
	Excludes func(file int, bound reading.Bound) bool
	// Check finds, before a scan gives any row, that something else which a local file needs is missing.
	Check func(ctx context.Context, file int) error
}
