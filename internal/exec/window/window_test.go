package window

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/exec"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/exec/stream"
	"github.com/tenon-sql/tenon/internal/expr/builtin"
	"github.com/tenon-sql/tenon/internal/logical"
)

// The columns of a test's table.
const (
	partitionKey = iota
	anything
	orderKey
	number
	id
)

type testCase struct {
	r     *rand.Rand
	table *exectest.Table
	spec  *Spec
}

func newCase(r *rand.Rand, rows int) testCase {
	table := exectest.RandomTable(r, rows, exectest.RandomType(r), exectest.RandomType(r))
	table.AddIntegers(exectest.SmallIntegers(r, exectest.OneOf[int64](r, 5, 200)))
	table.AddIntegers(exectest.SmallIntegers(r, 50))
	table.AddIntegers(exectest.RowNumber)
	order := logical.SortKey{Expr: table.Columns[orderKey], Descending: r.IntN(2) == 0, NullsFirst: r.IntN(2) == 0}
	c := testCase{r, table, &Spec{OrderBy: []logical.SortKey{order}}}
	if r.IntN(3) > 0 {
		c.spec.PartitionBy = []logical.Expr{table.Columns[partitionKey]}
	}
	return c
}

func (c testCase) randomFrame() logical.Frame {
	frame, reach := logical.Frame{ByRange: c.r.IntN(2) == 0}, exectest.OneOf[int64](c.r, 3, 150)
	distances := []int64{c.r.Int64N(2*reach) - reach, c.r.Int64N(2*reach) - reach}
	slices.Sort(distances)
	for i, bound := range []*logical.FrameBound{&frame.Start, &frame.End} {
		switch kind := c.r.IntN(4); {
		case kind < 2:
			bound.Unbounded = kind == 0
		case frame.ByRange:
			op := map[bool]logical.Op{false: logical.Add, true: logical.Subtract}[c.spec.OrderBy[0].Descending]
			bound.Key = &logical.Call{Function: builtin.Registry().Function(op), Args: []logical.Expr{c.table.Columns[orderKey], logical.Int(types.Int64, distances[i])}, Type: types.Int64}
		default:
			bound.Rows = distances[i]
		}
	}
	return frame
}

func (c testCase) addCall(name string) {
	arg := c.table.Columns[number]
	if name != "sum" && name != "percentile_disc" && c.r.IntN(3) == 0 {
		arg = c.table.Columns[anything]
	}
	call := logical.WindowCall{AggregateCall: exectest.Call(name, arg), Frame: c.randomFrame()}
	call.IgnoreNulls = c.r.IntN(2) == 0
	switch name {
	case "row_number", "rank", "dense_rank":
		call.Column.Type = types.Int32
	case "nth_value":
		call.Args = append(call.Args, logical.Int(types.Int32, 1+c.r.Int64N(5)))
	case "lag", "lead":
		call.Args = append(call.Args, logical.Int(types.Int32, c.r.Int64N(12)-3), exectest.OneOf[logical.Expr](c.r, arg, logical.Null(arg.Type)))
	}
	c.spec.Calls = append(c.spec.Calls, call)
}

// compare orders two rows of a partition.
func (c testCase) compare(a, b exectest.Row) int {
	order := c.compareKeys(a[orderKey], b[orderKey])
	if len(c.spec.OrderBy) > 1 {
		return cmp.Or(order, cmp.Compare(a[id].Int, b[id].Int))
	}
	return order
}

func (c testCase) compareKeys(a, b types.Value) int {
	return exectest.CompareBy(types.Int64, c.spec.OrderBy[0].Descending, c.spec.OrderBy[0].NullsFirst, a, b)
}

// side says whether row j lies before, at or after a bound of row i's frame.
func (c testCase) side(frame logical.Frame, bound logical.FrameBound, rows []exectest.Row, i, j int) int {
	switch {
	case bound.Unbounded:
		return 0
	case !frame.ByRange:
		return j - i - int(bound.Rows)
	case bound.Key == nil:
		return c.compare(rows[j], rows[i])
	}
	target, distance := rows[i][orderKey], bound.Key.(*logical.Call).Args[1].(*logical.Literal).Value.Int
	if c.spec.OrderBy[0].Descending {
		distance = -distance
	}
	target.Int += distance
	return c.compareKeys(rows[j][orderKey], target)
}

