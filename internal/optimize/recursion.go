package optimize

import (
	"math"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
)

// recursion optimises the anchor, and then the step for its first run, on a level of the anchor's estimated size.
func (o *optimizer) recursion(n *logical.Recursion) logical.Node {
	anchor := o.level(n.Anchor)
	if o.stopped() {
		return n
	}
	bytes := int64(math.MaxInt64)
	if size := o.sizes.Of(anchor).Bytes; size.IsInt64() {
		bytes = size.Int64()
	}
	rows := min(auto.NewEstimator(o.ctx).Rows(anchor), float64(n.MaxRows), conf.DefaultRecursionRows)
	step := o.level(n.StepOver(bytes, int64(rows)))
	return logical.Edited(n, func(n *logical.Recursion) { n.Anchor, n.Step = anchor, step })
}
