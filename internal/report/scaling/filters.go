package scaling

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// rowsPerID is the most rows that a value has, on average, in a column that names things, as an order's number does in its lines.
const rowsPerID = 10

// filter keeps its input's factor, unless it picks rows by their names or by their rank in a group.
func (s *Scaler) filter(f *logical.Filter) float64 {
	factor := s.Of(f.Input)
	for _, term := range logical.Conjuncts(f.Condition) {
		if window := derive.RankedBy(term, f.Input); window != nil {
			factor = min(factor, s.groups(window.Input, window.PartitionBy))
		}
		column, count := derive.ListedValues(term)
		if column != nil && s.count(f) <= rowsPerID*float64(count) && s.spread(f.Input, []logical.Expr{column}).rowsPerValue() <= rowsPerID {
			return 1
		}
	}
	for _, column := range logical.ColumnsIn(f.Condition) {
		if most := valuesBetweenBounds(f.Condition, column); !math.IsInf(most, 0) && s.spread(f.Input, []logical.Expr{column}).rowsPerValue() == 1 {
			factor = min(factor, s.toReach(most, f))
		}
	}
	return factor
}

// valuesBetweenBounds counts the integers or dates that a condition leaves to a column, which is taken not to be negative.
func valuesBetweenBounds(condition logical.Expr, column *logical.Column) float64 {
	low, high := 0.0, math.Inf(1)
	for _, term := range logical.Conjuncts(condition) {
		call, ok := term.(*logical.Call)
		if !ok || len(call.Args) != 2 || call.Args[0] != column || !column.Type.IsIntegral() && column.Type.Kind != types.KindDate {
			continue
		}
		if bound, ok := call.Args[1].(*logical.Literal); ok {
			switch call.Op {
			case logical.Less, logical.LessEqual:
				high = min(high, float64(bound.Value.Int))
			case logical.Greater, logical.GreaterEqual:
				low = max(low, float64(bound.Value.Int))
			}
		}
	}
	return high - low + 1
}
