package bind_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/syntax"
)

const columns = "id int, k int, v bigint, a int, b decimal(9,2), s string, n double, d date, st struct<p:int,q:struct<r:int>>, arr array<int>, m map<string,int>"

// environment has some tables, each with the same columns.
func environment() bind.Env {
	fields, _ := syntax.ParseSchema(columns)
	var tables catalog.Store
	for _, name := range []string{"t", "u", "l", "r", "p", "q", "n", "f", "orders"} {
		tables.Put(&catalog.Table{Name: catalog.Identifier{name}, Source: catalog.Fixed{Snapshot: &catalog.MemoryTable{Fields: fields}}})
	}
	settings := conf.Default()
	return bind.Env{Catalog: catalog.NewScope(&tables, nil, &settings), Settings: settings}
}

func bound(env bind.Env, sql string) (*logical.Query, error) {
	query, err := syntax.ParseQuery(sql)
	if err != nil {
		return nil, err
	}
	return bind.Query(env, query)
}

func TestErrorsShowThePlaceAndTheNearestNames(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT id,\n  ar FROM t":                    "line 2, column 3: [UNRESOLVED_COLUMN.WITH_SUGGESTION] there is no column ar; nearest: a, arr, id\n    ar FROM t\n    ^",
		"SELECT 1 FROM ordres":                       "line 1, column 15: [TABLE_OR_VIEW_NOT_FOUND] there is no table or view ordres; nearest: orders,",
		"SELECT o.id FROM t":                         "there is no column o.id; nearest: t.id,",
		"SELECT coalezce(1)":                         "nearest: coalesce,",
		"SELECT k FROM l, r":                         "k is ambiguous: it could be l.k or r.k",
		"SELECT (SELECT (SELECT t.k) FROM u) FROM t": "t.k is more than one query away",
	} {
		if _, err := bound(environment(), sql); err == nil || !strings.Contains(diag.InScript(err, sql).Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", sql, err, want)
		}
	}
}

