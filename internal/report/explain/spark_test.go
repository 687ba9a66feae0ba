package explain_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/explain"
	"github.com/tenon-sql/tenon/internal/session"
)

// replay reads a file of records, with a blank line between them. The first makes tables. Each other has statements
// that end in a query, a line of four dashes, and the lines of its explanation that have one of the labels.
// A live Spark 4.1.2 had the same strategies, shuffles and sorts.
func replay(t *testing.T, path string, how session.ExplainOptions, labels ...string) {
	text, err := os.ReadFile(path)
	must(t, err)
	records := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r\n", "\n")), "\n\n")
	if len(records) < 2 {
		t.Fatalf("%s has no cases", path)
	}
	for i, record := range records[1:] {
		script, want, _ := strings.Cut(record, "\n----")
		got := labelled(t, explainAfter(t, records[0], script, how), labels)
		if records[i+1] = script + "\n----" + got; got != want && !*update {
			t.Errorf("%s\ngot%s\nwant%s", script, got, want)
		}
	}
	if *update {
		must(t, os.WriteFile(path, []byte(strings.Join(records, "\n\n")+"\n"), 0o600))
	}
}

func explainAfter(t *testing.T, setup, script string, how session.ExplainOptions) (report *explain.Report) {
	s, err := session.New(session.Options{Threads: 1}) // the order of rows bears on their compressed size
	must(t, err)
	defer func() { must(t, s.Close()) }()
	must(t, s.DryRun(t.Context(), func(d *session.DryRun) error {
		must(t, d.Prepare(t.Context(), setup))
		return d.EachQuery(t.Context(), script, true, func(st *session.Statement) error {
			explanation, err := st.Explain(t.Context(), how)
			if err == nil {
				report = explanation.Report
			}
			return err
		})
	}))
	return report
}

func labelled(t *testing.T, report *explain.Report, labels []string) (kept string) {
	var text strings.Builder
	must(t, report.WriteText(&text))
	for line := range strings.Lines(text.String()) {
		line, _, _ = strings.Cut(strings.Trim(line, " │├└─\n"), "  [")
		label, rest, _ := strings.Cut(line, " ")
		isSize := strings.IndexAny(strings.TrimSpace(rest), "0123456789") == 0
		if strings.HasSuffix(label, "Join") && !strings.HasPrefix(label, "spark.") || slices.Contains(labels, label) && !isSize {
			kept += "\n" + line
		}
	}
	return kept
}

func TestShuffles(t *testing.T) {
	replay(t, "testdata/spark/shuffles.test", session.ExplainOptions{}, "left", "right", "input")
}

func TestCollatedKeys(t *testing.T) {
	replay(t, "testdata/spark/collations.test", session.ExplainOptions{}, "left", "right", "input")
}

func TestAdaptiveExecution(t *testing.T) {
	replay(t, "testdata/spark/adaptive.test", session.ExplainOptions{Analyze: true}, "spark", "skew", "final", "doubt")
}

func TestLongChainsSayWhatIsNotFollowed(t *testing.T) {
	const setup = "SET spark.sql.autoBroadcastJoinThreshold=-1; CREATE TABLE t AS SELECT id k FROM range(3)"
	for joins, want := range map[int]string{32: "", 33: "not tried for more than 32 joins", 129: "not followed for more than 128 joins"} {
		report := explainAfter(t, setup, "SELECT * FROM t"+strings.Repeat(" FULL JOIN t USING (k)", joins), session.ExplainOptions{Analyze: true})
		doubts := strings.Join(report.Joins[0].Adaptive.Doubts, "; ")
		if len(*report.SparkFinal) != joins || !strings.HasSuffix(doubts, want) || want == "" && doubts != "" {
			t.Errorf("%d joins: got %d final ones and the doubts %q, want %q", joins, len(*report.SparkFinal), doubts, want)
		}
	}
}
