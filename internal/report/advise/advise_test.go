package advise_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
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
func examine(t *testing.T, options advise.Options, script string) (*finding.Report, string) {
	s, err := session.New(session.Options{Substitute: true})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.AddCatalog(strings.NewReader(read(t, "testdata/catalog.json"))); err != nil {
		t.Fatal(err)
	}
	report, script := finding.NewReport(), read(t, "testdata/setup.sql")+script
	var edits []finding.Edit
	reviewer := session.Reviewer{Unchecked: func(advice *finding.Advice) { report.Add("", advice) }}
	reviewer.Examine = func(st *session.Statement) error {
		advice, _, err := st.Advise(t.Context(), options)
		if err == nil {
			report.Add("", advice)
			edits = append(edits, advice.Edits...)
		}
		return err
	}
	err = s.DryRun(t.Context(), func(d *session.DryRun) error {
		return d.Review(reviewer).Take(t.Context(), session.Script{Text: script, Last: true})
	})
	if err := errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	return report, strings.TrimPrefix(finding.Apply(script, 0, edits), read(t, "testdata/setup.sql"))
}

// TestCases runs each file of cases. Those in the folder "floorless" have no floors, so that few rows show each level.
func TestCases(t *testing.T) {
	for folder, options := range map[string]advise.Options{"floorless": {Floors: &check.Floors{}}, "default": {}} {
		files, _ := filepath.Glob(filepath.Join("testdata", folder, "*.txt"))
		if len(files) == 0 {
			t.Fatalf("no cases in %s", folder)
		}
		for _, file := range files {
			t.Run(folder+"/"+filepath.Base(file), func(t *testing.T) { runCases(t, options, read(t, file)) })
		}
	}
}

// runCases takes cases between blank lines. Each is a script with the views of setup.sql, "----", and then lines of these kinds:
// the findings as "level code", "has:" or "lacks:" with text of the report, and "fixed:" with the last line of the script after --fix.
// Statements before the first case start each script.
func runCases(t *testing.T, options advise.Options, file string) {
	cases := regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(file, "")
	records, preamble := strings.Split(strings.TrimSpace(cases), "\n\n"), ""
	if !strings.Contains(records[0], "\n----") {
		preamble, records = records[0]+"\n", records[1:]
	}
	for i, record := range records {
		script, expectations, _ := strings.Cut(preamble+record, "\n----")
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			report, fixed := examine(t, options, script)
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
				case "lacks":
					if strings.Contains(text.String(), rest) {
						t.Errorf("%s\nhas %q:\n%s", script, rest, &text)
					}
				case "fixed":
					if !strings.HasSuffix("\n"+fixed, "\n"+rest) {
						t.Errorf("%s\nwas fixed as\n%s", script, fixed)
					}
					checkPromise(t, options, report, fixed)
				case "":
				default:
					want = append(want, line)
				}
			}
			for _, f := range report.Findings {
				got = append(got, fmt.Sprint(f.Level, " ", f.Code))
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
		report, _ := examine(t, advise.Options{}, "SELECT * FROM "+side+" a JOIN "+side+" b ON a.k = b.s")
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
func checkPromise(t *testing.T, options advise.Options, before *finding.Report, fixed string) {
	after, again := examine(t, options, fixed)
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

func joinsIn(report *finding.Report) (joins []finding.Join) {
	for _, query := range report.Queries {
		joins = append(joins, query.Joins...)
	}
	return joins
}
