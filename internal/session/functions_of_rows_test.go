package session

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/expr/aggregates"
	"github.com/tenon-sql/tenon/internal/expr/tables"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/joinselect"
)

// products multiplies the values of each group.
type products []int64

func (p *products) Grow(n int) {
	for len(*p) < n {
		*p = append(*p, 1)
	}
}

func (p *products) Clear() { *p = nil }

func (p *products) Update(groups []int32, args []*vector.Vector) {
	for i, group := range groups {
		if !args[0].IsNull(i) {
			(*p)[group] *= args[0].Ints[i]
		}
	}
}

func (p *products) Combine(groups []int32, src aggregates.State, from []int32) {
	for i, group := range groups {
		(*p)[group] *= (*src.(*products))[from[i]]
	}
}

func (*products) Columns() []types.Type { return []types.Type{types.Int64} }

func (p *products) Save(groups []int32, out []*vector.Vector) {
	out[0].Reset(len(groups))
	for i, group := range groups {
		out[0].Ints[i] = (*p)[group]
	}
}

func (p *products) Load(saved []*vector.Vector) { *p = append((*p)[:0], saved[0].Ints...) }

func (p *products) Bytes() int64 { return 8 * int64(cap(*p)) }

func product(name string) *expr.Entry {
	one := types.IntValue(1)
	return aggregates.Function{
		Usage: name + "(x)", Summary: "The product.", Least: 1, Most: 1, Empty: func(logical.AggregateCall) types.Value { return one },
		Check: func(r *aggregates.Request) types.Type {
			r.Number(0, types.Int64)
			return types.Int64
		},
		Reduce: func(call aggregates.Call) *aggregates.Reducer {
			return &aggregates.Reducer{
				Args: call.Args,
				New:  func() aggregates.State { return &products{} },
				Finish: func(s aggregates.State, groups []int32, out *vector.Vector) error {
					s.Save(groups, []*vector.Vector{out})
					return nil
				},
			}
		},
	}.Entry()
}

// countdown numbers a partition's rows from its end.
func countdown(name string) *expr.Entry {
	rank := func(p aggregates.Places, out *vector.Vector) {
		for i, partition := range p.Partitions {
			out.Ints[i] = int64(partition.End - p.From - i)
		}
	}
	return aggregates.Function{
		Usage: name + "()", Summary: "The rows that are left.",
		Check: func(*aggregates.Request) types.Type { return types.Int32 },
		Rank:  func(logical.WindowCall) aggregates.Ranker { return rank },
	}.Entry()
}

// each yields a row for each argument.
func each(name string) *expr.Entry {
	return tables.Function{Usage: name + "(x, ...)", Summary: "Each value.", Generate: func(call tables.Call) (g tables.Generator, err error) {
		values, err := call.Values(0)
		if err == nil {
			g.Collection, err = call.Apply("array", values...)
		}
		return g, err
	}}.Entry()
}

// upTo yields the numbers from 1 to its argument.
func upTo(name string) *expr.Entry {
	return tables.Function{Usage: name + "(n)", Summary: "From 1 to n.", Plan: func(call tables.Call) (logical.Node, error) {
		last, err := call.Constant(0, "the last number")
		if err != nil {
			return nil, err
		}
		return &logical.Range{Column: logical.NewColumn("n", types.Int64), Start: 1, End: last.Value.Int + 1, Step: 1}, nil
	}}.Entry()
}

type answered struct{ name, sql, want string }

// checkAnswers runs each statement under each set of rules, in a session that defines some functions.
func checkAnswers(t *testing.T, entries []*expr.Entry, cases []answered) {
	t.Helper()
	for _, rules := range []joinselect.Rules{joinselect.Auto, joinselect.Spark24, joinselect.Spark41} {
		s := sessionWith(t)
		for _, entry := range entries {
			s.functions.Define(entry)
		}
		s.settings.Rules = rules
		for _, c := range cases {
			if got := answer(t, s, c.sql); got != c.want {
				t.Errorf("%s, under %s: %s gives %q, want %q", c.name, rules, c.sql, got, c.want)
			}
		}
	}
}

