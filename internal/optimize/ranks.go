package optimize

import (
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/logical/derive"
)

// maxRankLimit is Spark's spark.sql.optimizer.windowGroupLimitThreshold.
const maxRankLimit = 1000

// limitRankedRows numbers only the first rows where a filter on row_number() keeps no others.
func limitRankedRows(o *optimizer, root logical.Node) logical.Node {
	return up(root, func(n logical.Node) logical.Node {
		f, ok := n.(*logical.Filter)
		if !ok || !o.features.LimitRankedRows {
			return n
		}
		w, ok := f.Input.(*logical.Window)
		if !ok || o.hasPartitions(w) || len(w.OrderBy) == 0 || !all(w.Calls, logical.WindowCall.IsRank) || !o.deterministicNode(w) {
			return n
		}
		count := int64(derive.Unbounded)
		for _, call := range w.Calls {
			if call.Op == logical.RowNumber {
				count = min(count, greatestKept(call.Column, f.Condition))
			}
		}
		if count < 1 || count > maxRankLimit || derive.MaxRows(w.Input) <= count {
			return n
		}
		return logical.WithInput(f, logical.WithInput(w, &logical.Limit{Input: &logical.Sort{Input: w.Input, Keys: w.OrderBy}, Count: count}))
	})
}

func (o *optimizer) hasPartitions(w *logical.Window) bool {
	return len(w.PartitionBy) > 0 && (!o.features.DropConstantPartitions || !all(w.PartitionBy, isConstant))
}

// greatestKept returns an upper bound that the condition sets on an integer column.
func greatestKept(column *logical.Column, condition logical.Expr) int64 {
	greatest := int64(derive.Unbounded)
	for _, conjunct := range logical.Conjuncts(condition) {
		call, ok := conjunct.(*logical.Call)
		if !ok || !isComparison(call.Op) || call.Args[0] != logical.Expr(column) || !isConstant(call.Args[1]) {
			continue
		}
		switch bound := call.Args[1].(*logical.Literal).Value.Int; call.Op {
		case logical.Equal, logical.LessEqual:
			greatest = min(greatest, bound)
		case logical.Less:
			greatest = min(greatest, bound-1)
		}
	}
	return greatest
}
