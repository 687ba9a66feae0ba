package iceberg

import (
	"context"
	"fmt"
	"math"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/source"
)

const (
	// parallelDeletes is the most delete files that are read at once, each with at least readerBytes of memory.
	parallelDeletes = 8
	readerBytes     = 16 << 20
)

// read passes some columns of all the rows that a file stores to visit, in order.
func (t *table) read(ctx context.Context, f *file, columns []field, memory int64, visit func(*vector.Batch) error) error {
	version := t.versionOf([]*file{f}, columns)
	if f.content == equalityContent {
		requireAll(version.Stored)
	}
	request := reading.Request{BatchRows: vector.BatchRows, Workers: 1}
	for i := range columns {
		request.Columns = append(request.Columns, i)
	}
	scan, err := source.NewLogged(source.Spec{Memory: memory}, version, &t.settings).Scan(ctx, request)
	if err != nil {
		return err
	}
	return reading.Drain(scan, visit)
}

// requireAll keeps a key that a delete file lacks from being read as NULL, which would delete other rows.
func requireAll(stored []format.Stored) {
	for i := range stored {
		stored[i].IsRequired = true
		requireAll(stored[i].Fields)
	}
}

// readSet passes the rows of those of a set's files that can apply to a target to visit, one batch at a time and in no order.
func (d *deletes) readSet(ctx context.Context, set *deleteSet, targets []int, columns []field, visit func(*file, *vector.Batch) error) error {
	earliest := int64(math.MaxInt64)
	for _, target := range targets {
		earliest = min(earliest, d.data[target].sequence)
	}
	var mutex sync.Mutex
	readers := min(max(1, d.pieceBytes/readerBytes), parallelDeletes)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(int(readers))
	for _, f := range set.files {
		if f.reach() < earliest {
			continue
		}
		group.Go(func() error {
			err := d.table.read(ctx, f, columns, d.pieceBytes/readers, func(b *vector.Batch) error {
				mutex.Lock()
				defer mutex.Unlock()
				return visit(f, b)
			})
			if err != nil {
				return fmt.Errorf("applying delete file %s: %w", f.path, err)
			}
			return nil
		})
	}
	return group.Wait()
}
