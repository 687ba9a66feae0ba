package bind

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

func (b *binder) misplacedSelf(at placed) error {
	return b.raise(at, diag.MisplacedRecursiveReference.With(), "a recursive query cannot name itself under an aggregate, a window function or a sort, or on the optional side of a join")
}

// checkGroupedRows refuses a GROUP BY over the last level of a recursion around it. The plan would not tell it from a DISTINCT.
func (b *binder) checkGroupedRows(input logical.Node, in enclosing, at placed) error {
	for c := in.with; c != nil; c = c.in.with {
		if c.self != nil && c.self.uses > 0 && slices.Contains(logical.OpenLevels(input), c.id) {
			return b.misplacedSelf(at)
		}
	}
	return nil
}

// misplacesLevel reports whether n reads a recursion's last level where Spark allows no reference to it.
func misplacesLevel(n logical.Node, of int64) (misplaced bool) {
	logical.Visit(n, func(n logical.Node) {
		for _, input := range inputsNeededWhole(n) {
			misplaced = misplaced || slices.Contains(logical.OpenLevels(input), of)
		}
	})
	return misplaced
}

// inputsNeededWhole lists those for which n would give other rows a level at a time than over all the levels.
func inputsNeededWhole(n logical.Node) []logical.Node {
	inputs := logical.Inputs(n)
	switch n := n.(type) {
	case *logical.Sort, *logical.Window:
		return inputs
	case *logical.Aggregate:
		if n.Calls != nil {
			return inputs
		}
	case *logical.Join:
		switch n.Type {
		case joinselect.Inner, joinselect.Cross:
		case joinselect.RightOuter:
			return inputs[:1]
		case joinselect.FullOuter:
			return inputs
		default:
			return inputs[1:]
		}
	}
	return nil
}
