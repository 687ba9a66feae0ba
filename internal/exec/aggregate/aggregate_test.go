package aggregate

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The columns of a test's table, after three that may be keys.
const (
	anything = 3 + iota
	number
	filtered
)

func newTable(r *rand.Rand, rows int) *exectest.Table {
	table := exectest.RandomTable(r, rows, exectest.RandomType(r), exectest.RandomType(r), exectest.RandomType(r), exectest.RandomType(r))
	table.AddIntegers(exectest.SmallIntegers(r, 50))
	table.AddIntegers(exectest.SmallIntegers(r, 2))
	return table
}

func randomCalls(r *rand.Rand, table *exectest.Table) (calls []logical.AggregateCall) {
	for range r.IntN(5) {
		name, column := exectest.OneOf(r, "count", "sum", "min", "max", "collect_set", "mode", "percentile_disc"), anything
		if name == "sum" || name == "percentile_disc" || r.IntN(3) == 0 {
			column = number
		}
		call := exectest.Call(name, table.Columns[column])
		call.Distinct = r.IntN(3) == 0
		if r.IntN(3) == 0 {
			call.Filter = logical.Test(logical.Equal, table.Columns[filtered], logical.Int(types.Int64, 1))
		}
		calls = append(calls, call)
	}
	return calls
}

// reference groups rows, which have the table's columns, by their first keys columns.
func reference(table *exectest.Table, rows []exectest.Row, keys int, calls []logical.AggregateCall) (want []exectest.Row) {
	compare := exectest.Comparer(table.Columns[:keys])
	rows = slices.SortedFunc(slices.Values(rows), compare)
	for len(rows) > 0 || keys == 0 && want == nil {
		size := slices.IndexFunc(rows, func(row exectest.Row) bool { return compare(row, rows[0]) != 0 })
		if size < 0 {
			size = len(rows)
		}
		var result exectest.Row
		if size > 0 {
			result = slices.Clone(rows[0][:keys])
		}
		for _, call := range calls {
			var values []types.Value
			for _, row := range rows[:size] {
				if call.Filter == nil || row[filtered].Int == 1 {
					values = append(values, row[slices.Index(table.Columns, call.Args[0].(*logical.Column))])
				}
			}
			result = append(result, exectest.Reduce(call, values))
		}
		want, rows = append(want, result), rows[size:]
	}
	return want
}

func check(t *testing.T, r *rand.Rand, q *exec.Query, rows int) {
	table, keys := newTable(r, rows), r.IntN(4)
	calls, output := randomCalls(r, table), slices.Clone(table.Columns[:keys])
	for _, call := range calls {
		output = append(output, call.Column)
	}
	operator := New(logical.PassThrough(table.Columns[:keys]), calls, table.AsInput(), &exec.Metrics{})
	exectest.ExpectRows(t, q, operator, output, reference(table, table.Rows, keys, calls))
}

func TestAgreesWithReference(t *testing.T) {
	exectest.Seeds(t, 200, func(t *testing.T, r *rand.Rand) {
		rows := exectest.OneOf(r, 0, 1, 30, 300, 300, 1500)
		check(t, r, exectest.RandomQuery(r, rows), rows)
	})
}

func TestMergesManyLargeTables(t *testing.T) {
	exectest.Seeds(t, 4, func(t *testing.T, r *rand.Rand) {
		check(t, r, exectest.NewQuery(mostMatchedTables+1, 2048, memory.Unlimited), 20_000)
	})
}

func TestReportsSpillFaults(t *testing.T) {
	table := newTable(rand.New(rand.NewPCG(1, 0)), 20)
	distinct := exectest.Call("count", table.Columns[filtered])
	distinct.Distinct = true
	calls := []logical.AggregateCall{distinct, exectest.Call("mode", table.Columns[number])}
	exectest.ExpectFaults(t, New(logical.PassThrough(table.Columns[filtered:]), calls, table.AsInput(), &exec.Metrics{}))
}
