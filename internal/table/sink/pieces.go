package sink

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// largePieceBytes is the size of a piece that has a cost for each column, as an Arrow record or a spilled block does.
const largePieceBytes = 4 << 20

// leafBytes is what a number takes in a vector.
const leafBytes = 8

// eachPiece passes b to visit in views of about limit bytes, however long its values are and however many.
// Leaves is how many columns it has, with those in structs and lists.
func eachPiece(b *vector.Batch, leaves int, limit int64, visit func(*vector.Batch) error) error {
	rows := max(1, int(limit)/leafBytes/max(1, leaves))
	if b.Len <= rows {
		return b.EachUnshared(limit, visit)
	}
	return b.Each(rows, func(some *vector.Batch) error { return some.EachUnshared(limit, visit) })
}

func countLeaves(columns []types.Type) (leaves int) {
	for _, t := range columns {
		leaves += max(1, countLeaves(types.Of(t.Fields)))
	}
	return leaves
}

// pieceBytes returns the usual size, or more where rows have so many leaves that too few would fit.
func pieceBytes(leaves int, usual int64) int64 {
	const fewestRows = 64
	return max(usual, min(int64(leaves)*fewestRows*leafBytes, largePieceBytes))
}

// heap is copies of rows, with about the memory that they take.
type heap struct {
	*vector.Batch
	leaves int
	bytes  int64
}

func newHeap(columns []types.Type) *heap {
	return &heap{Batch: vector.NewBatch(columns), leaves: countLeaves(columns)}
}

// add copies some rows of b, in ascending order, from as many of its columns as h has.
func (h *heap) add(b *vector.Batch, rows []int32) {
	from := h.Len
	if len(rows) == b.Len {
		h.Append(b)
	} else {
		h.AppendRows(b, rows)
	}
	for _, col := range h.Cols {
		if h.bytes += col.Payload(from, h.Len); col.Type.Layout() == types.LayoutBytes {
			h.bytes += int64(len(rows)) * leafBytes // A string's header is two words.
		}
	}
	h.bytes += int64(len(rows)*h.leaves) * leafBytes
}

func (h *heap) reset() {
	h.Reset(0)
	h.bytes = 0
}
