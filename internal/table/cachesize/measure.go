package cachesize

import (
	"context"
	"errors"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const batchRows = 2048

var errEnough = errors.New("enough rows have been measured")

// Measure reads a table until it has counted mostBytes, and takes any other rows to be like those.
func Measure(ctx context.Context, table catalog.Snapshot, mostBytes int64) (size catalog.CacheSize, err error) {
	err = read(ctx, table, func(b *vector.Batch) error {
		if size.Bytes >= mostBytes {
			return errEnough
		}
		size.Bytes, size.Measured = size.Bytes+Of(b), size.Measured+int64(b.Len)
		return ctx.Err()
	})
	if size.Rows = size.Measured; !errors.Is(err, errEnough) {
		return size, err
	}
	rows, err := table.Rows(ctx)
	size.Rows = max(rows, size.Measured+1)
	size.Bytes = scaled(float64(size.Bytes)/float64(size.Measured), float64(size.Rows))
	return size, err
}

// Guess returns the size of rows that cannot be read.
func Guess(fields []types.Field, rows float64) catalog.CacheSize {
	rows = max(rows, 1)
	return catalog.CacheSize{Bytes: scaled(float64(typicalRow(fields)), rows), Rows: scaled(1, rows)}
}

func scaled(each, rows float64) int64 { return int64(min(each*rows, 1<<62)) }

func read(ctx context.Context, table catalog.Snapshot, emit func(*vector.Batch) error) error {
	columns := make([]int, len(table.Schema()))
	for i := range columns {
		columns[i] = i
	}
	scan, err := table.Scan(ctx, reading.Request{Columns: columns, BatchRows: batchRows, Workers: 1})
	if err != nil {
		return err
	}
	return reading.Drain(scan, emit)
}
