package scan

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/logical"
)

const rangeSplitRows = 64 << 10

// RangeTable returns range() as a table, which gives it filters and ordered reading.
func RangeTable(node *logical.Range) catalog.Snapshot {
	t := &rangeTable{start: node.Start, step: node.Step}
	t.Fields = []types.Field{{Name: node.Column.Name, Type: types.Int64}}
	// Unsigned arithmetic holds the distance between any two ends.
	if node.Step > 0 && node.Start < node.End {
		t.rows = (uint64(node.End-node.Start)-1)/uint64(node.Step) + 1
	} else if node.Step < 0 && node.Start > node.End {
		t.rows = (uint64(node.Start-node.End)-1)/uint64(-node.Step) + 1
	}
	return t
}

type rangeTable struct {
	catalog.MemoryTable
	start, step int64
	rows        uint64
}

func (t *rangeTable) Rows(context.Context) (int64, error) {
	return int64(min(t.rows, math.MaxInt64)), nil
}

func (t *rangeTable) Scan(_ context.Context, request reading.Request) (reading.Scan, error) {
	return &rangeScan{table: t, request: request}, nil
}

type rangeScan struct {
	table   *rangeTable
	request reading.Request
	claimed atomic.Uint64
}

func (s *rangeScan) NewReader() (reading.Reader, error) {
	sieve, err := reading.NewSieve(s.table.Fields, s.request)
	return &rangeReader{scan: s, sieve: sieve}, err
}

func (s *rangeScan) Progress() float64 {
	return min(1, float64(s.claimed.Load())*rangeSplitRows/float64(max(1, s.table.rows)))
}

func (s *rangeScan) Close() error { return nil }

type rangeReader struct {
	scan  *rangeScan
	sieve *reading.Sieve
	first uint64
}

func (r *rangeReader) Next() (int, bool, error) {
	split := r.scan.claimed.Add(1) - 1
	r.first = split * rangeSplitRows
	return int(split), r.first < r.scan.table.rows, nil
}

func (r *rangeReader) Read(emit func(*vector.Batch) error) error {
	t, b := r.scan.table, vector.NewBatch([]types.Type{types.Int64})
	value := t.start + int64(r.first)*t.step
	for left := int(min(rangeSplitRows, t.rows-r.first)); left > 0; left -= b.Len {
		b.Reset(min(left, r.scan.request.BatchRows))
		for i := range b.Cols[0].Ints {
			b.Cols[0].Ints[i] = value
			value += t.step
		}
		if err := r.sieve.Pass(b, emit); err != nil {
			return err
		}
	}
	return nil
}
