package decorrelate

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// extracts gives, for each made-up outer column, the expression over real ones that it stands for.
type extracts map[*logical.Column]logical.Expr

// extractFromMaps makes an outer column of each value that a plan takes from an outer map, such as m['k'].
// Maps cannot be compared, so a domain could not hold the map itself.
func extractFromMaps(plan logical.Node) (logical.Node, extracts) {
	taken := extracts{}
	var extract func(logical.Expr) logical.Expr
	extract = func(e logical.Expr) logical.Expr {
		takesMap := slices.ContainsFunc(logical.Operands(e), func(arg logical.Expr) bool { return !arg.DataType().Orderable() && !arg.DataType().HasVariant() })
		if !takesMap || !e.DataType().Orderable() || !logical.HasOuter(e) || logical.UsesColumns(e) ||
			logical.ContainsExpr(e, isSubquery) || !expr.Deterministic(e) {
			return logical.MapOperands(e, extract)
		}
		column := logical.NewColumn("extract", e.DataType())
		taken[column] = e
		return &logical.Outer{Column: column}
	}
	return logical.RewriteUp(plan, func(n logical.Node) logical.Node { return logical.MapExprs(n, extract) }), taken
}

// restore puts the extracted expressions back into e.
func (x extracts) restore(e logical.Expr) logical.Expr {
	return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
		if outer, ok := part.(*logical.Outer); ok && x[outer.Column] != nil {
			return x[outer.Column]
		}
		return part
	})
}
