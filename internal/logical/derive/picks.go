package derive

import (
	"cmp"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// ListedValues matches a column that is equal to a constant, or to one of a list, and counts the constants.
func ListedValues(term logical.Expr) (column *logical.Column, count int) {
	call, ok := term.(*logical.Call)
	if !ok || call.Op != logical.Equal && call.Op != logical.NullSafe && call.Op != logical.In {
		return nil, 0
	}
	varying := slices.DeleteFunc(slices.Clone(call.Args), func(e logical.Expr) bool { return !logical.UsesColumns(e) })
	if len(varying) != 1 {
		return nil, 0
	}
	column, _ = cmp.Or(BeforeWidening(varying[0]), varying[0]).(*logical.Column)
	return column, len(call.Args) - 1
}

// RankedBy returns the window under a filter if a term of the filter keeps only the first rows of each of its groups, or else nil.
func RankedBy(term logical.Expr, input logical.Node) *logical.Window {
	call, ok := term.(*logical.Call)
	if !ok || call.Op != logical.Equal && call.Op != logical.Less && call.Op != logical.LessEqual {
		return nil
	}
	for n := input; len(logical.Inputs(n)) == 1; n = logical.Inputs(n)[0] {
		window, ok := n.(*logical.Window)
		if ok && slices.ContainsFunc(window.Calls, func(c logical.WindowCall) bool {
			return c.IsRank() && slices.Contains(logical.ColumnsIn(call), c.Column)
		}) {
			return window
		}
	}
	return nil
}
