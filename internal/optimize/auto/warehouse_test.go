package auto_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/exec/runner"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

// posingTable has a few rows and the statistics of a large table, so that tests get a large table's plans quickly.
type posingTable struct {
	catalog.MemoryTable
	rows     int64
	distinct []int64
	sorted   bool // by the first column
}

func (t *posingTable) Bytes() int64                        { return t.rows * 100 }
func (t *posingTable) Rows(context.Context) (int64, error) { return t.rows, nil }

func (t *posingTable) Statistics(_ context.Context, column int) (catalog.Statistics, error) {
	s := catalog.Statistics{Min: types.NullValue, Max: types.NullValue, Distinct: t.distinct[column], Sorted: t.sorted && column == 0}
	if t.Fields[column].Type.IsIntegral() {
		s.Min, s.Max = types.IntValue(0), types.IntValue(t.distinct[column]-1)
	}
	return s, nil
}

// warehouse is a star schema. Whatever its statistics say, each column has a few values, repeats and NULLs.
type warehouse map[string]*posingTable

func newWarehouse(t testing.TB, r *rand.Rand) warehouse {
	w := warehouse{}
	add := func(name, schema string, realRows int, rows int64, distinct ...int64) *posingTable {
		fields, err := syntax.ParseSchema(schema)
		must(t, err)
		b := vector.NewBatch(types.Of(fields))
		b.Len = realRows
		for _, column := range b.Cols {
			for range realRows {
				column.AppendValue(smallValue(r, column.Type))
			}
		}
		w[name] = &posingTable{MemoryTable: catalog.MemoryTable{Fields: fields, Batches: []*vector.Batch{b}}, rows: rows, distinct: distinct}
		return w[name]
	}
	const facts = "item int, day int, buyer int, qty int, price decimal(7,2), weight double"
	add("sales", facts, 40, 10_000_000, 100_000, 2000, 200_000, 100, 10_000, 500)
	add("returns", facts, 15, 1_000_000, 100_000, 2000, 200_000, 100, 10_000, 500)
	add("items", "id int, name string, kind int", 8, 100_000, 100_000, 100_000, 500)
	add("buyers", "id int, name string, kind int", 8, 200_000, 200_000, 200_000, 20)
	add("days", "id int, name string, kind int", 8, 20_000, 20_000, 7, 100)
	for _, name := range []string{"clicks", "views"} {
		visits := add(name, "visit int, day int, buyer int", 0, 50_000_000, 40_000_000, 2000, 200_000)
		visits.sorted = true
		// The rows of one visit are stored together.
		for row := range 40 {
			for i, column := range visits.Batches[0].Cols {
				column.AppendValue(types.IntValue(int64(row / 10 * (i + 1) % 5)))
			}
			visits.Batches[0].Len++
		}
	}
	return w
}

func smallValue(r *rand.Rand, t types.Type) types.Value {
	switch n := r.IntN(6); {
	case n == 5:
		return types.NullValue
	case t.Kind == types.KindString:
		return types.Value{Str: string(rune('a' + n))}
	case t.IsFloating():
		return types.Value{Float: float64(n) / 2}
	default:
		return types.IntValue(int64(n))
	}
}

// misjudge gives the tables random statistics.
func (w warehouse) misjudge(r *rand.Rand) {
	for _, name := range slices.Sorted(maps.Keys(w)) {
		table := w[name]
		table.rows, table.sorted = exectest.OneOf[int64](r, 10, 30_000, 1_000_000, 100_000_000), r.IntN(3) == 0
		for i := range table.distinct {
			table.distinct[i] = min(table.rows, exectest.OneOf[int64](r, 3, 6, 100, 5000, 1_000_000))
		}
	}
}

func (w warehouse) plan(t testing.TB, sql string, rules conf.Rules) *physical.Plan {
	t.Helper()
	settings := conf.Default()
	settings.Rules = rules
	tree, err := syntax.ParseQuery(sql)
	must(t, err)
	var tables catalog.Store
	for name, table := range w {
		tables.Put(&catalog.Table{Name: catalog.Identifier{name}, Source: catalog.Fixed{Snapshot: table}})
	}
	query, err := bind.Query(bind.Env{Catalog: catalog.NewScope(&tables, nil, &settings), Settings: settings}, tree)
	must(t, err)
	optimized, err := optimize.Plan(t.Context(), query, &settings)
	must(t, err)
	plan, err := physical.New(optimized.Query, &settings, optimized.Estimates)
	must(t, err)
	return plan
}

// rowsOf runs a plan and returns its rows as sorted text.
func rowsOf(t testing.TB, sql string, plan *physical.Plan) (rows []string) {
	t.Helper()
	err := runner.Run(exectest.NewQuery(2, 64, memory.Unlimited), plan, runner.NewProfile(false), func(b *vector.Batch) error {
		for row := range b.Len {
			var text []byte
			for _, column := range b.Cols {
				text = append(spell.AppendResult(text, column, row, time.UTC), '\t')
			}
			rows = append(rows, string(text))
		}
		return nil
	})
	if err != nil {
		t.Fatalf("%s\n%s\n%v", sql, spellPlan(plan), err)
	}
	slices.Sort(rows)
	return rows
}

// expectSparksRows checks that the auto rules give the rows of Spark's.
func (w warehouse) expectSparksRows(t testing.TB, sql string) {
	t.Helper()
	plan := w.plan(t, sql, conf.Auto)
	if got, want := rowsOf(t, sql, plan), rowsOf(t, sql, w.plan(t, sql, conf.Spark41)); !slices.Equal(got, want) {
		t.Fatalf("%s\n%s\nwant\n%s\ngot\n%s", sql, spellPlan(plan), strings.Join(want, "\n"), strings.Join(got, "\n"))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
