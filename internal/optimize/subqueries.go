package optimize

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/decorrelate"
)

// simplifySubqueryConditions brings out an equality with the outer query that every branch of an OR repeats.
func simplifySubqueryConditions(o *optimizer, root logical.Node) logical.Node {
	return everywhere(root, func(n logical.Node) logical.Node {
		if f, ok := n.(*logical.Filter); ok && logical.HasOuter(f.Condition) {
			return logical.MapExprs(f, func(e logical.Expr) logical.Expr { return logical.RewriteExpr(e, o.simplifyLogic) })
		}
		return n
	})
}

func pullUpCorrelations(o *optimizer, root logical.Node) logical.Node {
	return o.attempt(root, func(n logical.Node) (logical.Node, error) { return decorrelate.PullUp(n, o.settings) })
}

// rewriteUncorrelatedExists looks for one row once, in place of a join.
func rewriteUncorrelatedExists(o *optimizer, root logical.Node) logical.Node {
	if !o.features.UncorrelatedExistsAsScalar {
		return root
	}
	return up(root, func(n logical.Node) logical.Node {
		return mapSubqueries(n, func(subquery *logical.Subquery) logical.Expr {
			if subquery.Kind != logical.ExistsSubquery || len(logical.Operands(subquery)) > 0 {
				return subquery
			}
			one := logical.Item{Column: logical.NewColumn("col", types.Int32), Expr: logical.Int(types.Int32, 1)}
			plan := &logical.Limit{Count: 1, Input: &logical.Project{Input: subquery.Plan, Items: []logical.Item{one}}}
			return logical.Test(logical.IsNotNull, &logical.Subquery{Kind: logical.ScalarSubquery, Plan: plan, Pos: subquery.Pos})
		})
	})
}

// optimizeSubqueries optimises each subquery, shared plan and input of a recursion on its own.
func optimizeSubqueries(o *optimizer, root logical.Node) logical.Node {
	optimize := memoized(func(plan logical.Node) logical.Node { return o.level(unsorted(plan)) })
	return up(root, func(n logical.Node) logical.Node {
		switch n := n.(type) {
		case *logical.Shared:
			return logical.MapInputs(n, o.level)
		case *logical.Recursion:
			return o.recursion(n)
		}
		return mapSubqueryPlans(mapSubqueries(n, withoutUnusedOutput), optimize)
	})
}

// withoutUnusedOutput keeps, of the select list of an EXISTS, only what its conditions test.
func withoutUnusedOutput(subquery *logical.Subquery) logical.Expr {
	if subquery.Kind != logical.ExistsSubquery {
		return subquery
	}
	tested := logical.NewColumnSet(logical.ColumnsIn(subquery.Conditions...))
	return logical.Edited(subquery, func(s *logical.Subquery) {
		s.Plan = yielding(s.Plan, keeping(s.Plan.Output(), func(column *logical.Column) bool { return tested[column] }))
	})
}

func rewriteScalarSubqueries(o *optimizer, root logical.Node) logical.Node {
	return o.attempt(root, decorrelate.RewriteScalar)
}

func rewritePredicateSubqueries(o *optimizer, root logical.Node) logical.Node {
	return o.attempt(root, func(n logical.Node) (logical.Node, error) { return decorrelate.RewritePredicates(n, o.settings) })
}

// foldSubquery simplifies a scalar subquery that has no rows, and NULL IN (query), which depends only on whether it has any.
func (o *optimizer) foldSubquery(e logical.Expr) logical.Expr {
	subquery, ok := e.(*logical.Subquery)
	switch {
	case ok && !logical.BecomesJoin(subquery) && isEmpty(subquery.Plan) && o.features.FoldEmptySubqueries:
		return logical.Null(subquery.DataType())
	case !ok || len(subquery.Values) != 1 || !isNull(subquery.Values[0]):
		return e
	case o.settings.NullInEmptyIsNull():
		return logical.Null(types.Bool)
	case len(subquery.Conditions) > 0:
		return e
	}
	exists := logical.Edited(subquery, func(s *logical.Subquery) { s.Kind, s.Values = logical.ExistsSubquery, nil })
	return logical.Test(logical.Case, exists, logical.Null(types.Bool), logical.Bool(false))
}

// isOpaque reports whether rewrites must leave a join alone. Spark's join with the outer values of a subquery
// is no join to them until the subquery has found its place.
func (o *optimizer) isOpaque(j *logical.Join) bool {
	return o.settings.Rules != conf.Auto && decorrelate.AwaitsDomain(j)
}
