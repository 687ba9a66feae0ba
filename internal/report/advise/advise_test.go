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

// The examples among keys that are equally common must not depend on which of them a thread delivers first.
func TestTiesDoNotDependOnTheOrderOfRows(t *testing.T) {
	describe := func(numbers string) string {
		side := "(SELECT id % 50 k, concat(repeat('0', id div 50), id % 50) s FROM " + numbers + ")"
		report, _ := examine(t, "SELECT * FROM "+side+" a JOIN "+side+" b ON a.k = b.s")
		if len(report.Findings) != 2 {
			t.Fatalf("want key-cast and row-explosion, got %v", report.Findings)
		}
		return fmt.Sprint(report.Findings[0].Evidence, report.Findings[1].Evidence, joinsIn(report)[0].Left.HotKeys)
	}
	if up, down := describe("range(1000)"), describe("range(999, -1, -1)"); up != down {
		t.Errorf("ascending rows give\n%s\nand descending ones\n%s", up, down)
	}
}

// checkPromise checks that the fixed script is planned as promised, and has nothing left to fix.
func checkPromise(t *testing.T, before *advise.Report, fixed string) {
	after, again := examine(t, fixed)
	if again != fixed {
		t.Errorf("a second fix changed\n%s\nto\n%s", fixed, again)
	}
	was, is := joinsIn(before), joinsIn(after)
	if len(is) != len(was) {
		t.Fatalf("%s\nhas %d joins, not %d", fixed, len(is), len(was))
	}
	for i, join := range is {
		if promised := was[i].AfterFix; join.Planned != promised {
			t.Errorf("%s\nis planned as %s, not %s", fixed, join.Planned, promised)
		}
	}
}

func joinsIn(report *advise.Report) (joins []advise.Join) {
	for _, query := range report.Queries {
		joins = append(joins, query.Joins...)
	}
	return joins
}
