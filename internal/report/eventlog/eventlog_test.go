package eventlog

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/eventlog/logfile"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

var rewrite = flag.Bool("update", false, "rewrite what the stored logs are expected to give")

// secret is what job.py puts wherever a job might hold one.
const secret = "hunter2"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func adviseOn(t testing.TB, path string) *finding.Report {
	t.Helper()
	report := finding.NewReport()
	advisor := New(report, check.DefaultFloors)
	for _, log := range must(logfile.Find(t.Context(), &storage.Store{}, path)) {
		if err := advisor.Read(t.Context(), log); err != nil {
			t.Fatal(err)
		}
	}
	advisor.Close()
	return report
}

func linesOf(name string) []string {
	return slices.Collect(strings.Lines(string(must(zstd.DecodeTo(nil, must(os.ReadFile("testdata/"+name+".zstd")))))))
}

func adviseOnLines(t *testing.T, name string, lines []string) *finding.Report {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(strings.Join(lines, "")), 0o600); err != nil {
		t.Fatal(err)
	}
	return adviseOn(t, path)
}

func codesOf(report *finding.Report, keep func(finding.Finding) bool) (codes []string) {
	for _, f := range report.Findings {
		if keep == nil || keep(f) {
			codes = append(codes, fmt.Sprintf("%s %s", f.Level, f.Code))
		}
	}
	slices.Sort(codes)
	return codes
}

// summary has a line for each join, with nothing that depends on time.
func summary(report *finding.Report) string {
	rows := func(n *int64) string {
		if n == nil {
			return "?"
		}
		return fmt.Sprint(*n)
	}
	var lines []string
	for i, r := range report.Runs {
		final := "no join"
		if r.Final != nil {
			final = r.Final.Strategy
		}
		lines = append(lines, fmt.Sprintf("%02d %s: %s %s, then %s on %s: %s %s with %s %s gives %s, %s %v\n",
			r.Execution.ID, r.Execution.Description, r.First.Type, r.First.Strategy, final, cmp.Or(strings.Join(r.Keys, ", "), r.Condition),
			r.Left.Tables, rows(r.Left.Rows), r.Right.Tables, rows(r.Right.Rows), rows(r.Rows), r.State,
			codesOf(report, func(f finding.Finding) bool { return f.Join != nil && *f.Join == i })))
	}
	slices.Sort(lines)
	return fmt.Sprintln(strings.Join(lines, "")+report.Checked.String(), codesOf(report, func(f finding.Finding) bool { return f.Join == nil }))
}

func printed(report *finding.Report) string {
	var text bytes.Buffer
	if err := cmp.Or(report.WriteText(&text), report.WriteJSON(&text)); err != nil {
		panic(err)
	}
	for _, f := range report.Findings {
		text.WriteString(f.Subject)
	}
	return text.String()
}

func TestStoredLogs(t *testing.T) {
	logs := must(filepath.Glob("testdata/*.zstd"))
	if len(logs) == 0 {
		t.Fatal("no stored logs")
	}
	for _, log := range logs {
		if testing.Short() && strings.HasSuffix(log, "3.5.zstd") {
			continue
		}
		report, expected := adviseOn(t, log), strings.TrimSuffix(log, ".zstd")+".txt"
		got := summary(report)
		if *rewrite {
			if err := os.WriteFile(expected, []byte(got), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want := string(must(os.ReadFile(expected))); got != want {
			t.Errorf("%s gives\n%s\nwant\n%s", log, got, want)
		}
		if strings.Contains(printed(report), secret) {
			t.Errorf("%s: a secret is printed", log)
		}
		if !slices.IsSortedFunc(report.Runs, func(a, b *finding.Run) int { return cmp.Compare(b.Tasks.Milliseconds, a.Tasks.Milliseconds) }) {
			t.Errorf("%s: the joins are not ranked by their time", log)
		}
	}
}

var troubles = []string{"warning nested-loop", "warning row-explosion", "warning skew"}

func TestSparkWritesLogs(t *testing.T) {
	python := os.Getenv("TENON_SPARK_PYTHON")
	if python == "" {
		t.Skip("needs a Python with pyspark: set TENON_SPARK_PYTHON")
	}
	folder := t.TempDir()
	job := exec.CommandContext(t.Context(), python, must(filepath.Abs("testdata/live.py")), folder)
	job.Dir = t.TempDir()
	if said, err := job.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	report := adviseOn(t, folder)
	troubled := codesOf(report, func(f finding.Finding) bool { return f.Execution != nil && f.Execution.Application == "troubled" })
	if !slices.Equal(troubled, troubles) || len(report.Findings) != len(troubles) || report.Checked.String() != "checked 4 of 4 joins in 2 logs" {
		t.Errorf("want %v for the troubled job and nothing for the healthy one, got\n%s", troubles, summary(report))
	}
	if strings.Contains(printed(report), secret) {
		t.Error("a secret is printed")
	}
}

func TestSubjectsOutlastARun(t *testing.T) {
	subjects := func(report *finding.Report) (all []string) {
		for _, f := range report.Findings {
			all = append(all, fmt.Sprint(f.Code, " ", f.Subject))
		}
		return slices.Sorted(slices.Values(all))
	}
	older, newer := subjects(adviseOn(t, "testdata/troubled-3.5.zstd")), subjects(adviseOn(t, "testdata/troubled-4.1.zstd"))
	if len(older) != len(troubles) || !slices.Equal(older, newer) {
		t.Errorf("one job gives %q and then %q", older, newer)
	}
}
