package maths

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

// BitmapFunctions lists those that go with bitmap_construct_agg. Positive numbers fill the buckets from 1 up, and the rest those from 0 down.
func BitmapFunctions() []expr.Scalar {
	return []expr.Scalar{
		{Usage: "bitmap_bucket_number(n)", Summary: "Which bitmap holds n.", Resolve: expr.Returns(types.Int64, param.Bigint), Traits: logical.Safe,
			Kernel: expr.MapInts(func(n int64) int64 {
				if n > 0 {
					return (n-1)/aggregates.BitmapBits + 1
				}
				return n / aggregates.BitmapBits
			})},
		{Usage: "bitmap_bit_position(n)", Summary: "The position of n in its bitmap.", Resolve: expr.Returns(types.Int64, param.Bigint), Traits: logical.Safe,
			Kernel: expr.MapInts(func(n int64) int64 {
				if n > 0 {
					return (n - 1) % aggregates.BitmapBits
				}
				return -(n % aggregates.BitmapBits)
			})},
		{Usage: "bitmap_count(bitmap)", Summary: "The number of bits that are set.", Traits: logical.Safe,
			Resolve: expr.Returns(types.Int64, &param.Param{Kinds: []types.Kind{types.KindBinary}}),
			Kernel: expr.Ints(func(r *expr.Row) (count int64, _ error) {
				for _, b := range r.Bytes(0) {
					count += int64(bits.OnesCount8(b))
				}
				return count, nil
			})},
	}
}
