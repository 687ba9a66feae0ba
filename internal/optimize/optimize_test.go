package optimize

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/syntax"
	"github.com/tenon-sql/tenon/internal/syntax/randomsql"
)

// bound binds a query over the tables of package randomsql, with sizes of 1,000, 2,000, 3,000 and 4,000 bytes and no rows.
func bound(t testing.TB, sql string, settings *conf.Settings) *logical.Query {
	t.Helper()
	fields, err := syntax.ParseSchema(randomsql.Schema)
	must(t, err)
	var tables catalog.Store
	for i, table := range randomsql.Tables {
		tables.Put((&catalog.Unreachable{Name: catalog.Identifier{table.Name}, Columns: fields, FileBytes: int64(i+1) * 1000}).Described())
	}
	tables.Put(daily(fields).Described())
	tables.Put(logged(catalog.Delta, settings))
	tables.Put(logged(catalog.Iceberg, settings))
	tree, err := syntax.ParseQuery(sql)
	must(t, err)
	query, err := bind.Query(bind.Env{Catalog: catalog.NewScope(&tables, nil, settings), Settings: *settings}, tree)
	must(t, err)
	return query
}

// daily is partitioned by its last column, whose values are 1 to 10. Each partition has 100 bytes.
func daily(fields []types.Field) *catalog.Unreachable {
	t := &catalog.Unreachable{Name: catalog.Identifier{"daily"}, Columns: append(slices.Clip(fields), types.Field{Name: "day", Type: types.Int32}), PartitionedBy: 1}
	for day := range 10 {
		t.Parts, t.FileBytes = append(t.Parts, catalog.Part{Values: []string{strconv.Itoa(day + 1)}, Bytes: 100}), t.FileBytes+100
	}
	return t
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func nameOf(r rule) string {
	name := runtime.FuncForPC(reflect.ValueOf(r).Pointer()).Name()
	name, _, _ = strings.Cut(name, ".func")
	return name[strings.LastIndex(name, ".")+1:]
}

// validated optimises a query, checks the plan after each rule, and also returns the rules that changed it.
func validated(t *testing.T, sql string, settings *conf.Settings) (plan *Result, fired map[string]bool, err error) {
	o, fired := newOptimizer(t.Context(), settings), map[string]bool{}
	o.observe = func(r rule, before, after logical.Node) {
		fired[nameOf(r)] = true
		if !slices.Equal(before.Output(), after.Output()) {
			t.Fatalf("%s\n%s changed the output", sql, nameOf(r))
		}
		if fault := faultIn(after); fault != "" {
			t.Fatalf("%s\nafter %s, %s", sql, nameOf(r), fault)
		}
	}
	o.exhausted = func() { t.Errorf("%s\nthe rules never settle", sql) }
	plan, err = o.query(bound(t, sql, settings), preparation)
	return plan, fired, err
}

func TestRandomPlansStayValid(t *testing.T) {
	for seed := range uint64(150) {
		sql, values := randomsql.Query(seed)
		settings := conf.Default()
		settings.Rules = []conf.Rules{conf.Spark41, conf.Spark24, conf.Auto, conf.Spark35}[seed%4]
		for key, value := range values {
			_, err := settings.Set(key, value)
			must(t, err)
		}
		plan, _, err := validated(t, sql, &settings)
		if err != nil {
			t.Fatalf("%s\n%v", sql, err)
		}
		if _, err := physical.New(plan.Query, &settings, plan.Estimates); err != nil {
			t.Errorf("%s\n%v", sql, err)
		}
		logical.Visit(plan.Root, func(n logical.Node) {
			if slices.ContainsFunc(logical.Exprs(n), logical.BecomesJoin) {
				t.Errorf("%s\na %T is not ready to run", sql, n)
			}
		})
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	settings := conf.Default()
	if _, err := Plan(ctx, bound(t, "SELECT k FROM few", &settings), &settings); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// repeated joins n copies of a text, in which {i} is the copy's number and {p} that of the one before.
func repeated(n int, text, separator string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.NewReplacer("{i}", fmt.Sprint(i+1), "{p}", fmt.Sprint(i)).Replace(text)
	}
	return strings.Join(copies, separator)
}

// nested puts a query into itself n times, in place of {q}.
func nested(n int, text string) string {
	sql := "SELECT max(k) k FROM few"
	for range n {
		sql = strings.ReplaceAll(text, "{q}", sql)
	}
	return sql
}

// Copied as freely as Spark copies them, the subqueries of each of these would make a plan of 2^25 nodes.
func TestPlansDoNotDouble(t *testing.T) {
	settings := conf.Default()
	for _, sql := range []string{
		"SELECT " + repeated(25, "(SELECT max(n) FROM few WHERE k < t.k + {i})", ", ") + " FROM many t",
		"SELECT n FROM many t WHERE " + repeated(25, "EXISTS (SELECT max(n) FROM few WHERE k < t.k + {i} GROUP BY s)", " AND "),
		nested(25, "SELECT a.k FROM few a JOIN few b ON a.k = b.k WHERE a.k IN ({q})"),
		nested(25, "SELECT k FROM (SELECT k FROM few UNION ALL SELECT k FROM many) WHERE k > ({q})"),
		nested(25, "SELECT k FROM (SELECT k FROM few UNION ALL SELECT k FROM many) INTERSECT ({q})"),
	} {
		if _, err := Plan(t.Context(), bound(t, sql, &settings), &settings); err != nil {
			t.Errorf("%s\n%v", sql, err)
		}
	}
	_, err := Plan(t.Context(), bound(t, nested(25, "SELECT k FROM (SELECT k + ({q}) k FROM few) WHERE k > 0"), &settings), &settings)
	if err == nil || !strings.Contains(err.Error(), "more than 100000 operators") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLargeQueries(b *testing.B) {
	const sum = "SELECT sum(t0.n + t100.n) FROM many t0"
	for name, sql := range map[string]string{
		"in":           "SELECT a.n FROM many a JOIN few b ON a.k = b.k JOIN few c ON b.k = c.id WHERE a.k IN (" + repeated(10000, "{i}", ", ") + ")",
		"in-widened":   "SELECT n FROM many WHERE k IN (" + repeated(10000, "{i}L", ", ") + ")",
		"or":           "SELECT a.n FROM many a JOIN few b ON a.k = b.k WHERE " + repeated(500, "a.k = {i} AND b.n = {i}", " OR "),
		"chain":        sum + repeated(100, " JOIN few t{i} ON t{p}.k = t{i}.k", "") + " WHERE t0.k > 1",
		"star":         "SELECT * FROM many t0" + repeated(100, " JOIN few t{i} ON t0.k = t{i}.k AND t{i}.n > {i}", ""),
		"commas":       sum + repeated(100, ", few t{i}", "") + " WHERE " + repeated(100, "t{p}.n = t{i}.k", " AND "),
		"outer":        sum + repeated(100, " LEFT JOIN few t{i} ON t{p}.n = t{i}.k", "") + " WHERE t100.n > 0",
		"semi":         "SELECT n FROM many t0 WHERE " + repeated(100, "EXISTS (SELECT 1 FROM few t{i} WHERE t{i}.k = t0.k + {i})", " AND "),
		"in-subquery":  sum + repeated(100, " JOIN few t{i} ON t{p}.k = t{i}.k", "") + " WHERE t0.k IN (SELECT k FROM few)",
		"scalar":       "SELECT " + repeated(100, "(SELECT max(n) FROM few t{i} WHERE t{i}.k = t0.k + {i})", ", ") + " FROM many t0",
		"union":        repeated(300, "SELECT a.k + {i} FROM many a JOIN few b ON a.k = b.k", " UNION ALL "),
		"with":         "WITH w0 AS (SELECT k, n FROM many)" + repeated(100, ", w{i} AS (SELECT a.k, a.n + b.n n FROM w{p} a JOIN few b ON a.k = b.k)", "") + " SELECT * FROM w100 WHERE n > 0",
		"with-grouped": "WITH w0 AS (SELECT k, n FROM many)" + repeated(100, ", w{i} AS (SELECT a.k, sum(a.n) n FROM w{p} a JOIN few b ON a.k = b.k GROUP BY a.k)", "") + " SELECT * FROM w100",
	} {
		b.Run(name, func(b *testing.B) {
			settings := conf.Default()
			query := bound(b, sql, &settings)
			for b.Loop() {
				_, err := Plan(b.Context(), query, &settings)
				must(b, err)
			}
		})
	}
}
