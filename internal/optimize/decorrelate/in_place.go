package decorrelate

import (
	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// testedInPlace reports whether Spark leaves a subquery in a join's condition, and tests the values that it collects.
// It does so for an uncorrelated IN that uses neither side, or for any if it is told to.
func testedInPlace(s *logical.Subquery, settings *conf.Settings) bool {
	return s.Kind == logical.InSubquery && len(s.Conditions) == 0 && (settings.KeepInInJoins || len(logical.ColumnsIn(s.Values...)) == 0)
}

// showsNull reports whether the NULL of such an IN can tell in a condition. Spark takes it that a constant IN a list is
// never NULL, so that is false to all but a test for NULL.
func showsNull(s *logical.Subquery, condition logical.Expr) bool {
	if value, ok := s.Values[0].(*logical.Literal); !ok || value.Value.Null {
		return true
	}
	return logical.ContainsExpr(condition, func(e logical.Expr) bool {
		call, ok := e.(*logical.Call)
		if !ok || call.Op != logical.IsNull && call.Op != logical.IsNotNull && call.Op != logical.Coalesce {
			return false
		}
		tested, _ := predicateSubquery(call.Args[0])
		return tested != nil && tested.Plan == s.Plan
	})
}

// attachInPlace gives such an IN its three values, by one join for a match and another for a possible one.
func attachInPlace(input logical.Node, s *logical.Subquery, settings *conf.Settings) (logical.Node, logical.Expr) {
	exists := func(possibly bool) logical.Expr {
		join := joinPredicate(input, s, possibly, joinselect.ExistenceJoin)
		join.Exists = logical.NewColumn("exists", types.Bool)
		markAsStandIn(join, settings.Features())
		input = join
		return join.Exists
	}
	matches, unknown := exists(false), exists(true)
	if len(s.Values) == 1 && settings.NullInEmptyIsNull() {
		unknown = logical.AnyOf(unknown, logical.Test(logical.IsNull, s.Values[0]))
	}
	return input, logical.AnyOf(matches, logical.AllOf(unknown, logical.Null(types.Bool)))
}
