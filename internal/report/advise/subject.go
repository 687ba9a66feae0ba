package advise

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/physical/exchange"
	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/report/observed"
	"github.com/tenon-sql/tenon/joinselect"
)

// subject is one join of the plan, with all that its record is made from.
type subject struct {
	*physical.Join
	*examination
	// moves is what Spark does to the inputs in its first plan.
	moves *exchange.Operator
	// measured is nil if the rows are out of reach.
	measured *measurement
}

var bothSides = observed.BothSides

func onSide[T any](side joinselect.Side, left, right T) T { return observed.OnSide(side, left, right) }

func strategyOf(join *physical.Join) explain.Selection {
	return explain.NewSelection(join.Type, join.Decision)
}

func (s *subject) input(side joinselect.Side) logical.Node {
	return onSide(side, s.LogicalJoin().Left, s.LogicalJoin().Right)
}

func (s *subject) actual(side joinselect.Side) *sideMeasurement {
	return onSide(side, &s.measured.left, &s.measured.right)
}

func (s *subject) move(side joinselect.Side) *exchange.Input {
	return onSide(side, s.moves.Inputs[0], s.moves.Inputs[1])
}
