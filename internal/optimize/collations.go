package optimize

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// markHashedKeys marks the equalities of collated columns that Spark's analyzer turns into ones of keys, which alone
// it can hash: those that are written in a join's condition, between two bare columns.
// A lateral join is another kind of node to it. Tenon can hash any key.
func markHashedKeys(o *optimizer, root logical.Node) logical.Node {
	if o.settings.Rules == conf.Auto {
		return root
	}
	return everywhere(root, func(n logical.Node) logical.Node {
		if j, ok := n.(*logical.Join); ok && !j.Lateral && j.Origin.Construct != "LATERAL" {
			return logical.MapExprs(j, func(condition logical.Expr) logical.Expr { return logical.RewriteExpr(condition, withHashedKeys) })
		}
		return n
	})
}

func withHashedKeys(e logical.Expr) logical.Expr {
	isCollatedColumn := func(operand logical.Expr) bool {
		column, ok := operand.(*logical.Column)
		return ok && column.Type.HasCollation()
	}
	if call, ok := e.(*logical.Call); ok && (call.Op == logical.Equal || call.Op == logical.NullSafe) && all(call.Args, isCollatedColumn) {
		return logical.MapOperands(call, expr.HashedKey)
	}
	return e
}
