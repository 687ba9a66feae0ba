package sparkplan

import (
	"fmt"
	"slices"
	"testing"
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
	want := []Join{
		{"BroadcastNestedLoopJoin", "FullOuter", "left"}, {"SortMergeJoin", "ExistenceJoin", ""},
		{"CartesianProduct", "", ""}, {"BroadcastHashJoin", "LeftAnti", "right"},
	}
	if got := printedJoins(plan); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPairUp(t *testing.T) {
	a, b, c := Join{Strategy: "a"}, Join{Strategy: "b"}, Join{Strategy: "c"}
	got := fmt.Sprint(pairUp([]Join{a, b, a}, []Join{c, a, b, c}))
	if want := "[{a a true} {b b true} {a c false} {- c false}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