func TestSessionAggregatesRun(t *testing.T) {
	checkAnswers(t, []*expr.Entry{product("product")}, []answered{
		{"on all rows", "SELECT product(id), PRODUCT('2'), sum(id) FROM range(1, 5)", "24 16 10"},
		{"in groups", "SELECT product(id) FROM range(1, 6) GROUP BY id % 2 ORDER BY 1", "8 15"},
		{"with clauses", "SELECT product(DISTINCT id % 2 + 2), product(id) FILTER (WHERE id > 3) FROM range(1, 6)", "6 20"},
		{"over a frame", "SELECT product(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM range(1, 5) ORDER BY id", "1 2 6 12"},
		{"over no rows", "SELECT (SELECT product(b.id) FROM range(3, 4) b WHERE b.id = a.id) FROM range(2, 4) a ORDER BY id", "1 3"},
		{"is described", "DESCRIBE FUNCTION product", "Function: product Usage: product(x) - The product."},
		{"is listed", "SHOW FUNCTIONS LIKE 'prod*'", "product"},
	})
}

func TestSessionAggregatesAreNotMistakenForBuiltIns(t *testing.T) {
	checkAnswers(t, []*expr.Entry{product("count"), product("max"), product("sum"), countdown("row_number")}, []answered{
		{"keeps its argument", "SELECT count(id), count(*) FROM range(1, 5)", "24 24"},
		{"keeps DISTINCT", "SELECT max(DISTINCT id % 2 + 2) FROM range(4)", "6"},
		{"keeps the DISTINCT below it", "SELECT max(k) FROM (SELECT DISTINCT id % 2 + 2 AS k FROM range(4))", "6"},
		{"is not split", "SELECT count(id) FROM range(1, 5) GROUP BY ROLLUP (id % 2) ORDER BY 1", "3 8 24"},
		{"has its own empty result", "SELECT (SELECT count(b.id) FROM range(3) b WHERE b.id = a.id) FROM range(5, 6) a", "1"},
		{"is no rank", "SELECT id FROM (SELECT id, row_number() OVER (ORDER BY id) AS n FROM range(9)) WHERE n = 1", "8"},
		{"leaves the rewrites' sums", "SELECT id % 2 FROM range(3) EXCEPT ALL SELECT id FROM range(2)", "0"},
		{"leaves the rewrites' counts", "SELECT id % 1 FROM range(3) INTERSECT ALL SELECT id % 1 FROM range(2)", "0 0"},
	})
}

func TestSessionTableFunctionsRun(t *testing.T) {
	checkAnswers(t, []*expr.Entry{each("each"), each("inline"), upTo("up_to"), upTo("stack")}, []answered{
		{"in the select list", "SELECT each(id, 7) FROM range(1, 2)", "1 7"},
		{"in FROM", "SELECT * FROM each(1, 2)", "1 2"},
		{"in a lateral view", "SELECT x FROM range(3, 4) LATERAL VIEW each(id, -id) v AS x", "3 -3"},
		{"in a lateral join", "SELECT col FROM range(3, 4), LATERAL each(id, -id)", "3 -3"},
		{"as a plan", "SELECT n FROM up_to(1 + 2) JOIN range(2, 9) ON n = id ORDER BY n", "2 3"},
		{"hides a generator", "SELECT inline(named_struct('a', 1))", "{1}"},
		{"hides another kind", "SELECT * FROM stack(2) ORDER BY n", "1 2"},
	})
}

func TestSessionFunctionsOfRowsAreOptimised(t *testing.T) {
	s := sessionWith(t)
	s.functions.Define(product("product"))
	s.functions.Define(each("each"))
	plan := answer(t, s, `EXPLAIN SELECT p FROM (SELECT id, product(x + (1 + 2)) AS p, product(-x) AS unused
		FROM range(9) LATERAL VIEW each(id, 1) v AS x GROUP BY id) WHERE id > 4`)
	generated, filtered := strings.Index(plan, "Generate"), strings.Index(plan, "> 4")
	if !strings.Contains(plan, "Aggregate product(x + 3) by id") || generated < 0 || filtered < generated {
		t.Errorf("the unused call is not dropped, the constant is not folded, or the filter is not pushed down:\n%s", plan)
	}
}

func TestSessionAggregatesSpill(t *testing.T) {
	s, err := New(Options{Memory: memory.NewBudget(1 << 20), TempDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	s.functions.Define(product("product"))
	const sql = `SELECT count(*), count_if(p = k * (k + 100000) AND d = 6)
		FROM (SELECT id % 100000 AS k, product(id) AS p, product(DISTINCT id DIV 100000 + 2) AS d FROM range(200000) GROUP BY 1)`
	if got, want := answer(t, s, sql), "100000 100000"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if report := answer(t, s, "EXPLAIN ANALYZE "+sql); !regexp.MustCompile(`spilled [1-9]`).MatchString(report) {
		t.Errorf("nothing spilled:\n%s", report)
	}
}
