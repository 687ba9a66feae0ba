package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Step optimises the step of an optimised recursion again, for a last level of the given size and depth, which is 0 for the anchor.
// It is past preparation, so what is still shared stays so, and its cross joins have been allowed.
func Step(ctx context.Context, n *logical.Recursion, bytes, rows, depth int64, settings *conf.Settings) (*Result, error) {
	settings = logical.Edited(settings, func(s *conf.Settings) { s.CrossJoins = true })
	return newOptimizer(ctx, settings).query(&logical.Query{Root: shiftSeeds(n.StepOver(bytes, rows), depth)}, nil)
}

// shiftSeeds adds to the seed of each random function, as Spark does so that each level draws other values.
func shiftSeeds(root logical.Node, by int64) logical.Node {
	shift := func(e logical.Expr) logical.Expr {
		switch e := e.(type) {
		case *logical.Subquery:
			if plan := shiftSeeds(e.Plan, by); plan != e.Plan {
				return logical.Edited(e, func(s *logical.Subquery) { s.Plan = plan })
			}
		case *logical.Call:
			if written := e.Seed(); written != nil {
				seed := written.Value.Int + by
				if written.Type.Kind != types.KindInt64 {
					seed = int64(int32(seed))
				}
				return logical.Edited(e, func(c *logical.Call) {
					c.Args = append(slices.Clone(c.Args[:len(c.Args)-1]), logical.Int(types.Int64, seed))
				})
			}
		}
		return e
	}
	return logical.RewriteUp(root, func(n logical.Node) logical.Node {
		return logical.MapExprs(n, func(e logical.Expr) logical.Expr { return logical.RewriteExpr(e, shift) })
	})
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
