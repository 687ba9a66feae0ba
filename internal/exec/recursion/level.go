package recursion

import (
	"context"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/spill"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Level holds the rows of one level in their order: first those in memory, then those in a file.
// It is a catalog.Snapshot, which gives the step filters and ordered reading.
type Level struct {
	catalog.MemoryTable
	file        *spill.File // nil while all the rows fit in memory
	rows, bytes int64
	// depth and before count the levels and the rows that came earlier.
	depth, before int64

	account *memory.Account
	metrics *exec.Metrics
}

// allowanceShare divides what an operator may hold, since two levels exist while the step needs room for its own work.
const allowanceShare = 6

func newLevel(q *exec.Query, columns []*logical.Column, metrics *exec.Metrics) *Level {
	l := &Level{account: q.Memory.NewAccount(), metrics: metrics}
	for _, column := range columns {
		l.Fields = append(l.Fields, types.Field{Name: column.Name, Type: column.Type})
	}
	return l
}

func (l *Level) add(q *exec.Query, b *vector.Batch) (err error) {
	bytes := b.Bytes()
	l.rows, l.bytes = l.rows+int64(b.Len), l.bytes+bytes
	if l.file == nil && l.bytes <= l.account.Allowance()/allowanceShare {
		l.account.Grow(bytes)
		l.Batches = append(l.Batches, b.Clone())
		return nil
	}
	if l.file == nil {
		if l.file, err = q.Spill.Create(b.Types(), &l.metrics.SpilledBytes); err != nil {
			return err
		}
	}
	return l.file.Write(b)
}

func (l *Level) blocks() int {
	if l.file == nil {
		return len(l.Batches)
	}
	return len(l.Batches) + l.file.Blocks()
}

func (l *Level) block(i int) (*vector.Batch, error) {
	if i < len(l.Batches) {
		return l.Batches[i], nil
	}
	return l.file.ReadBlock(i-len(l.Batches), new(spill.Buffer))
}

// Size returns the bytes that the rows take in memory, and their number.
func (l *Level) Size() (bytes, rows int64) { return l.bytes, l.rows }

// Bytes implements catalog.Snapshot.
func (l *Level) Bytes() int64 { return l.bytes }

// Rows implements catalog.Snapshot.
func (l *Level) Rows(context.Context) (int64, error) { return l.rows, nil }

// Scan implements catalog.Snapshot, with a split for each block.
func (l *Level) Scan(_ context.Context, request reading.Request) (reading.Scan, error) {
	return reading.OfBatches(l.Fields, l.blocks(), l.block, request), nil
}

// Close frees the rows. A nil level has none.
func (l *Level) Close() error {
	if l == nil {
		return nil
	}
	l.metrics.Close(l.account)
	if l.file == nil {
		return nil
	}
	return l.file.Close()
}

// Depth counts the levels before this one.
func (l *Level) Depth() int64 { return l.depth }
