package tenon_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// chained returns n WITH queries, each of which is step over the one before, which it calls $. They start from a = 1.
func chained(step, last string) func(n int) string {
	return func(n int) string {
		sql := "WITH t0 AS (SELECT double(id) AS a FROM range(1, 2))"
		for i := range n {
			sql += fmt.Sprintf(", t%d AS (%s)", i+1, strings.ReplaceAll(step, "$", fmt.Sprint("t", i)))
		}
		return sql + " " + strings.ReplaceAll(last, "$", fmt.Sprint("t", n))
	}
}

// nested returns n levels of an expression, each of which has the one below as $. They start from id = 1.
func nested(level string) func(n int) string {
	return func(n int) string {
		e := "id"
		for range n {
			e = strings.ReplaceAll(level, "$", e)
		}
		return "SELECT " + e + " FROM range(1, 2) WHERE " + e + " IS NOT NULL"
	}
}

func chainedViews(n int) string {
	sql := "CREATE OR REPLACE TEMP VIEW v0 AS SELECT double(id) AS a FROM range(1, 2);"
	for i := range n {
		sql += fmt.Sprintf("CREATE OR REPLACE TEMP VIEW v%d AS SELECT a + a AS a FROM v%d;", i+1, i)
	}
	return sql + fmt.Sprintf("SELECT log2(a) FROM v%d WHERE a > 0", n)
}

func chainedAliases(n int) string {
	items := "double(id) AS a0"
	for i := range n {
		items += fmt.Sprintf(", a%d + a%d AS a%d", i, i, i+1)
	}
	return fmt.Sprintf("SELECT log2(a%d) FROM (SELECT %s FROM range(1, 2)) WHERE a%d > 0", n, items, n)
}

// doublings are statements that would double in size with each level if their operands were written out.
// Each has its result for 40 levels.
var doublings = []struct {
	name string
	sql  func(levels int) string
	want string
}{
	{"with", chained("SELECT a + a AS a FROM $", "SELECT log2(a) FROM $ WHERE a > 0"), "40.0"},
	{"filters", chained("SELECT a + a AS a FROM $ WHERE a > 0", "SELECT log2(a) FROM $"), "40.0"},
	{"join", chained("SELECT a + a AS a FROM $", "SELECT log2(a) FROM $ JOIN range(9) ON a > id WHERE id = 5"), "40.0"},
	{"groups", chained("SELECT a + a AS a FROM $ GROUP BY a + a", "SELECT log2(a) FROM $ INTERSECT SELECT double(id) FROM range(50)"), "40.0"},
	{"unions", chained("SELECT a + a AS a FROM $ UNION ALL SELECT double(id) FROM range(1)", "SELECT log2(a) FROM $ WHERE a > 0"), "40.0"},
	{"views", chainedViews, "40.0"},
	{"aliases", chainedAliases, "40.0"},
	{"nullif", nested("nullif($ + 1, 0)"), "41"},
	{"nvl", nested("nvl(nullif($, 1), 7)"), "7"},
	{"between", nested("int($ BETWEEN 1 AND 2)"), "1"},
	{"case", nested("CASE $ WHEN 0 THEN 1 WHEN 1 THEN 2 WHEN 2 THEN 0 END"), "2"},
	{"else", nested("CASE WHEN id = 9 THEN 0 ELSE $ + 1 END"), "41"},
	{"in", nested("int($ IN (id + 1, id + 2, 1))"), "1"},
	{"like", nested("int(string($) LIKE ANY ('2%', '1%'))"), "1"},
	{"map", nested("map(0L, id, 1L, id + 1, 2L, 0L)[$]"), "2"},
}

func TestOperandsAreNotWrittenOut(t *testing.T) {
	for _, rules := range []conf.Rules{conf.Spark41, conf.Auto} {
		s := mode{rules: rules}.open(t)
		for _, d := range doublings {
			rows, err := record{sql: d.sql(40)}.run(t.Context(), s)
			if err != nil || !slices.Equal(rows, []string{d.want}) {
				t.Errorf("%s under %s: got %v and the error %v, want %s", d.name, rules, rows, err, d.want)
			}
		}
	}
}

func TestManyGroupingKeys(t *testing.T) {
	items := "id"
	for i := range 3000 {
		items += fmt.Sprintf(", id + %d AS c%d", i, i)
	}
	rows, err := record{sql: "SELECT c2999 FROM (SELECT " + items + " FROM range(2) GROUP BY ALL)"}.run(t.Context(), mode{}.open(t))
	if err != nil || !slices.Equal(rows, []string{"2999", "3000"}) {
		t.Errorf("got %v and the error %v", rows, err)
	}
}

func BenchmarkDoublings(b *testing.B) {
	for _, d := range doublings {
		for _, levels := range []int{12, 120} {
			b.Run(d.name+"/"+strconv.Itoa(levels), func(b *testing.B) {
				s, r := mode{}.open(b), record{sql: d.sql(levels)}
				b.ReportAllocs()
				for b.Loop() {
					if _, err := r.run(b.Context(), s); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// fuse is a context that is cancelled once it has been asked a number of times.
type fuse struct {
	context.Context
	left atomic.Int64
}

func (f *fuse) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestPlanningEndsWhereverItIsCancelled(t *testing.T) {
	const sql = `WITH s AS (SELECT a.id AS k, count(*) AS n FROM range(90000) a JOIN range(9) b ON a.id % 9 = b.id GROUP BY ROLLUP (a.id))
		SELECT * FROM s x JOIN s y USING (k) WHERE x.n > (SELECT avg(n) FROM s)`
	for _, rules := range []conf.Rules{conf.Spark41, conf.Auto} {
		for st := range (mode{rules: rules}).open(t).Statements(sql) {
			whole := &fuse{Context: t.Context()}
			const plenty = 1 << 40
			whole.left.Store(plenty)
			if _, err := st.Plan(whole); err != nil {
				t.Fatal(err)
			}
			checks := plenty - whole.left.Load()
			for at := int64(0); at < checks; at += 1 + checks/60 {
				ctx := &fuse{Context: t.Context()}
				ctx.left.Store(at)
				if _, err := st.Plan(ctx); !errors.Is(err, context.Canceled) {
					t.Fatalf("under %s, cancelled at check %d of %d: got the error %v", rules, at, checks, err)
				}
			}
			if checks < 100 {
				t.Errorf("under %s, planning looked at its context only %d times", rules, checks)
			}
		}
	}
}
