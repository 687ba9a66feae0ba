package advise

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/joinselect"
)

// name calls a side after its tables, or if it has none after the relation that the user joined.
func (s *subject) name(side joinselect.Side) string {
	const mostNamed = 3
	tables := slices.Compact(tablesUnder(s.input(side)))
	if columns := s.input(side).Output(); len(tables) == 0 && len(columns) > 0 {
		if relation := s.relationOf(columns[0]); relation != "" {
			tables = []string{relation}
		}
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

// relationOf returns what the join's FROM clause calls the relation that has a column.
// A plan knows only the column's first qualifier, which may be out of sight there.
func (s *subject) relationOf(column *logical.Column) string {
	for _, operand := range s.operands()[s.LogicalJoin().Origin.Pos] {
		if slices.Contains(operand.rows.Output(), column) {
			return operand.name
		}
	}
	return column.Qualifier
}

// namedOperand is an operand of a join as it is written.
type namedOperand struct {
	name string
	rows logical.Node
}

// operandsIn gives, for the place of each join in a statement's own text, the operands of its whole FROM clause, as Spark may reorder them.
func operandsIn(q *Query) map[diag.Pos][]namedOperand {
	bound, found := map[diag.Pos]*logical.Join{}, map[diag.Pos][]namedOperand{}
	logical.Visit(q.Written.Root, func(n logical.Node) {
		if join, ok := n.(*logical.Join); ok {
			bound[join.Origin.Pos] = join
		}
	})
	for _, sel := range q.Parsed.Selects {
		var places []diag.Pos
		var operands []namedOperand
		var walk func(from syntax.Node, rows logical.Node)
		walk = func(from syntax.Node, rows logical.Node) {
			if piped, ok := from.(*syntax.Piped); ok {
				from = piped.Source()
			}
			if join, ok := from.(*syntax.Join); ok && bound[join.Pos()] != nil {
				places = append(places, join.Pos())
				walk(join.Left, bound[join.Pos()].Left)
				walk(join.Right, bound[join.Pos()].Right)
			} else if named := relationsIn(sel, from); len(named) == 1 && rows != nil {
				operands = append(operands, namedOperand{named[0].name, rows})
			}
		}
		walk(sel.From, nil)
		for _, place := range places {
			found[place] = operands
		}
	}
	return found
}
