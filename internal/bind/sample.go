package bind

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

func (b *binder) sample(sample *syntax.Sample, in enclosing) (*relation, error) {
	input, err := b.relation(sample.Input, in)
	if err != nil {
		return nil, err
	}
	if sample.OutOf == nil {
		count, err := b.rowCount("TABLESAMPLE", sample.Amount)
		return input.over(&logical.Limit{Input: input.node, Count: count}), err
	}
	quotient, err := b.constant(&syntax.Binary{Place: sample.Place, Op: "/", Left: sample.Amount, Right: sample.OutOf}, "the size of a sample")
	if err != nil {
		return nil, err
	}
	share, err := b.fold(expr.Coerce(quotient, types.Float64, b.pos(sample)))
	if err != nil || share.Value.Null || !(share.Value.Float >= 0 && share.Value.Float <= 1) {
		return nil, b.errorf(sample.Amount, "a sample is from 0 to 100 percent of the rows")
	}
	node := &logical.Sample{Input: input.node, Fraction: share.Value.Float}
	if sample.Seed != nil {
		seed, err := b.constant(sample.Seed, "REPEATABLE")
		if err != nil {
			return nil, err
		}
		if !seed.Type.IsIntegral() || seed.Value.Null {
			return nil, b.errorf(sample.Seed, "the seed of a sample is an integer")
		}
		node.Seed = &seed.Value.Int
	}
	return input.over(node), nil
}
