package scratch

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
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
func (p partitioned) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	var onPartitions, others []reading.Filter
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

// otherPartitions returns the rows of old, in their order, in the partitions that written has no row for.
// It goes over them once for each share of the written partitions that fits in memory.
func (t *Table) otherPartitions(ctx context.Context, old, written *snapshot) (*snapshot, error) {
	first := len(old.fields) - t.partitionColumns
	keys := types.Of(old.fields[first:])
	kept, replaced := old, grouping.NewTable(keys, false)
	removeReplaced := func() error {
		fewer, err := t.space.without(ctx, kept, first, replaced)
		if kept != old {
			kept.drop()
		}
		kept, replaced = fewer, grouping.NewTable(keys, false)
		return err
	}
	err := written.each(func(b *vector.Batch) error {
		// A table of keys at least doubles when it grows.
		if replaced.Add(b.Cols[first:], b.Len); replaced.Bytes() > t.space.limit/2 {
			return removeReplaced()
		}
		return ctx.Err()
	})
	if err == nil && replaced.Len() > 0 {
		err = removeReplaced()
	}
	if err != nil && kept != nil && kept != old {
		kept.drop()
	}
	return kept, err
}

// without returns the rows of t whose columns from first onwards are not among some keys.
func (s *Space) without(ctx context.Context, t *snapshot, first int, keys *grouping.Table) (*snapshot, error) {
	held := keys.Bytes()
	s.account.Grow(held)
	defer s.account.Shrink(held)
	keyTypes, kept := types.Of(t.fields[first:]), vector.NewBatch(types.Of(t.fields))
	var rows []int32
	var buffer grouping.MatchBuffer
	others, err := s.fill(t.fields, func(emit func(*vector.Batch) error) error {
		return t.each(func(b *vector.Batch) error {
			if err := ctx.Err(); err != nil || b.Len == 0 {
				return err
			}
			present := grouping.NewTable(keyTypes, false)
			groups := present.Add(b.Cols[first:], b.Len)
			matcher, err := grouping.NewMatcher(present, keys, inTurn)
			if err != nil {
				return err
			}
			matches := matcher.Match(vector.AllRows(present.Len()), &buffer)
			rows = rows[:0]
			for row, group := range groups {
				if matches[group] == grouping.Absent {
					rows = append(rows, int32(row))
				}
			}
			if len(rows) == 0 {
				return nil
			}
			kept.Gather(b, rows)
			return emit(kept)
		})
	})
	if err == nil {
		others.unordered = t.unordered
	}
	return others, err
}

// inTurn runs tasks on the caller's goroutine.
func inTurn(tasks int, work func(worker, task int) error) error {
	for task := range tasks {
		if err := work(0, task); err != nil {
			return err
		}
	}
	return nil
}
