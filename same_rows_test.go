package tenon_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/session"
)

// The tables are large enough for several splits, and the results are Spark's for one partition.
func TestSeedsGiveTheSameRows(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT count(*), sum(id) FROM (SELECT id FROM range(200000)) TABLESAMPLE (10 PERCENT) REPEATABLE (3)":               "19932\t1991913311",
		"SELECT sum(int(r * id)) FROM (SELECT id, rand(3) AS r FROM (SELECT id % 5000 AS id FROM range(200000) GROUP BY 1))": "6264547",
	} {
		for _, m := range []mode{{threads: 1}, {threads: 8}, {threads: 2, spill: true}, {rules: conf.Auto, hostile: session.Hostile{BatchRows: 333}}} {
			if rows, err := (record{sql: sql}).run(t.Context(), m.open(t)); err != nil || !slices.Equal(rows, []string{want}) {
				t.Errorf("%s in %+v: got %v and the error %v, want %s", sql, m, rows, err, want)
			}
		}
	}
}

// In each query, the join with kinds drops some readings, on which a later step would fail.
func TestAutoAnswersWhatSparksPlanDoes(t *testing.T) {
	const tables = `
		CREATE TABLE readings AS SELECT if(id % 100 < 99, 'num', 'txt') AS kind, if(id % 100 < 99, string(id % 7), 'n/a') AS v,
			if(id % 100 < 99, id % 7, 9223372036854775807) AS n FROM range(6000);
		CREATE TABLE kinds AS SELECT if(id = 0, 'num', if(id = 1, 'txt', string(id))) AS kind, id <> 1 AS countable FROM range(2000)`
	const countable = " FROM readings JOIN kinds USING (kind) JOIN range(3) r ON "
	var notes []string
	budget := memory.NewBudget(64 << 10)
	s, err := session.New(session.Options{Rules: conf.Auto, Memory: budget, TempDir: t.TempDir(), Note: func(note string) { notes = append(notes, note) }})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := (record{sql: tables}).run(t.Context(), s); err != nil {
		t.Fatal(err)
	}
	for sql, want := range map[string][]string{
		"SELECT count(*)" + countable + "n + 1 = r.id WHERE countable":                    {"1697"},
		"SELECT kind" + countable + "n + 1 = r.id WHERE countable":                        slices.Repeat([]string{"num"}, 1697),
		"SELECT 0 UNION ALL SELECT count(*)" + countable + "n + 1 = r.id WHERE countable": {"0", "1697"},
	} {
		notes = nil
		if rows, err := (record{sql: sql}).run(t.Context(), s); err != nil || !slices.Equal(rows, want) {
			t.Errorf("%s: got %d rows, %.40v, and the error %v", sql, len(rows), strings.Join(rows, " "), err)
		}
		if !strings.Contains(strings.Join(notes, ""), "ran again") {
			t.Errorf("%s: want a note of a second run, got %q", sql, notes)
		}
	}
	_, err = record{sql: "SELECT count(*)" + countable + "int(v) = r.id"}.run(t.Context(), s)
	if err == nil || !strings.Contains(err.Error(), "CAST_INVALID_INPUT") {
		t.Errorf("a query that fails in Spark too: got the error %v", err)
	}
	if err := s.Close(); err != nil || budget.Used() != 0 {
		t.Errorf("closing: error %v, and %d bytes still reserved", err, budget.Used())
	}
}
