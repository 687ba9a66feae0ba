package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// mapSubqueries applies f to the subqueries in n's own expressions.
func mapSubqueries(n logical.Node, f func(*logical.Subquery) logical.Expr) logical.Node {
	return logical.MapExprs(n, func(e logical.Expr) logical.Expr {
		if !logical.HasSubquery(e) {
			return e
		}
		return logical.RewriteExpr(e, func(part logical.Expr) logical.Expr {
			if subquery, ok := part.(*logical.Subquery); ok {
				return f(subquery)
			}
			return part
		})
	})
}

func mapSubqueryPlans(n logical.Node, f func(logical.Node) logical.Node) logical.Node {
	return mapSubqueries(n, func(subquery *logical.Subquery) logical.Expr {
		if plan := f(subquery.Plan); plan != subquery.Plan {
			return logical.Edited(subquery, func(s *logical.Subquery) { s.Plan = plan })
		}
		return subquery
	})
}

// hasCorrelation reports whether e holds a subquery that uses columns of the query around it.
func hasCorrelation(e logical.Expr) bool {
	return logical.ContainsSubquery(e, func(s *logical.Subquery) bool { return len(s.Conditions)+len(s.Domain) > 0 })
}

func hasLargeSubquery(e logical.Expr) bool {
	return logical.ContainsSubquery(e, func(s *logical.Subquery) bool { return derive.TooLargeToCopy(s.Plan) })
}
