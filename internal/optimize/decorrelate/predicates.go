package decorrelate

import (
	"cmp"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/features"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// RewritePredicates turns the EXISTS and IN subqueries of one query level into joins: semi and anti joins
// where they are terms of a filter, and existence joins elsewhere. As in Spark, the latter are never NULL.
func RewritePredicates(root logical.Node, settings *conf.Settings) (logical.Node, error) {
	version := settings.Features()
	a := &attacher{claims: isPredicateSubquery, attach: attachExistence}
	// In a condition that stays on a join, Spark rewrites the IN apart from its NOT, so NULLs there match nothing.
	inJoins := &attacher{claims: func(e logical.Expr) bool { return isSubquery(e) && isPredicateSubquery(e) }}
	var condition logical.Expr
	inJoins.attach = func(input logical.Node, e logical.Expr) (logical.Node, logical.Expr) {
		s := e.(*logical.Subquery)
		inPlace := testedInPlace(s, settings)
		if inPlace && showsNull(s, condition) {
			return attachInPlace(input, s, settings)
		}
		plan, exists := attachExistence(input, e)
		if inPlace || !version.JoinSubqueriesInConditions {
			markAsStandIn(plan.(*logical.Join), version)
		}
		return plan, exists
	}
	root = logical.RewriteUp(root, func(n logical.Node) logical.Node {
		if where, ok := n.(*logical.Filter); ok && a.occursIn(where.Condition) {
			return filterByJoins(a, where)
		}
		if join, ok := n.(*logical.Join); ok {
			condition = join.Condition
			return inJoins.node(n)
		}
		return a.node(n)
	})
	return root, cmp.Or(a.err, inJoins.err)
}

// markAsStandIn takes the join for an IN that the version tests in place. Tenon keeps the join, since that can spill.
func markAsStandIn(j *logical.Join, version *features.Set) {
	j.StandsIn = true
	if len(j.Origin.Notes) == 0 {
		j.Origin.Notes = []string{version.Version + " has no such join: it collects the subquery's values, and tests them in the condition of the join above"}
	}
}

func filterByJoins(a *attacher, where *logical.Filter) logical.Node {
	var plain, joined []logical.Expr
	for _, term := range logical.Conjuncts(where.Condition) {
		if a.occursIn(term) {
			joined = append(joined, term)
		} else {
			plain = append(plain, term)
		}
	}
	plan := filter(where.Input, plain)
	for _, term := range joined {
		s, negated := predicateSubquery(term)
		switch {
		case s == nil || a.occursIn(logical.AllOf(logical.Operands(s)...)):
			plan = a.node(&logical.Filter{Input: plan, Condition: term})
		case negated:
			plan = joinPredicate(plan, s, negated, joinselect.LeftAnti)
		default:
			plan = joinPredicate(plan, s, negated, joinselect.LeftSemi)
		}
	}
	return plan
}

// predicateSubquery matches an EXISTS or IN, with or without a NOT.
func predicateSubquery(e logical.Expr) (s *logical.Subquery, negated bool) {
	not, negated := logical.AsCall(e, logical.Not)
	if negated {
		e = not.Args[0]
	}
	if s, ok := e.(*logical.Subquery); ok && s.Kind != logical.ScalarSubquery {
		return s, negated
	}
	return nil, false
}

func isPredicateSubquery(e logical.Expr) bool {
	s, _ := predicateSubquery(e)
	return s != nil
}

func attachExistence(input logical.Node, e logical.Expr) (logical.Node, logical.Expr) {
	s, negated := predicateSubquery(e)
	join := joinPredicate(input, s, negated, joinselect.ExistenceJoin)
	join.Exists = logical.NewColumn("exists", types.Bool)
	if negated {
		return join, logical.Test(logical.Not, join.Exists)
	}
	return join, join.Exists
}

// joinPredicate returns a join in which a left row has a match if it makes the subquery true,
// or for NOT IN if it does not make it false.
func joinPredicate(input logical.Node, s *logical.Subquery, negated bool, joinType joinselect.JoinType) *logical.Join {
	construct := "EXISTS"
	if s.Kind == logical.InSubquery {
		construct = "IN"
	}
	if negated {
		construct = "NOT " + construct
	}
	join := joinTo(input, s, joinType, construct)
	columns := join.Right.Output()
	var matches logical.Expr
	for i, value := range s.Values {
		equal := logical.Test(logical.Equal, value, columns[i])
		if negated {
			equal = logical.Test(logical.Or, equal, logical.Test(logical.IsNull, equal))
		}
		matches = logical.AllOf(matches, equal)
	}
	join.Condition = logical.AllOf(matches, join.Condition)
	return join
}
