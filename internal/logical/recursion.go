package logical

import "github.com/tenon-sql/tenon/internal/base/diag"

// Recursion yields rows a level at a time: those of Anchor, and then those that Step makes of the level before,
// until a level is empty. Its columns are its own, and both inputs have their types, by position.
// To the optimiser each input is a query level of its own.
type Recursion struct {
	Name         string
	Anchor, Step Node
	Columns      []*Column
	// The query fails once it has more than MaxLevels levels, or MaxRows rows.
	MaxLevels, MaxRows int64
	// Unordered says that the order of the rows may vary. It goes by the query as written, which no rule set changes.
	Unordered bool
	Pos       diag.Pos
}

// LastLevel is the rows of the level before, in the Step of the nearest Recursion above. No subquery holds one.
type LastLevel struct {
	Name    string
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
	resize = func(n Node) Node {
		switch n := n.(type) {
		case *LastLevel:
			return Edited(n, func(n *LastLevel) { n.Bytes, n.Rows = bytes, rows })
		case *Recursion:
			return n
		}
		return MapInputs(n, resize)
	}
	return resize(n.Step)
}
