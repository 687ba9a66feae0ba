package logical

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

// Recursion yields rows a level at a time: those of Anchor, and then those that Step makes of the level before,
// until a level is empty. Its columns are its own, and both inputs have their types, by position.
// To the optimiser each input is a query level of its own.
type Recursion struct {
	Name string
	// ID is what its LastLevels know it by.
	ID           int64
	Anchor, Step Node
	Columns      []*Column
	// The query fails once it has more than MaxLevels levels, or MaxRows rows.
	MaxLevels, MaxRows int64
	// Unordered says that the order of the rows may vary. It goes by the query as written, which no rule set changes.
	Unordered bool
	Pos       diag.Pos
}

// LastLevel is the rows of the level before, anywhere in the Step of the Recursion whose ID is Of.
type LastLevel struct {
	Name    string
	Of      int64
	Columns []*Column
	// Bytes and Rows are the size that the step is planned for: first the anchor's estimate, and then each level's true size.
	Bytes, Rows int64
}

// Output implements Node.
func (n *Recursion) Output() []*Column { return n.Columns }

// Output implements Node.
func (n *LastLevel) Output() []*Column { return n.Columns }

// StepOver returns the step for a last level of the given size.
func (n *Recursion) StepOver(bytes, rows int64) Node {
	var resize func(Node) Node
	inSubquery := func(e Expr) Expr {
		if subquery, ok := e.(*Subquery); ok {
			if plan := resize(subquery.Plan); plan != subquery.Plan {
				return Edited(subquery, func(s *Subquery) { s.Plan = plan })
			}
		}
		return e
	}
	resize = func(node Node) Node {
		if last, ok := node.(*LastLevel); ok && last.Of == n.ID {
			return Edited(last, func(last *LastLevel) { last.Bytes, last.Rows = bytes, rows })
		}
		return MapExprs(MapInputs(node, resize), func(e Expr) Expr { return RewriteExpr(e, inSubquery) })
	}
	return resize(n.Step)
}

// OpenLevels lists the IDs of the recursions around a plan whose last levels it reads.
func OpenLevels(plan Node) []int64 {
	var inside, open []int64
	Visit(plan, func(n Node) {
		switch n := n.(type) {
		case *Recursion:
			inside = append(inside, n.ID)
		case *LastLevel:
			if !slices.Contains(inside, n.Of) && !slices.Contains(open, n.Of) {
				open = append(open, n.Of)
			}
		}
	})
	return open
}
