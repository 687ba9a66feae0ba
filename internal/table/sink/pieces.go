package sink

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// largePieceBytes is the size of a piece that has a cost for each column, as an Arrow record or a spilled block does.
const largePieceBytes = 4 << 20

// eachPiece passes b to visit in views of about limit bytes, however long its values are and however many.
// Leaves is how many columns it has, with those in structs and lists.
func eachPiece(b *vector.Batch, leaves int, limit int64, visit func(*vector.Batch) error) error {
	const leafBytes = 8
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
