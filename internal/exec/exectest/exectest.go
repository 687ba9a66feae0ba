// Package exectest feeds operators random rows under hostile settings, for tests.
package exectest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/exec/spill/faultfs"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Row is a value for each column.
type Row = []types.Value

// Seeds runs a subtest for each of the first n seeds.
func Seeds(t *testing.T, n int, test func(t *testing.T, r *rand.Rand)) {
	for seed := range uint64(n) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) { test(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

// OneOf picks a choice at random.
func OneOf[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// NewQuery returns a query that spills to memory.
func NewQuery(workers, batchRows int, limit int64) *exec.Query {
	settings := conf.Default()
	return &exec.Query{
		Context: context.Background(), Settings: &settings, Workers: workers, BatchRows: batchRows,
		Memory: memory.NewBudget(limit), Spill: spill.NewDir("", &faultfs.FS{}),
	}
}

// RandomQuery returns a query whose settings are as hostile as a quick run over so many rows allows.
func RandomQuery(r *rand.Rand, rows int) *exec.Query {
	batchRows := min(max(OneOf(r, 2, 7, 100, vector.BatchRows), rows/50), vector.BatchRows)
	q := NewQuery(OneOf(r, 1, 2, 3, 5), batchRows, OneOf(r, memory.Unlimited, memory.Unlimited, int64(rows)*100, 0))
	q.ConstantHash = rows < 500 && r.IntN(4) == 0
	return q
}

// Table is an operator that deals its rows out to all the workers, in batches that it overwrites as a scan would.
type Table struct {
	Columns []*logical.Column
	Rows    []Row
}

// NewTable returns a table without rows.
func NewTable(columns ...types.Type) *Table {
	t := &Table{}
	for i, column := range columns {
		t.Columns = append(t.Columns, logical.NewColumn(fmt.Sprint("c", i), column))
	}
	return t
}

// AsInput returns the table with its columns, as an operator takes it.
func (t *Table) AsInput() stream.Rows { return stream.Rows{Operator: t, Columns: t.Columns} }

// Run implements exec.Operator. Every other batch has its strings as dictionary codes.
func (t *Table) Run(q *exec.Query, out exec.Sink) error {
	chunks := slices.Collect(slices.Chunk(t.Rows, q.BatchRows))
	return q.Parallel(func(worker int) error {
		b := vector.NewBatch(logical.TypesOf(t.Columns))
		for i := worker; i < len(chunks); i += q.Workers {
			Fill(b, chunks[i])
			for _, col := range b.Cols {
				if i%2 == 1 && col.Type.Layout() == types.LayoutBytes {
					col.GatherCoded(col.Clone(), vector.AllRows(b.Len))
				}
			}
			if err := out.Push(worker, b); err != nil {
				return err
			}
		}
		return nil
	})
}

// Fill makes b a copy of rows.
func Fill(b *vector.Batch, rows []Row) {
	b.Reset(0)
	b.Len = len(rows)
	for c, col := range b.Cols {
		for _, row := range rows {
			value := row[c]
			value.Str = col.Keep(value.Str)
			col.AppendValue(value)
		}
	}
}

// RowsOf returns a copy of b's rows.
func RowsOf(b *vector.Batch) []Row {
	rows := make([]Row, b.Len)
	for i := range rows {
		for _, col := range b.Cols {
			rows[i] = append(rows[i], col.Value(i))
		}
	}
	return rows
}

// Collect runs an operator, and checks that it keeps its batches in bounds and gives its memory back.
func Collect(t *testing.T, q *exec.Query, operator exec.Operator) (rows []Row, err error) {
	t.Helper()
	var mutex sync.Mutex
	err = operator.Run(q, exec.SinkFunc(func(_ int, b *vector.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		if b.Len < 1 || b.Len > q.BatchRows {
			t.Errorf("a batch has %d rows, and the limit is %d", b.Len, q.BatchRows)
		}
		rows = append(rows, RowsOf(b)...)
		return nil
	}))
	if used := q.Memory.Used(); used != 0 {
		t.Errorf("%d bytes are still reserved", used)
	}
	return rows, err
}

// Comparer returns the order of rows that have the given columns.
func Comparer(columns []*logical.Column) func(a, b Row) int {
	return func(a, b Row) int {
		for i, column := range columns {
			if order := column.Type.Compare(a[i], b[i]); order != 0 {
				return order
			}
		}
		return 0
	}
}

// ExpectRows runs an operator and checks its rows, in any order.
func ExpectRows(t *testing.T, q *exec.Query, operator exec.Operator, columns []*logical.Column, want []Row) {
	t.Helper()
	got, err := Collect(t, q, operator)
	if err != nil {
		t.Fatal(err)
	}
	slices.SortFunc(got, Comparer(columns))
	slices.SortFunc(want, Comparer(columns))
	ExpectSame(t, columns, got, want)
}

// ExpectSame checks rows and their order.
func ExpectSame(t *testing.T, columns []*logical.Column, got, want []Row) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d rows, want %d", len(got), len(want))
	}
	for i := range got {
		for c, column := range columns {
			if column.Type.Compare(got[i][c], want[i][c]) != 0 {
				t.Fatalf("row %d, column %d (%s %s): got %v, want %v", i, c, column.Name, column.Type, got[i][c], want[i][c])
			}
		}
	}
}

// ExpectFaults forces an operator to spill, and fails each of its reads and writes in turn.
// Every run must end in that error, and leave no file open.
func ExpectFaults(t *testing.T, operator exec.Operator) {
	t.Helper()
	run := func(fs *faultfs.FS, want error) {
		q := NewQuery(1, 4, 0)
		q.Spill = spill.NewDir("", fs)
		if _, err := Collect(t, q, operator); !errors.Is(err, want) || fs.Open() != 0 {
			t.Fatalf("after %d writes and %d reads: got %v with %d files open, want %v", fs.Writes(), fs.Reads(), err, fs.Open(), want)
		}
	}
	clean := &faultfs.FS{}
	run(clean, nil)
	run(&faultfs.FS{FailCreate: true}, faultfs.ErrInjected)
	run(&faultfs.FS{Capacity: 100}, faultfs.ErrDiskFull)
	for call := range clean.Writes() {
		run(&faultfs.FS{FailWrite: call + 1}, faultfs.ErrInjected)
	}
	for call := range clean.Reads() {
		run(&faultfs.FS{FailRead: call + 1}, faultfs.ErrInjected)
		run(&faultfs.FS{DamageRead: call + 1}, spill.ErrDamaged)
	}
}
