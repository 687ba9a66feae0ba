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
