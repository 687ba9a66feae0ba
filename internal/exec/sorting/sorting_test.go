package sorting

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/logical"
)

func checkSort(t *testing.T, r *rand.Rand, q *exec.Query, rows int) {
	table := exectest.RandomTable(r, rows, exectest.RandomType(r), exectest.RandomType(r), exectest.RandomType(r))
	table.AddIntegers(exectest.RowNumber)
	var sortKeys []logical.SortKey
	keys := r.Perm(3)[:1+r.IntN(3)]
	if q.Workers > 1 {
		keys = append(keys, 3) // only one worker keeps ties in order
	}
	for _, key := range keys {
		sortKeys = append(sortKeys, logical.SortKey{Expr: table.Columns[key], Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0})
	}
	want := slices.Clone(table.Rows)
	slices.SortStableFunc(want, func(a, b exectest.Row) int {
		for i, key := range sortKeys {
			if order := exectest.CompareBy(key.Expr.DataType(), key.Descending, key.NullsFirst, a[keys[i]], b[keys[i]]); order != 0 {
				return order
			}
		}
		return 0
	})
	count := exectest.OneOf[int64](r, math.MaxInt64, math.MaxInt64, 1, 40, 600)
	got, err := exectest.Collect(t, q, NewTop(sortKeys, count, table.AsInput(), &exec.Metrics{}))
	if err != nil {
		t.Fatal(err)
	}
	exectest.ExpectSame(t, table.Columns, got, want[:min(count, int64(rows))])
}

func TestAgreesWithStableSort(t *testing.T) {
	exectest.Seeds(t, 150, func(t *testing.T, r *rand.Rand) {
		rows := exectest.OneOf(r, 0, 1, 30, 300, 300, 2500)
		checkSort(t, r, exectest.RandomQuery(r, rows), rows)
	})
}

func TestSortsInParallel(t *testing.T) {
	exectest.Seeds(t, 3, func(t *testing.T, r *rand.Rand) {
		checkSort(t, r, exectest.NewQuery(3, 2048, memory.Unlimited), 2*parallelRows)
	})
}

func TestReportsSpillFaults(t *testing.T) {
	table := exectest.RandomTable(rand.New(rand.NewPCG(1, 0)), 40, types.String)
	exectest.ExpectFaults(t, New([]logical.SortKey{{Expr: table.Columns[0]}}, table.AsInput(), &exec.Metrics{}))
}
