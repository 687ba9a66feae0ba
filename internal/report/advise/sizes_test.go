package advise_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/session"
)

// TestSizes runs cases with the tables of sizes/catalog.json: alone, and over a warehouse that has samples of them.
func TestSizes(t *testing.T) {
	warehouse := t.TempDir()
	s, err := session.New(session.Options{Warehouse: warehouse})
	if err != nil {
		t.Fatal(err)
	}
	for st := range s.Statements(read(t, "testdata/sizes/samples.sql")) {
		if err := st.Exec(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	for name, options := range map[string]session.Options{"alone.txt": {}, "sampled.txt": {Warehouse: warehouse, Samples: true}} {
		t.Run(name, func(t *testing.T) {
			for record := range strings.SplitSeq(read(t, filepath.Join("testdata/sizes", name)), "\n\n") {
				script, expectations, _ := strings.Cut(record, "\n----")
				checkReport(t, script, expectations, examineSized(t, options, script))
			}
		})
	}
}

func examineSized(t *testing.T, options session.Options, script string) *finding.Report {
	s, err := session.New(options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	if err := s.AddCatalog(strings.NewReader(read(t, "testdata/sizes/catalog.json"))); err != nil {
		t.Fatal(err)
	}
	report := finding.NewReport()
	err = s.EachQuery(t.Context(), "USE dw;\n"+script, func(st *session.Statement) error {
		advice, _, err := st.Advise(t.Context(), advise.Options{})
		if err == nil {
			report.Add("", advice)
		}
		return err
	})
	if err != nil {
		t.Fatalf("%s\n%v", script, err)
	}
	return report
}

// checkReport takes the lines that runCases does, but for "fixed:".
func checkReport(t *testing.T, script, expectations string, report *finding.Report) {
	var text strings.Builder
	if err := report.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	var want, got string
	for line := range strings.Lines(strings.TrimSpace(expectations)) {
		kind, rest, isText := strings.Cut(strings.TrimSpace(line), ": ")
		if !isText {
			want += kind + "; "
		} else if strings.Contains(text.String(), rest) != (kind == "has") {
			t.Errorf("%s\nwant a report that %s %q, got\n%s", script, kind, rest, &text)
		}
	}
	for _, f := range report.Findings {
		got += string(f.Level) + " " + string(f.Code) + "; "
	}
	if got != want {
		t.Errorf("%s\nwant %q, got\n%s", script, want, &text)
	}
}
