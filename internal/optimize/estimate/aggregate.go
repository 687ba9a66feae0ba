package estimate

import (
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// aggregate sizes n together with the items that are computed from it. They are one node in Spark, with one rounding.
func (e *Estimator) aggregate(n *logical.Aggregate, items []logical.Item) Size {
	output, input, copies := (&logical.Project{Items: items}).Output(), e.Of(n.Input), copiesForDistinctCalls(n.Calls)
	why := e.uncounted()
	if e.isCounted(input) && copies == 1 {
		if rows := groups(n.Keys, input); rows != nil {
			columns := input.columns.through(n.Keys, rows).through(items, rows)
			if len(n.Keys) == 0 {
				return counted(rows, output, columns, "")
			}
			return counted(rows, output, columns, "grouping leaves a row for each combination of distinct keys, or at most its input: ").from(n.Input)
		}
		why = " for want of its keys' distinct counts"
	}
	if len(n.Keys) == 0 {
		return ofRows(1, RowWidth(output))
	}
	source := n.Input
	if e.isCounted(input) {
		source = withComputedKeys(n)
	}
	size := e.rescale(source, RowWidth(output))
	if copies > 1 {
		return times(size, copies, "copies of each row for DISTINCT aggregates")
	}
	if size.format == "" {
		return size.because("grouping changes nothing%s", why)
	}
	return size.because("%s, grouping itself changing nothing%s", size.How(), why)
}

// groups returns nil unless each key is a column whose values are counted.
func groups(keys []logical.Item, input Size) *big.Int {
	if len(keys) == 0 {
		return one
	}
	combinations := one
	for _, key := range keys {
		column, _ := key.Expr.(*logical.Column)
		known := input.columns[column]
		if !known.hasCounts() {
			return nil
		}
		combinations = product(combinations, sum(known.distinct, lesser(known.nulls, one)))
	}
	return lesser(combinations, input.Rows)
}

// withComputedKeys returns the input that an aggregate has in Spark, which computes its keys in a projection.
func withComputedKeys(n *logical.Aggregate) logical.Node {
	var computed []logical.Item
	read := logical.Exprs(&logical.Aggregate{Calls: n.Calls})
	for _, key := range n.Keys {
		if len(logical.Operands(key.Expr)) > 0 {
			computed = append(computed, key)
		} else {
			read = append(read, key.Expr)
		}
	}
	if len(computed) == 0 {
		return n.Input
	}
	return &logical.Project{Input: n.Input, Items: append(logical.PassThrough(logical.ColumnsIn(read...)), computed...)}
}

// copiesForDistinctCalls counts the times that Spark repeats each row to run several DISTINCT aggregates:
// once for each list of arguments, and once for all the other aggregates.
func copiesForDistinctCalls(calls []logical.AggregateCall) int {
	lists, copies := derive.DistinctLists(calls)
	if !copies {
		return 1
	} else if slices.ContainsFunc(calls, func(call logical.AggregateCall) bool { return !call.Distinct }) {
		return len(lists) + 1
	}
	return len(lists)
}
