package optimize

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// checkCrossJoins refuses a join that no condition connects, if the settings ask for that.
func checkCrossJoins(o *optimizer, root logical.Node) logical.Node {
	if o.settings.CrossJoins {
		return root
	}
	return up(root, func(n logical.Node) logical.Node {
		j, ok := n.(*logical.Join)
		if !ok || !j.YieldsRight() || j.Type == joinselect.Cross || j.Type == joinselect.LeftSingle {
			return n
		}
		connects := func(e logical.Expr) bool { return !logical.Evaluable(e, j.Left) && !logical.Evaluable(e, j.Right) }
		if !isLiteral(j.Condition, false) && !slices.ContainsFunc(logical.Conjuncts(j.Condition), connects) {
			o.err = diag.At(j.Origin.Pos, "no condition connects the sides of this join: write CROSS JOIN, or set spark.sql.crossJoin.enabled=true")
		}
		return n
	})
}
