package advise_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/session"
)

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// examine returns the report on a script, and the script after --fix.
func examine(t *testing.T, script string) (*advise.Report, string) {
	s, err := session.New(session.Options{Substitute: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.AddCatalog(strings.NewReader(read(t, "testdata/catalog.json"))); err != nil {
		t.Fatal(err)
	}
	report, script := advise.NewReport(), read(t, "testdata/setup.sql")+script
	var edits []advise.Edit
	err = s.EachQuery(t.Context(), script, func(st *session.Statement) error {
		advice, _, err := st.Advise(t.Context())
		if err == nil {
			report.Add("", advice)
			edits = append(edits, advice.Edits...)
		}
		return err
	})
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	return report, strings.TrimPrefix(advise.Apply(script, 0, edits), read(t, "testdata/setup.sql"))
}

func TestCases(t *testing.T) {
	cases := regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(read(t, "testdata/cases.txt"), "")
	for i, record := range strings.Split(strings.TrimSpace(cases), "\n\n") {
		script, expectations, _ := strings.Cut(record, "\n----")
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			report, fixed := examine(t, script)
			var text strings.Builder
			if err := report.WriteText(&text); err != nil {
				t.Fatal(err)
			}
			var want, got []string
			for line := range strings.SplitSeq(strings.TrimSpace(expectations), "\n") {
				switch kind, rest, _ := strings.Cut(line, ": "); kind {
				case "has":
					if !strings.Contains(text.String(), rest) {
						t.Errorf("%s\nlacks %q:\n%s", script, rest, &text)
					}
				case "fixed":
					if !strings.HasSuffix("\n"+fixed, "\n"+rest) {
						t.Errorf("%s\nwas fixed as\n%s", script, fixed)
					}
					checkPromise(t, report, fixed)
				case "":
				default:
					want = append(want, line)
				}
			}
			for _, finding := range report.Findings {
				got = append(got, string(finding.Level)+" "+finding.Code)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%s\nwant %v, got\n%s", script, want, &text)
			}
		})
	}
}

// checkPromise checks that the fixed script is planned as promised, and has nothing left to fix.
func checkPromise(t *testing.T, before *advise.Report, fixed string) {
	after, again := examine(t, fixed)
	if again != fixed {
		t.Errorf("a second fix changed\n%s\nto\n%s", fixed, again)
	}
	for i, join := range after.Queries[0].Joins {
		if promised := before.Queries[0].Joins[i].AfterFix; join.Planned != promised {
			t.Errorf("%s\nis planned as %s, not %s", fixed, join.Planned, promised)
		}
	}
}