// The names are those that Spark 4.1 gives.
func TestColumnNames(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT t.ID, a + 1, -a, 'x', st.q.r, arr[0], CAST(a AS STRING) FROM t":                 "ID|(a + 1)|(- a)|x|r|arr[0]|a",
		"SELECT count(*), sum(DISTINCT a), max(a) IS NULL FROM t":                               "count(1)|sum(DISTINCT a)|(max(a) IS NULL)",
		"SELECT * FROM (SELECT a, k FROM l) FULL JOIN (SELECT s, k FROM r) USING (k)":           "k|a|s",
		"SELECT * FROM (SELECT a, s, v FROM t) PIVOT (count(*) n, max(v) FOR s IN ('x', NULL))": "a|x_n|x_max(v)|null_n|null_max(v)",
	} {
		query, err := bound(environment(), sql)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(query.Names, "|"); got != want {
			t.Errorf("%s\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestHintsFindTheirTables(t *testing.T) {
	const sql = "WITH w AS (TABLE u) SELECT /*+ MERGE(x, w), BROADCAST(t), SHUFFLE_HASH(r), BRODCAST(x) */ 1 FROM t x, w, (TABLE r) y"
	query, err := bound(environment(), sql)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	logical.Visit(query.Root, func(n logical.Node) {
		if hinted, ok := n.(*logical.Hinted); ok {
			got = append(got, hinted.Hint.Text+" at "+sql[hinted.Hint.Pos-1:hinted.Hint.Pos])
		}
	})
	for _, hint := range query.IgnoredHints {
		got = append(got, hint.Text+" ignored")
	}
	// An alias hides a table's name, and a hint does not reach into a subquery.
	want := []string{"MERGE(x) at x", "MERGE(w) at w", "BRODCAST ignored", "BROADCAST(t) ignored", "SHUFFLE_HASH(r) ignored"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParametersAreValues(t *testing.T) {
	env := environment()
	env.Named = map[string]*logical.Literal{
		"text": {Type: types.String, Value: types.Value{Str: "a FROM t --"}}, "rows": logical.Int(types.Int64, 3),
	}
	query, err := bound(env, "SELECT :text LIMIT :rows")
	if err != nil {
		t.Fatal(err)
	}
	if limit := query.Root.(*logical.Limit); limit.Count != 3 || logical.Exprs(limit.Input)[0] != env.Named["text"] {
		t.Errorf("got %+v over %+v", limit, limit.Input)
	}
	if _, err := bound(env, "SELECT :other"); err == nil || !strings.Contains(err.Error(), "UNBOUND_SQL_PARAMETER") {
		t.Errorf("got %v", err)
	}
}

// chain joins n copies of a pattern, in which %[1]d counts from 1 and %[2]d from 0.
func chain(n int, pattern string) string {
	var sql strings.Builder
	for i := range n {
		fmt.Fprintf(&sql, pattern, i+1, i)
	}
	return sql.String()
}

func TestLimits(t *testing.T) {
	for _, c := range []struct{ sql, want string }{
		{"SELECT 1 FROM t WHERE k IN (0" + chain(10_000, ", %[1]d") + ")", ""},
		{"SELECT 1 FROM t t0" + chain(100, " JOIN t t%[1]d ON t%[1]d.k = t%[2]d.id"), ""},
		{"WITH w0 AS (SELECT 1)" + chain(40, ", w%[1]d AS (SELECT 1 FROM w%[2]d, w%[2]d)") + " TABLE w40", "more than 20000 tables"},
		{"WITH w0 AS (SELECT 1)" + chain(2000, ", w%[1]d AS (TABLE w%[2]d)") + " TABLE w2000", "more than 1000 levels"},
		{"SELECT " + strings.Repeat("(", 40) + "true" + strings.Repeat(" BETWEEN false AND true)", 40), ""},
		{"SELECT " + strings.Repeat("nullif(", 40) + "k" + strings.Repeat(", 1)", 40) + " FROM t", ""},
		{"SELECT " + strings.Repeat("CASE ", 40) + "k" + strings.Repeat(" WHEN 1 THEN 2 WHEN 2 THEN 1 END", 40) + " FROM t", ""},
		{"SELECT 1 AS a0" + chain(2000, ", a%[2]d AS a%[1]d"), "more than 256 aliases"},
		{"WITH w0 AS (SELECT 1 IN (0" + strings.Repeat(", 0", 1000) + "))" + chain(11, ", w%[1]d AS (SELECT 1 FROM w%[2]d, w%[2]d)") + " TABLE w11", "more than 1000000 expressions"},
		{"SELECT 1 FROM t GROUP BY CUBE (k" + chain(12, ", k + %[1]d") + ")", "more than 4096 grouping sets"},
	} {
		_, err := bound(environment(), c.sql)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.50s: got %v, want %q", c.sql, err, c.want)
		}
	}
}

// checkPlan reports a column that a node uses and none of its inputs yields.
func checkPlan(t *testing.T, root logical.Node) {
	logical.Visit(root, func(n logical.Node) {
		for _, e := range logical.Exprs(n) {
			if !logical.Evaluable(e, logical.Inputs(n)...) {
				t.Errorf("a %T uses a column that its inputs lack", n)
			}
		}
	})
}

// FuzzBind checks that any text gives a sound plan, which the optimiser takes, or an error with a place.
func FuzzBind(f *testing.F) {
	for _, topic := range []string{"joins", "setops", "grouping", "names"} {
		corpus, err := os.ReadFile(filepath.Join("..", "..", "testdata", "corpus", topic+".test"))
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(corpus)) {
			if strings.HasPrefix(line, "SELECT") || strings.HasPrefix(line, "WITH") {
				f.Add(line)
			}
		}
	}
	f.Fuzz(func(t *testing.T, sql string) {
		env := environment()
		query, err := bound(env, sql)
		if err != nil {
			if placed := (*diag.Error)(nil); !errors.As(err, &placed) || placed.Pos < 1 || int(placed.Pos) > len(sql)+1 {
				t.Errorf("the error has no place in the text: %v", err)
			}
			return
		}
		if len(query.Names) != len(query.Root.Output()) {
			t.Errorf("%d names for %d columns", len(query.Names), len(query.Root.Output()))
		}
		checkPlan(t, query.Root)
		if plan, err := optimize.Plan(context.Background(), query, &env.Settings); err == nil {
			checkPlan(t, plan.Root)
		}
	})
}
