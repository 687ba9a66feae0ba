package physical_test

import (
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
)

func TestCollatedValuesAreNeverComparedAsBytes(t *testing.T) {
	nodes := func(e logical.Expr) []physical.Node {
		order := []logical.SortKey{{Expr: e}}
		return []physical.Node{
			&physical.Aggregate{Keys: []logical.Item{{Expr: e}}}, &physical.Sort{Keys: order}, &physical.TopN{Keys: order},
			&physical.Window{PartitionBy: []logical.Expr{e}}, &physical.Window{OrderBy: order},
		}
	}
	column := logical.NewColumn("c", types.Array(types.Collated(types.UTF8Lowercase)))
	for _, n := range append(nodes(column), &physical.Scan{KeyFilters: []physical.KeyFilter{{Column: column}}}) {
		if physical.CheckKeys(n) == nil {
			t.Errorf("a %T takes a collated key", n)
		}
	}
	for _, n := range nodes(expr.CollationKey(column)) {
		if err := physical.CheckKeys(n); err != nil {
			t.Error(err)
		}
	}
}
