package optimize

import (
	"context"
	"math"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Step optimises the step of an optimised recursion again, for a last level of the given size.
// It is past preparation, so what is still shared stays so, and its cross joins have been allowed.
func Step(ctx context.Context, n *logical.Recursion, bytes, rows int64, settings *conf.Settings) (*Result, error) {
	settings = logical.Edited(settings, func(s *conf.Settings) { s.CrossJoins = true })
	return newOptimizer(ctx, settings).query(&logical.Query{Root: n.StepOver(bytes, rows)}, nil)
}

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
	rows := min(o.estimates.Rows(anchor), float64(n.MaxRows), conf.DefaultRecursionRows)
	step := o.level(n.StepOver(bytes, int64(rows)))
	return logical.Edited(n, func(n *logical.Recursion) { n.Anchor, n.Step = anchor, step })
}
