package auto_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/exec/exectest"
	"github.com/tenon-sql/tenon/internal/logical"
	"github.com/tenon-sql/tenon/internal/optimize/auto"
	"github.com/tenon-sql/tenon/internal/physical"
	"github.com/tenon-sql/tenon/joinselect"
)

var update = flag.Bool("update", false, "rewrite the plans in testdata/plans.txt; read the difference before keeping it")

// spellPlan gives the joins, aggregates and shared parts of a plan. A star marks a build side.
func spellPlan(plan *physical.Plan) string {
	numbers := map[int64]int{}
	var spell func(n physical.Node) string
	spell = func(n physical.Node) string {
		name := ""
		var parts []string
		switch n := n.(type) {
		case *physical.Scan:
			if table, ok := n.Source.(*logical.Scan); ok {
				parts = append(parts, table.Name)
			}
		case *physical.Shared:
			if numbers[n.ID] > 0 {
				return fmt.Sprint("#", numbers[n.ID])
			}
			numbers[n.ID] = len(numbers) + 1
			return fmt.Sprint("#", numbers[n.ID], "=", spell(n.Inputs()[0]))
		case *physical.Join:
			sides := []string{joinselect.Left: spell(n.Inputs()[0]), joinselect.Right: spell(n.Inputs()[1])}
			sides[n.Decision.Build] = "*" + sides[n.Decision.Build]
			if name = n.Type.String(); n.Decision.Strategy != joinselect.BroadcastHashJoin {
				name += ":" + n.Decision.Strategy.String()
			}
			return fmt.Sprintf("%s(%s, %s)", name, sides[joinselect.Left], sides[joinselect.Right])
		case *physical.Aggregate, *physical.Union, *physical.Expand, *physical.Window:
			name = strings.TrimPrefix(fmt.Sprintf("%T", n), "*physical.")
		}
		for _, input := range n.Inputs() {
			parts = append(parts, spell(input))
		}
		for _, subquery := range n.Subqueries() {
			parts = append(parts, "["+spell(subquery.Root)+"]")
		}
		if name == "" {
			return strings.Join(parts, "")
		}
		return name + "(" + strings.Join(parts, ", ") + ")"
	}
	return spell(plan.Root)
}

const plansPath = "testdata/plans.txt"

// readPlans returns the file's lines, and the positions of its queries. The line after each is its plan.
func readPlans(t *testing.T) (lines []string, queries []int) {
	text, err := os.ReadFile(plansPath)
	must(t, err)
	lines = strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "=>") {
			queries = append(queries, i-1)
		}
	}
	if len(queries) == 0 {
		t.Fatalf("%s holds no plan", plansPath)
	}
	return lines, queries
}

func TestPlans(t *testing.T) {
	w := newWarehouse(t, rand.New(rand.NewPCG(1, 1)))
	lines, queries := readPlans(t)
	for _, i := range queries {
		if got := "=> " + spellPlan(w.plan(t, lines[i], conf.Auto)); *update {
			lines[i+1] = got
		} else if got != lines[i+1] {
			t.Errorf("%s:%d\n%s\nwant %s\ngot  %s", plansPath, i+1, lines[i], lines[i+1], got)
		}
	}
	if *update {
		must(t, os.WriteFile(plansPath, []byte(strings.Join(lines, "\n")), 0o644))
	}
}

func TestPlansKeepRows(t *testing.T) {
	lines, queries := readPlans(t)
	exectest.Seeds(t, 4, func(t *testing.T, r *rand.Rand) {
		w := newWarehouse(t, r)
		for range 2 {
			for _, i := range queries {
				w.expectSparksRows(t, lines[i])
			}
			w.misjudge(r)
		}
	})
}

func TestEstimates(t *testing.T) {
	w := newWarehouse(t, rand.New(rand.NewPCG(1, 1)))
	for sql, want := range map[string]float64{
		"SELECT * FROM sales WHERE qty = 3":                                        100_000,
		"SELECT * FROM sales WHERE qty >= 10 AND qty < 20":                         1_000_000,
		"SELECT * FROM sales WHERE qty IN (1, 2) AND (qty = 1 OR qty = 2)":         200_000,
		"SELECT * FROM sales WHERE qty < 50 AND day < 1000":                        2_500_000,
		"SELECT * FROM sales JOIN items ON item = id":                              10_000_000,
		"SELECT * FROM sales JOIN items ON item = id WHERE kind < 50":              1_000_000,
		"SELECT * FROM sales JOIN days ON day = id WHERE id < 200":                 1_000_000,
		"SELECT * FROM sales LEFT JOIN items ON item = id AND kind = 1":            10_000_000,
		"SELECT * FROM sales s JOIN returns r ON s.item = r.item":                  100_000_000,
		"SELECT * FROM items WHERE id IN (SELECT item FROM sales)":                 100_000,
		"SELECT day, qty FROM sales GROUP BY 1, 2":                                 200_000,
		"SELECT name, id FROM sales JOIN items ON item = id GROUP BY 1, 2":         100_000,
		"SELECT DISTINCT visit FROM clicks":                                        5_000_000,
		"SELECT id FROM items UNION ALL SELECT id FROM range(0, 1000, 10) LIMIT 7": 7,
	} {
		if got := auto.NewEstimator(t.Context()).Rows(w.plan(t, sql, conf.Spark41).Optimized.Root); got < want/1.6 || got > want*1.6 {
			t.Errorf("%s: estimated %.0f rows, want about %.0f", sql, got, want)
		}
	}
}

func TestManyRelations(t *testing.T) {
	w := newWarehouse(t, rand.New(rand.NewPCG(1, 1)))
	sql := "SELECT count(*) FROM (SELECT DISTINCT id FROM items) t0"
	for i := 1; i <= 100; i++ {
		sql += fmt.Sprintf(" JOIN (SELECT id FROM range(%d)) t%d ON t%d.id = t%d.id", 2+i%7, i, i, i/2)
	}
	w.expectSparksRows(t, sql)
}
