package collections

import (
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/param"
	"github.com/tenon-sql/tenon/internal/logical"
)

func shuffleFunction() expr.Scalar {
	return expr.MaySeed(1, expr.Scalar{Usage: "shuffle(array[, seed])", Summary: "The array in a random order.",
		Resolve: func(r *expr.Request) logical.Expr {
			r.LiteralSeed(1)
			return expr.KeepsType(param.ArrayOrNull, param.Any.Maybe())(r)
		},
		Kernel: shuffleKernel, Traits: logical.Safe | logical.Random, Nulls: logical.PartsOfFirst})
}

func shuffleKernel(s *expr.Site) expr.Kernel {
	random := s.NewTwister()
	var order []int
	return expr.Lists(func(r *expr.Row, l *expr.ListBuilder) error {
		from, to := r.Bounds(0)
		order = order[:0]
		for i := range to - from {
			order = append(order, from+i)
			j := random.Below(i + 1)
			order[i], order[j] = order[j], order[i]
		}
		for _, element := range order {
			l.Add(0, r.Elements(0), element)
		}
		return nil
	})(s)
}
