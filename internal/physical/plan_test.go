package physical_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/bind"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/reading"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/internal/syntax"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata; read the difference before keeping it")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watchedTable records its scans. It has the columns id, k and n, and claims to be too large to broadcast or to sample.
type watchedTable struct {
	catalog.MemoryTable
	mutex    sync.Mutex
	requests []reading.Request
}

func newTable(t *testing.T, rows int) *watchedTable {
	fields, err := syntax.ParseSchema("id bigint, k bigint, n bigint")
	must(t, err)
	b := vector.NewBatch(types.Of(fields))
	for b.Len = 0; b.Len < rows; b.Len++ {
		for i, value := range []int{b.Len, b.Len % 50, b.Len % 7} {
			b.Cols[i].AppendValue(types.IntValue(int64(value)))
		}
	}
	return &watchedTable{MemoryTable: catalog.MemoryTable{Fields: fields, Batches: []*vector.Batch{b}}}
}

func (w *watchedTable) Bytes() int64 { return int64(w.Batches[0].Len) << 20 }

func (w *watchedTable) Scan(ctx context.Context, request reading.Request) (reading.Scan, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.requests = append(w.requests, request)
	return w.MemoryTable.Scan(ctx, request)
}

type tables struct{ few, many *watchedTable }

func newTables(t *testing.T) tables { return tables{newTable(t, 40), newTable(t, 3000)} }

func (ts tables) plan(t *testing.T, sql string, rules conf.Rules) *physical.Plan {
	t.Helper()
	settings := conf.Default()
	settings.Rules = rules
	var store catalog.Store
	store.Put(&catalog.Table{Name: catalog.Identifier{"few"}, Source: catalog.Fixed{Snapshot: ts.few}})
	store.Put(&catalog.Table{Name: catalog.Identifier{"many"}, Source: catalog.Fixed{Snapshot: ts.many}})
	tree, err := syntax.ParseQuery(sql)
	must(t, err)
	query, err := bind.Query(bind.Env{Catalog: catalog.NewScope(&store, nil, &settings), Settings: settings}, tree)
	must(t, err)
	optimized, err := optimize.Plan(t.Context(), query, &settings)
	must(t, err)
	plan, err := physical.New(optimized.Query, &settings, optimized.Estimates)
	must(t, err)
	return plan
}

const plansPath = "testdata/plans.test"

// record is a comment, a query on one line, "----" and its plan. Blank lines separate records.
type record struct{ given, sql, want string }

func readRecords(t *testing.T) (records []record) {
	text, err := os.ReadFile(plansPath)
	must(t, err)
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n\n") {
		given, want, ok := strings.Cut(block, "\n----")
		if !ok {
			t.Fatalf("%s: this is no record: %q", plansPath, block)
		}
		records = append(records, record{given, given[strings.LastIndex(given, "\n")+1:], strings.TrimSpace(want)})
	}
	return records
}

func TestPlans(t *testing.T) {
	var rewritten []string
	for _, r := range readRecords(t) {
		got := strings.TrimSpace(spellPlan(newTables(t).plan(t, r.sql, conf.Spark41).Root, ""))
		if got != r.want && !*update {
			t.Errorf("%s\nwant\n%s\ngot\n%s", r.given, r.want, got)
		}
		rewritten = append(rewritten, r.given+"\n----\n"+got+"\n")
	}
	if *update {
		must(t, os.WriteFile(plansPath, []byte(strings.Join(rewritten, "\n")), 0o600))
	}
}

// spellPlan gives each node a line with its columns. A plus marks one that planning added, and a dollar a subquery.
func spellPlan(n physical.Node, indent string) string {
	var columns []string
	for _, column := range n.Output() {
		columns = append(columns, expr.Format(column))
	}
	name := strings.TrimPrefix(fmt.Sprintf("%T", n), "*physical.")
	if n.Logical() == nil {
		name = "+" + name
	}
	text := fmt.Sprintf("%s%s [%s]%s\n", indent, name, strings.Join(columns, ", "), decisions(n))
	for _, subquery := range n.Subqueries() {
		text += spellPlan(subquery.Root, indent+"  $ ")
	}
	for _, input := range n.Inputs() {
		text += spellPlan(input, indent+"  ")
	}
	return text
}

func decisions(n physical.Node) (text string) {
	note := func(holds bool, format string, args ...any) {
		if holds {
			text += ", " + fmt.Sprintf(format, args...)
		}
	}
	condition := func(label string, e logical.Expr) {
		if e != nil {
			note(true, "%s %s", label, expr.Format(e))
		}
	}
	switch n := n.(type) {
	case *physical.Scan:
		condition("where", n.Condition)
		for _, key := range n.KeyFilters {
			note(true, "%s in #%d", expr.Format(key.Column), key.ID)
		}
		note(n.Ordered, "ordered")
		note(n.Limited, "limited")
	case *physical.Project:
		note(n.Limited, "limited")
	case *physical.Join:
		keys, residual := n.Matching()
		note(true, "%s %s, holds %s", n.Decision.Strategy, n.Type, n.Held)
		for i, key := range keys {
			note(true, "key %s = %s", expr.Format(key.Left), expr.Format(key.Right))
			note(n.Filters[i] != physical.NoFilter, "makes #%d", n.Filters[i])
		}
		condition("tests", residual)
	case *physical.Sort:
		note(true, "%d keys", len(n.Keys))
	case *physical.TopN:
		note(true, "first %d", n.Count)
	case *physical.Limit:
		note(true, "rows %d to %d", n.Offset, n.End)
	case *physical.Window:
		condition("wanted", n.Wanted)
	}
	return text
}
