package scan

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// placeStride leaves room between the places of two rows for those of the elements of an array.
const placeStride = 1 << 31

// placer adds to one worker's batches a column of wide decimals, which ascend by scan, by split and by row.
type placer struct {
	next   types.Int128
	places *vector.Vector
	out    vector.Batch
}

func (p *placer) start(scan, split int) { p.next = types.Int128{Hi: int64(scan)<<32 | int64(split)} }

func (p *placer) add(b *vector.Batch) *vector.Batch {
	if p.places == nil {
		p.places = vector.New(types.Decimal(types.MaxPrecision, 0))
	}
	p.places.Reset(b.Len)
	for row := range b.Len {
		p.places.SetDecimal(row, p.next)
		p.next.Lo += placeStride
	}
	p.out.Cols, p.out.Len = append(append(p.out.Cols[:0], b.Cols...), p.places), b.Len
	return &p.out
}
