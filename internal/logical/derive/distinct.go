package derive

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// DistinctLists returns the different lists of arguments that DISTINCT aggregates have,
// and whether Spark copies each row for each list to compute them.
func DistinctLists(calls []logical.AggregateCall) (lists [][]logical.Expr, copies bool) {
	var known logical.Lookalikes
	for _, call := range calls {
		sameList := func(i int) bool { return slices.EqualFunc(lists[i], call.Args, logical.SameExpr) }
		if call.Distinct && known.Place(len(lists), sameList, call.Args...) == len(lists) {
			lists = append(lists, call.Args)
		}
		copies = copies || call.Distinct && call.Filter != nil
	}
	return lists, copies || len(lists) > 1
}
