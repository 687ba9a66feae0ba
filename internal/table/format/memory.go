package format

import (
	"sync"

	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
)

const (
	// BatchBytes is about the most that a scan puts in a batch of more than one row.
	BatchBytes = 4 << 20
	// ValueBytes is about what a value takes in a vector, without the bytes of a string.
	ValueBytes = 16
	// columnBytes is about what a reader and the operators above it keep for a column, however short its batches.
	columnBytes = 2 << 10
	// heldBatches is how many copies of a batch they hold.
	heldBatches = 3
)

// Leaves counts the parts of a type that have no parts.
func Leaves(t types.Type) (count int) {
	if t.Kind == types.KindVariant {
		return 2
	}
	for _, f := range t.Fields {
		count += Leaves(f.Type)
	}
	return max(1, count)
}

// RowBytes returns about what a row of a request's columns takes in vectors, however little the file spends on it.
func RowBytes(schema []types.Field, request reading.Request) (bytes int) {
	for _, column := range request.Needed() {
		bytes += ValueBytes * Leaves(schema[column].Type)
	}
	return bytes
}

// RowsThatFit returns how many rows of a size make a batch, from 1 to most.
func RowsThatFit(rowBytes, most int) int { return max(1, min(most, BatchBytes/max(1, rowBytes))) }

// BatchRows is RowsThatFit for a row's RowBytes. Every column costs a few cache misses in every batch,
// so a table of thousands of them gets batches that are larger rather than very short.
func BatchRows(rowBytes, most int) int {
	const leastRows, mostBatches = 128, 4
	return max(RowsThatFit(rowBytes, most), RowsThatFit(rowBytes/mostBatches, min(most, leastRows)))
}

// ReaderBytes returns about what a reader takes for batches of so many rows of a size, beside the file's own bytes.
func ReaderBytes(rowBytes, rows int) int64 {
	return int64(heldBatches*rowBytes*rows + rowBytes/ValueBytes*columnBytes)
}

// Crew keeps the readers of a scan few enough for their buffers to fit in its memory. One always stays.
type Crew struct {
	// Memory is that of Input.
	Memory int64

	mutex   sync.Mutex
	members int64
}

// Member is one reader's place in a crew.
type Member struct{ joined, left bool }

// Keeps reports whether a reader may claim a split for which it needs so many bytes. Once it may not, it never may.
// A reader should allocate nothing before it is first kept.
func (c *Crew) Keeps(m *Member, bytes int64) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !m.joined {
		m.joined, c.members = true, c.members+1
	}
	if !m.left && c.members > 1 && c.Memory > 0 && bytes > c.Memory/c.members {
		m.left, c.members = true, c.members-1
	}
	return !m.left
}
