package derive

import "github.com/tenon-sql/tenon/internal/logical"

// copyLimit is more nodes than the subqueries of real queries have.
const copyLimit = 300

// TooLargeToCopy reports whether a rewrite should do without a copy of n. Copies of plans that hold copies
// would otherwise double a query with each subquery that it has.
func TooLargeToCopy(n logical.Node) bool { return HasMoreNodes(n, copyLimit) }

// HasMoreNodes reports whether n has more than limit nodes, with those of a subquery counted at each of its uses.
func HasMoreNodes(n logical.Node, limit int) bool {
	var countNode func(logical.Node) logical.Node
	countPart := func(part logical.Expr) {
		if subquery, ok := part.(*logical.Subquery); ok {
			countNode(subquery.Plan)
		}
	}
	countExpr := func(e logical.Expr) logical.Expr { logical.VisitExpr(e, countPart); return e }
	countNode = func(n logical.Node) logical.Node {
		if limit--; limit >= 0 {
			logical.MapInputs(logical.MapExprs(n, countExpr), countNode)
		}
		return n
	}
	countNode(n)
	return limit < 0
}
