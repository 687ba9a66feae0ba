package estimate

import (
	"math"
	"math/big"
	"slices"

	"github.com/tenon-sql/tenon/internal/logical"
)

// Star finds a star schema among the inputs of inner joins. It returns the position of the fact table, which has clearly
// the most rows, and then those of two or more dimensions, which are joined to it on a column that seems unique. Or it returns nil.
func (e *Estimator) Star(inputs []logical.Node, conditions []logical.Expr) []int {
	const fewestTables = 3
	rows, byRows := make([]*big.Int, len(inputs)), make([]int, len(inputs))
	for i, input := range inputs {
		table := TableUnder(input)
		if table == nil || e.Of(table).Rows == nil {
			return nil
		}
		if rows[i], byRows[i] = e.Of(table).Rows, i; e.isCounted(e.Of(input)) {
			rows[i] = e.Of(input).Rows
		}
	}
	slices.SortStableFunc(byRows, func(a, b int) int { return rows[b].Cmp(rows[a]) })
	if len(inputs) < fewestTables || float64(rows[byRows[1]].Int64()) > e.settings.FactRatio*float64(rows[byRows[0]].Int64()) {
		return nil
	}
	star := []int{byRows[0]}
	for _, i := range byRows[1:] {
		joined, described, unique := e.dimension(inputs[byRows[0]], inputs[i], conditions)
		if joined && !described {
			return nil
		}
		if unique {
			star = append(star, i)
		}
	}
	if len(star) < fewestTables {
		return nil
	}
	return star
}

// dimension reports whether a comparison joins an input to the fact table, whether one does so on columns
// that both have statistics, and whether an equality does so on a column that is unique in the input.
func (e *Estimator) dimension(fact, input logical.Node, conditions []logical.Expr) (joined, described, unique bool) {
	facts, table := e.Of(TableUnder(fact)), e.Of(TableUnder(input))
	for _, condition := range conditions {
		call, ok := condition.(*logical.Call)
		if !ok || logical.Mirrored(call.Op) == logical.NoOp ||
			!logical.Evaluable(call, fact, input) || logical.Evaluable(call, fact) || logical.Evaluable(call, input) {
			continue
		}
		joined = true
		foreign, _ := call.Args[0].(*logical.Column)
		key, _ := call.Args[1].(*logical.Column)
		if foreign == nil || key == nil {
			continue
		}
		if logical.Yields(input, foreign) {
			foreign, key = key, foreign
		}
		if known := table.columns[key]; known.hasCounts() {
			described = described || facts.columns[foreign].hasCounts()
			// A count of distinct values is approximate, so twice its error is allowed.
			unique = unique || (call.Op == logical.Equal || call.Op == logical.NullSafe) && known.nulls.Sign() == 0 &&
				table.Rows.Sign() > 0 && math.Abs(Ratio(known.distinct, table.Rows)-1) <= 2*e.settings.DistinctError
		}
	}
	return joined, described, unique
}

// TableUnder returns the table of which n only filters rows and computes columns, or nil.
func TableUnder(n logical.Node) logical.Node {
	switch n := n.(type) {
	case *logical.Project:
		return TableUnder(n.Input)
	case *logical.Filter:
		return TableUnder(n.Input)
	case *logical.Scan, *logical.Values, *logical.Range:
		return n
	}
	return nil
}
