package scratch

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/tablescan"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/grouping"
)

// partitioned is a table whose last columns stand for folders. As in a table of files, filters on those
// come first, so that no other filter can fail on a partition that they rule out.
type partitioned struct {
	catalog.Snapshot
	columns int
}

// Scan implements catalog.Snapshot.
func (p partitioned) Scan(ctx context.Context, request tablescan.Request) (tablescan.Scan, error) {
	var onPartitions, others []tablescan.Filter
	for _, filter := range request.Filters {
		if len(filter.Columns) > 0 && slices.Min(filter.Columns) >= len(p.Schema())-p.columns {
			onPartitions = append(onPartitions, filter)
		} else {
			others = append(others, filter)
		}
	}
	request.Filters = append(onPartitions, others...)
	return p.Snapshot.Scan(ctx, request)
}

// otherPartitions returns the rows of old in the partitions that written has no row for.
func (t *Table) otherPartitions(ctx context.Context, old, written *snapshot) (*snapshot, error) {
	first := len(old.fields) - t.partitionColumns
	partitions := grouping.NewTable(types.Of(old.fields[first:]), false)
	err := written.each(func(b *vector.Batch) error {
		partitions.Add(b.Cols[first:], b.Len)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	// Partitions are numbered as they appear, so those that were written have the least numbers.
	replaced, kept := int32(partitions.Len()), vector.NewBatch(types.Of(old.fields))
	var rows []int32
	others, err := t.space.fill(old.fields, func(emit func(*vector.Batch) error) error {
		return old.each(func(b *vector.Batch) error {
			rows = rows[:0]
			for row, partition := range partitions.Add(b.Cols[first:], b.Len) {
				if partition >= replaced {
					rows = append(rows, int32(row))
				}
			}
			if err := ctx.Err(); err != nil || len(rows) == 0 {
				return err
			}
			kept.Gather(b, rows)
			return emit(kept)
		})
	})
	if err == nil {
		others.unordered = old.unordered
	}
	return others, err
}