func (c testCase) result(call logical.WindowCall, rows []exectest.Row, i int) types.Value {
	column := slices.Index(c.table.Columns, call.Args[0].(*logical.Column))
	valuesWhere := func(keep func(j int) bool) (values []types.Value) {
		for j, row := range rows {
			if keep(j) && (!call.IgnoreNulls || !row[column].Null) {
				values = append(values, row[column])
			}
		}
		return values
	}
	nth := func(values []types.Value, n int) types.Value {
		if n >= 0 && n < len(values) {
			return values[n]
		}
		if len(call.Args) == 3 && call.Args[2] == call.Args[0] {
			return rows[i][column]
		}
		return types.NullValue
	}
	switch call.Name {
	case "row_number":
		return exectest.RowNumber(i + 1)
	case "rank":
		return exectest.RowNumber(1 + slices.IndexFunc(rows, func(row exectest.Row) bool { return c.compare(row, rows[i]) == 0 }))
	case "dense_rank":
		return exectest.RowNumber(len(slices.CompactFunc(slices.Clone(rows[:i+1]), func(a, b exectest.Row) bool { return c.compare(a, b) == 0 })))
	case "lag", "lead":
		offset := int(call.Args[1].(*logical.Literal).Value.Int) * map[string]int{"lag": -1, "lead": 1}[call.Name]
		if offset == 0 {
			return rows[i][column]
		} else if offset > 0 {
			return nth(valuesWhere(func(j int) bool { return j > i }), offset-1)
		}
		before := valuesWhere(func(j int) bool { return j < i })
		return nth(before, len(before)+offset)
	}
	f := call.Frame
	values := valuesWhere(func(j int) bool { return c.side(f, f.Start, rows, i, j) >= 0 && c.side(f, f.End, rows, i, j) <= 0 })
	switch call.Name {
	case "first":
		return nth(values, 0)
	case "last":
		return nth(values, len(values)-1)
	case "nth_value":
		return nth(values, int(call.Args[1].(*logical.Literal).Value.Int)-1)
	}
	return exectest.Reduce(call.AggregateCall, values)
}

func (c testCase) reference() (want []exectest.Row) {
	byPartition := exectest.Comparer(c.table.Columns[:len(c.spec.PartitionBy)])
	rows := slices.SortedStableFunc(slices.Values(c.table.Rows), func(a, b exectest.Row) int { return cmp.Or(byPartition(a, b), c.compare(a, b)) })
	for len(rows) > 0 {
		size := 1
		for size < len(rows) && byPartition(rows[0], rows[size]) == 0 {
			size++
		}
		for i, row := range rows[:size] {
			for _, call := range c.spec.Calls {
				row = append(slices.Clip(row), c.result(call, rows[:size], i))
			}
			want = append(want, row)
		}
		rows = rows[size:]
	}
	return want
}

func TestAgreesWithReference(t *testing.T) {
	exectest.Seeds(t, 120, func(t *testing.T, r *rand.Rand) {
		rows := exectest.OneOf(r, 0, 1, 30, 30, 100, 300)
		c, q := newCase(r, rows), exectest.RandomQuery(r, rows)
		if q.Workers > 1 { // only one worker keeps ties in order
			c.spec.OrderBy = append(c.spec.OrderBy, logical.SortKey{Expr: c.table.Columns[id]})
		}
		for range 4 {
			c.addCall(exectest.OneOf(r, "row_number", "rank", "dense_rank", "lag", "lead", "first", "last", "nth_value",
				"count", "sum", "sum", "min", "max", "collect_list", "collect_set", "mode", "percentile_disc"))
		}
		// Small frames are built from parts only if the test asks.
		operator := &operator{Spec: *c.spec, input: c.table.AsInput(), metrics: &exec.Metrics{}, plainRows: exectest.OneOf(r, 0, 0, 20, plainRows)}
		exectest.ExpectRows(t, q, operator, c.spec.output(c.table.Columns), c.reference())
	})
}

func TestLimitOnRankDropsOnlyUnwantedRows(t *testing.T) {
	dropped := 0
	exectest.Seeds(t, 40, func(t *testing.T, r *rand.Rand) {
		c, q := newCase(r, 200), exectest.NewQuery(1, 50, memory.Unlimited)
		for range 2 {
			c.addCall(exectest.OneOf(r, "row_number", "rank", "dense_rank"))
		}
		limit := 1 + r.Int64N(4)
		wanted := logical.Test(logical.LessEqual, c.spec.Calls[0].Column, logical.Int(types.Int32, limit))
		rows := stream.Rows{Operator: New(*c.spec, wanted, c.table.AsInput(), &exec.Metrics{}), Columns: c.spec.output(c.table.Columns)}
		want := slices.DeleteFunc(c.reference(), func(row exectest.Row) bool { return row[id+1].Int > limit })
		exectest.ExpectRows(t, q, stream.Filter(rows, wanted, rows.Columns), rows.Columns, want)
		all, _ := exectest.Collect(t, q, rows)
		dropped += len(c.table.Rows) - len(all)
	})
	if dropped == 0 {
		t.Error("no row was dropped before the sort")
	}
}

func TestReportsSpillFaults(t *testing.T) {
	c := newCase(rand.New(rand.NewPCG(1, 0)), 18)
	c.spec.PartitionBy = nil
	for _, name := range []string{"lead", "sum", "collect_list"} {
		c.addCall(name)
	}
	exectest.ExpectFaults(t, New(*c.spec, nil, c.table.AsInput(), &exec.Metrics{}))
}
