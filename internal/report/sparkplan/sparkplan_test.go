package sparkplan

import (
	"fmt"
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/explain"
)

func TestPrintedJoins(t *testing.T) {
	const plan = `== Physical Plan ==
AdaptiveSparkPlan isFinalPlan=false
+- BroadcastNestedLoopJoin BuildLeft, FullOuter, (a#1 < b#2)
   :- *(3) SortMergeJoin [a#1], [b#2], ExistenceJoin(exists#9)
   :  :- FileScan parquet [a#1] PartitionFilters: [dynamicpruningexpression(p#3 IN dynamicpruning#4)]
   :  :     +- SubqueryAdaptiveBroadcast dynamicpruning#4, [0], true
   :  :        +- ShuffledHashJoin [c#5], [d#6], Inner, BuildLeft
   :  +- Filter (note#7 = SortMergeJoin)
   :     +- CartesianProduct
   +- BroadcastHashJoin [a#1, e#8], [b#2, f#9], LeftAnti, BuildRight, true
      +- FileScan parquet [a#1] DataFilters: [(a#1 > Subquery subquery#10)], Format: Parquet
            +- Subquery subquery#10
               +- CartesianProduct
`
	want := []explain.Selection{
		{Strategy: "BroadcastNestedLoopJoin", Type: "FullOuter", Build: "left"},
		{Strategy: "SortMergeJoin", Type: "ExistenceJoin"},
		{Strategy: "CartesianProduct"},
		{Strategy: "BroadcastHashJoin", Type: "LeftAnti", Build: "right"},
	}
	if got := printedJoins(plan); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPairUp(t *testing.T) {
	a, b, c := explain.Selection{Strategy: "a"}, explain.Selection{Strategy: "b"}, explain.Selection{Strategy: "c"}
	var got string
	for _, pair := range pairUp([]explain.Selection{a, b, a}, []explain.Selection{c, a, b, c}) {
		got += fmt.Sprintf("{%s %s %t}", spell(pair.Predicted), spell(pair.Actual), pair.Same)
	}
	if want := "{a a true}{b b true}{a c false}{- c false}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
