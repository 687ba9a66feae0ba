package advise

import (
	"fmt"
	"slices"
	"strings"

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

// name calls a side after its tables.
func (s *subject) name(side joinselect.Side) string {
	const mostNamed = 3
	tables := slices.Compact(tablesUnder(s.input(side)))
	if columns := s.input(side).Output(); len(tables) == 0 && len(columns) > 0 && columns[0].Qualifier != "" {
		tables = []string{columns[0].Qualifier}
	}
	if len(tables) == 0 {
		return fmt.Sprintf("the %s side", side)
	}
	if len(tables) > mostNamed {
		tables = append(tables[:mostNamed], "...")
	}
	return fmt.Sprintf("the %s side (%s)", side, strings.Join(tables, ", "))
}

func tablesUnder(n logical.Node) []string {
	switch n := n.(type) {
	case *logical.Scan:
		return []string{n.Name}
	case *logical.Recursion:
		return []string{n.Name}
	case *logical.LastLevel:
		return []string{n.Name}
	}
	var tables []string
	for _, input := range logical.Inputs(n) {
		tables = append(tables, tablesUnder(input)...)
	}
	return tables
}
