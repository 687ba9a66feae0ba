package source

import (
	"context"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// Scan implements catalog.Snapshot. Filters on partition columns pick the files, those on the files' own columns
// go to the format, and the rest run here once the partition columns have been added.
func (t *Table) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	var onFolders reading.Request
	inner, outer := request, request
	inner.Filters, outer.Filters = nil, nil
	for _, filter := range request.Filters {
		switch own := t.withoutPartitions(filter.Columns); {
		case len(own) == 0 && len(filter.Columns) > 0:
			onFolders.Filters = append(onFolders.Filters, filter)
		case len(own) == len(filter.Columns) && (len(outer.Filters) == 0 || filter.Optional):
			inner.Filters = append(inner.Filters, filter)
		default:
			outer.Filters = append(outer.Filters, filter)
		}
	}
	files, err := t.surviving(onFolders.Filters)
	if err != nil {
		return nil, err
	}
	s := &scan{table: t, outer: outer}
	if needed := outer.Needed(); len(outer.Filters) > 0 || len(t.withoutPartitions(needed)) < len(needed) {
		s.needed, inner.Columns = needed, t.withoutPartitions(needed)
	}
	if s.Scan, err = t.data.Scan(ctx, files, inner); err != nil {
		return nil, err
	}
	return s, nil
}

func (t *Table) withoutPartitions(columns []int) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(c int) bool { return slices.Contains(t.partitionColumns, c) })
}

type scan struct {
	format.Scan
	table *Table
	outer reading.Request
	// needed is nil if the format's batches are the result as they are.
	needed []int
}

func (s *scan) NewReader() (reading.Reader, error) {
	inner, err := s.Scan.NewReader()
	if err != nil || s.needed == nil {
		return inner, err
	}
	r := &partitionReader{Reader: inner, scan: s, keys: vector.NewBatch(s.table.manifest.Partitions.Types())}
	r.sieve, err = reading.NewSieve(s.table.schema, s.outer)
	return r, err
}

// partitionReader adds the partition columns to a format's batches.
type partitionReader struct {
	format.Reader
	scan     *scan
	sieve    *reading.Sieve
	keys     *vector.Batch
	repeated []int32
	joined   vector.Batch
}

func (r *partitionReader) Read(emit func(*vector.Batch) error) error {
	table := r.scan.table
	r.repeated = r.repeated[:0]
	return r.Reader.Read(func(b *vector.Batch) error {
		for len(r.repeated) < b.Len {
			r.repeated = append(r.repeated, table.manifest.PartitionOf[r.File()])
		}
		own := b.Cols
		r.joined.Len, r.joined.Cols = b.Len, r.joined.Cols[:0]
		for _, column := range r.scan.needed {
			if key := slices.Index(table.partitionColumns, column); key >= 0 {
				r.joined.Cols = append(r.joined.Cols, r.repeat(key, b.Len))
			} else {
				r.joined.Cols, own = append(r.joined.Cols, own[0]), own[1:]
			}
		}
		return r.sieve.Pass(&r.joined, emit)
	})
}

func (r *partitionReader) repeat(key, rows int) *vector.Vector {
	col := r.keys.Cols[key]
	col.Gather(r.scan.table.manifest.Partitions.Cols[key], r.repeated[:rows])
	col.Const = true
	return col
}
