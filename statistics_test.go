package tenon_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/joinselect"
)

const costBased = "SET spark.sql.cbo.enabled = true; SET spark.sql.cbo.joinReorder.enabled = true;"

// testdata/statistics.test has a script that makes tables, and then records, with blank lines between them:
//
//	# Comments.
//	with cbo.enabled=true autoBroadcastJoinThreshold=8k
//	SELECT ...
//	----
//	a line for each join, sorted: its strategy, type and build side, and the estimated bytes of its sides
//
// The settings hold until the next "with".
func TestCostBasedEstimatesAreSparks(t *testing.T) {
	text, err := os.ReadFile("testdata/statistics.test")
	must(t, err)
	records := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n\n")
	if len(records) < 2 {
		t.Fatal("no records")
	}
	engine, settings := open(t, tenon.Options{}), ""
	must(t, engine.Exec(t.Context(), records[0]))
	for _, record := range records[1:] {
		given, want, _ := strings.Cut(record, "\n----\n")
		var sql string
		for line := range strings.Lines(given) {
			if pairs, ok := strings.CutPrefix(line, "with "); ok {
				settings = "RESET; SET spark.sql." + strings.Join(strings.Fields(pairs), "; SET spark.sql.") + ";"
			} else if line[0] != '#' {
				sql += line
			}
		}
		plan, err := engine.Explain(t.Context(), settings+sql)
		must(t, err)
		var got []string
		for _, j := range plan.Joins {
			got = append(got, fmt.Sprintln(j.Strategy, j.Type, j.Build, j.LeftBytes, j.RightBytes))
		}
		if slices.Sort(got); strings.Join(got, "") != want+"\n" {
			t.Errorf("%s\ngot\n%s%s", record, strings.Join(got, ""), plan.Text)
		}
		if strings.Contains(settings, "joinReorder") || strings.Contains(settings, "starSchema") {
			digest := "SELECT count(*), sum(hash(*)) FROM (" + sql + ")"
			asWritten, err := collect(t.Context(), engine, "RESET;"+digest)
			must(t, err)
			expect(t, engine, asWritten, settings+digest)
		}
	}
}

func TestCostBasedEstimatesAreExplained(t *testing.T) {
	engine := open(t, tenon.Options{})
	must(t, engine.Exec(t.Context(), costBased+`
		CREATE TABLE described PARTITIONED BY (p) AS SELECT id, nullif(id % 8, 0) AS k, id % 2 AS p FROM range(128);
		ANALYZE TABLE described COMPUTE STATISTICS FOR COLUMNS k, p;
		CREATE TABLE raw AS SELECT id AS k FROM range(10)`))
	for side, want := range map[string]string{
		"described":                                 "the analysis of described, which describes 2 of its 3 columns, gives 128 rows of 32 bytes",
		"(SELECT * FROM described WHERE k < 4)":     "described.k IS NOT NULL keeps 87.5%, described.k < 4 keeps 50%) leaves 56 rows",
		"(SELECT * FROM described WHERE id < 5)":    "described.id < 5 keeps all for want of column statistics",
		"(SELECT * FROM described WHERE k % 2 = 1)": "described.k % 2 = 1 keeps all for want of a rule",
		"(SELECT * FROM described WHERE p = 1)":     "picking partitions (described.p IS NOT NULL keeps 100%, described.p = 1 keeps 50%) leaves 64 rows",
		"(SELECT DISTINCT k FROM described)":        "or at most its input: 7 rows",
		"(SELECT DISTINCT id AS k FROM described)":  "for want of its keys' distinct counts",
		"raw":                             "as the catalog has no count of its rows",
		"(SELECT * FROM raw WHERE k < 5)": "a filter changes nothing for want of a row count",
		"(SELECT a.k FROM described a JOIN described b ON a.k = b.k)": "112 rows with 112 rows (their product over the 7 distinct values of k) gives 1792 rows",
	} {
		plan, err := engine.Explain(t.Context(), "SELECT /*+ MERGE(r) */ s.k FROM "+side+" s JOIN range(5) r ON s.k = r.id")
		must(t, err)
		if !strings.Contains(strings.Join(strings.Fields(strings.ReplaceAll(plan.Text, "│", "")), " "), want) {
			t.Errorf("%s: want %q in\n%s", side, want, plan.Text)
		}
	}
}

// A plan that Tenon cannot predict still runs, but is not shown as Spark's.
func TestUnpredictedPlansAreNotExplained(t *testing.T) {
	star := func(dimensions int) string {
		sql := "SELECT count(*) FROM range(5) f"
		for i := range dimensions {
			sql += fmt.Sprintf(" JOIN range(%d) d%d ON f.id = d%d.id", 30-i, i, i)
		}
		return sql
	}
	for _, c := range []struct {
		rules        joinselect.Rules
		sql, refusal string
	}{
		{joinselect.Spark24, star(1), "the cost-based optimiser of Spark 2.4 is not predicted"},
		{joinselect.Spark41, "SET spark.sql.cbo.joinReorder.dp.threshold = 30;" + star(24), "joinReorder.dp.threshold"},
	} {
		engine := open(t, tenon.Options{Rules: c.rules})
		if _, err := engine.Explain(t.Context(), costBased+c.sql); err == nil || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got the error %v, want %q", c.sql, err, c.refusal)
		}
		expect(t, engine, "5", costBased+c.sql)
	}
}
