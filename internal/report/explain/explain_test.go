package explain_test

import (
	"encoding/json"
	"flag"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/session"
)

var update = flag.Bool("update", false, "rewrite the texts in testdata; read the difference before keeping it")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// reportOf explains a script's query on three tables that have sizes and no rows.
func reportOf(t *testing.T, script string, options session.ExplainOptions) (report *explain.Report) {
	s, err := session.New(session.Options{})
	must(t, err)
	defer func() { must(t, s.Close()) }()
	const columns = `"columns": [{"name": "id", "type": "bigint"}, {"name": "k", "type": "int"}, {"name": "s", "type": "string"}]`
	must(t, s.AddCatalog(strings.NewReader(`{"version": 1, "tables": [{"name": "small", "bytes": "1MB", `+columns+`},
		{"name": "medium", "bytes": "1GB", `+columns+`}, {"name": "huge", "bytes": "1TB", `+columns+`}]}`)))
	must(t, s.EachQuery(t.Context(), script, func(st *session.Statement) error {
		explanation, err := st.Explain(t.Context(), options)
		if err == nil {
			report = explanation.Report
		}
		return err
	}))
	return report
}

// TestText reads files that hold a script, a line of four dashes, and the script's explanation.
func TestText(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.test")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files: %v", err)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		must(t, err)
		script, want, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), "----\n")
		var got strings.Builder
		must(t, reportOf(t, script, session.ExplainOptions{}).WriteText(&got))
		if *update {
			must(t, os.WriteFile(path, []byte(script+"----\n"+got.String()), 0o600))
		} else if got.String() != want {
			t.Errorf("%s: got\n%s", path, got.String())
		}
	}
}

func TestJSON(t *testing.T) {
	const script = `WITH w AS (SELECT a.* FROM huge a JOIN huge b ON a.id + b.id > 0 AND a.k = b.k AND a.s < b.s)
		SELECT * FROM w x FULL JOIN w y ON x.k = y.k WHERE x.k IS NULL OR y.k > (SELECT max(a.k) FROM medium a JOIN small b USING (k))`
	var text strings.Builder
	must(t, reportOf(t, script, session.ExplainOptions{}).WriteJSON(&text))
	var parsed struct {
		Rules string
		Joins []struct {
			Strategy, Type string
			Build          json.RawMessage
			LeftBytes      *big.Int `json:"left_bytes"`
		}
	}
	must(t, json.Unmarshal([]byte(text.String()), &parsed))
	var joins []string
	for _, j := range parsed.Joins {
		joins = append(joins, j.Strategy+" "+j.Type+" "+string(j.Build))
	}
	const want = `SortMergeJoin FullOuter null, SortMergeJoin Inner null, SortMergeJoin Inner null, BroadcastHashJoin Inner "right"`
	if got := strings.Join(joins, ", "); parsed.Rules != "spark-4.1" || got != want {
		t.Fatalf("got %s: %s", parsed.Rules, got)
	}
	// The product of two sides of 2^40 bytes, cut from 72 bytes a row to 40.
	if got := parsed.Joins[0].LeftBytes.String(); got != "671625455341460652614542" {
		t.Errorf("the full join's left side has %s bytes", got)
	}
}

func TestAnalyze(t *testing.T) {
	const script = `SET spark.sql.autoBroadcastJoinThreshold=1k;
		SELECT * FROM range(5000) a JOIN (SELECT id FROM range(1000) WHERE id % 100 = 0) b ON a.id = b.id`
	report := reportOf(t, script, session.ExplainOptions{Analyze: true})
	if got := report.Plan.Actual.Rows; got != 10 {
		t.Errorf("the join yielded %d rows", got)
	}
	var text strings.Builder
	must(t, report.WriteText(&text))
	for _, want := range []string{"SortMergeJoin Inner  [estimated ", "actual 10 rows, ", "peak memory ", "spilled 0 B", "ran    ", "BroadcastHashJoin"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("%q is missing from\n%s", want, text.String())
		}
	}
}

func TestAnalyzeGivesNoFiguresForAFusedScan(t *testing.T) {
	report := reportOf(t, "CREATE TABLE t AS SELECT id FROM range(50); SELECT * FROM t WHERE id < 7", session.ExplainOptions{Analyze: true})
	var text strings.Builder
	must(t, report.WriteText(&text))
	if got := text.String(); !strings.Contains(got, "actual 7 rows") || !strings.Contains(got, "as part of the filter above") || strings.Contains(got, "actual 0 rows") {
		t.Errorf("got\n%s", got)
	}
}

func TestAnalyzeCountsEachSelectWithoutFromApart(t *testing.T) {
	report := reportOf(t, "SELECT 1 UNION ALL SELECT 2", session.ExplainOptions{Analyze: true})
	var text strings.Builder
	must(t, report.WriteText(&text))
	if got := text.String(); strings.Count(got, "actual 1 row,") != 4 {
		t.Errorf("want one row from each Project and each OneRow, got\n%s", got)
	}
}
