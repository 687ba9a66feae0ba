package advise

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// mostTestedPairs is how many pairs are put to a join's whole condition, to count its rows. Past that, a share of them stands for all.
const mostTestedPairs = 5e7

// countMatches counts the pairs that meet a join's whole condition. The amount is unknown if that fails.
func (e *examination) countMatches(join *physical.Join, m *measurement) observed.Amount {
	if join.Residual == nil || m.pairs == 0 {
		return observed.Count(m.pairs)
	}
	inner := &logical.Join{Left: join.LogicalJoin().Left, Right: join.LogicalJoin().Right, Type: joinselect.Inner, Condition: join.Condition}
	share, basis := 1.0, observed.Counted
	if m.pairs > mostTestedPairs {
		share, basis = mostTestedPairs/m.pairs, observed.Scaled
		larger := &inner.Left
		if m.right.rows > m.left.rows {
			larger = &inner.Right
		}
		*larger = &logical.Sample{Input: *larger, Fraction: share, Seed: new(int64(1))}
	}
	rows, ok := e.count(inner, join)
	if !ok {
		return observed.Amount{}
	}
	return observed.Amount{N: float64(rows) / share, Basis: basis}
}

// count runs a plan that is made of a join's inputs, and returns the number of its rows.
func (e *examination) count(rows logical.Node, of *physical.Join) (n int64, ok bool) {
	err := e.q.Run(&logical.Aggregate{Input: rows, Calls: []logical.AggregateCall{countRows()}}, e.recursions[of], func(b *vector.Batch) error {
		for row := range b.Len {
			n += totalAt(b, 0, row)
		}
		return nil
	})
	e.keepUnlessQuerys(err)
	return n, err == nil
}

func countRows() logical.AggregateCall {
	return logical.AggregateCall{Function: builtin.Registry().Function(logical.Count), Column: logical.NewColumn("rows", types.Int64)}
}
