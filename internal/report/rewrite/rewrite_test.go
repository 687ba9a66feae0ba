package rewrite_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/report/advise"
	"github.com/tenon-sql/tenon/internal/report/check"
	"github.com/tenon-sql/tenon/internal/report/finding"
	"github.com/tenon-sql/tenon/internal/session"
)

var seeds = flag.Int("seeds", 4, "how many sets of other rows each rewrite is run on")

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func open(t *testing.T, setup string) *session.Session {
	s, err := session.New(session.Options{Substitute: true, Threads: 1})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	for st := range s.Statements(setup) {
		must(t, st.Exec(t.Context()))
	}
	return s
}

// examine returns the report on a script, and the script after --fix.
func examine(t *testing.T, s *session.Session, script string) (*finding.Report, string) {
	report := finding.NewReport()
	var edits []finding.Edit
	must(t, s.EachQuery(t.Context(), script, func(st *session.Statement) error {
		advice, _, err := st.Advise(t.Context(), advise.Options{Floors: &check.Floors{}, Rewrite: true})
		if err == nil {
			report.Add("", advice)
			edits = append(edits, advice.Edits...)
		}
		return err
	}))
	return report, finding.Apply(script, 0, edits)
}

// resultOf returns the columns of a script's last statement, and then its rows in order.
func resultOf(t *testing.T, s *session.Session, script string) (lines []string) {
	for st := range s.Statements(script) {
		if !st.Last {
			must(t, st.Exec(t.Context()))
			continue
		}
		result, err := st.Run(t.Context())
		must(t, err)
		must(t, result.Read(t.Context(), func(b *vector.Batch) error {
			for row := range b.Len {
				var line strings.Builder
				for _, v := range b.Cols {
					line.WriteString(spell.Literal(v.Type, v.Value(row)) + "|")
				}
				lines = append(lines, line.String())
			}
			return nil
		}))
		slices.Sort(lines)
		for _, field := range result.Fields {
			lines = append(lines, field.Name+" "+field.Type.SQL())
		}
	}
	return lines
}

// TestCases takes cases between blank lines. Each is a script over the tables of measured.sql, "----", and then a line for each
// finding: the kind of its rewrite, "no:" with some of the reason, or "none". "has:" and "lacks:" give text of the report.
// The script after --fix must then give the same result on rows that the rewrite has not seen.
func TestCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/cases/*.txt")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	measured := open(t, read(t, "testdata/measured.sql"))
	others := make([]*session.Session, *seeds)
	if testing.Short() {
		others = others[:1]
	}
	for seed := range others {
		others[seed] = open(t, fmt.Sprintf("SET seed = %d;\n%s; CACHE TABLE picked", seed+1, read(t, "testdata/other.sql")))
	}
	for _, file := range files {
		cases := regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(read(t, file), "")
		for i, record := range strings.Split(strings.TrimSpace(cases), "\n\n") {
			if testing.Short() && i%4 > 0 {
				continue
			}
			t.Run(fmt.Sprint(filepath.Base(file), "/", i), func(t *testing.T) {
				script, expectations, _ := strings.Cut(record, "\n----\n")
				report, fixed := examine(t, measured, script)
				checkReport(t, script, report, expectations)
				applies := slices.ContainsFunc(report.Findings, func(f finding.Finding) bool { return f.Fixed })
				if applies != (fixed != script) {
					t.Fatalf("%s\nwas fixed as\n%s", script, fixed)
				}
				for seed, s := range others {
					if !applies {
						break
					}
					if before, after := resultOf(t, s, script), resultOf(t, s, fixed); !slices.Equal(before, after) {
						t.Fatalf("with the seed %d,\n%s\ngives\n%q\nand\n%s\ngives\n%q", seed+1, script, before, fixed, after)
					}
				}
			})
		}
	}
}

func checkReport(t *testing.T, script string, report *finding.Report, expectations string) {
	var text strings.Builder
	must(t, report.WriteText(&text))
	t.Log(&text)
	var want []string
	for line := range strings.SplitSeq(expectations, "\n") {
		if kind, rest, _ := strings.Cut(line, ": "); kind != "has" && kind != "lacks" {
			want = append(want, line)
		} else if strings.Contains(text.String(), rest) != (kind == "has") {
			t.Errorf("%s\nshould be such that it %s", script, line)
		}
	}
	rewritable := []finding.Code{finding.NestedLoop, finding.Skew, finding.NullKeys, finding.NotInNull}
	findings := slices.DeleteFunc(slices.Clone(report.Findings), func(f finding.Finding) bool { return !slices.Contains(rewritable, f.Code) })
	if !slices.EqualFunc(findings, want, func(f finding.Finding, want string) bool {
		if reason, refused := strings.CutPrefix(want, "no: "); refused {
			return f.Rewrite == nil && strings.Contains(f.NoRewrite, reason)
		}
		if f.Rewrite == nil {
			return want == "none" && f.NoRewrite == ""
		}
		return f.Rewrite.Kind == want && f.Rewrite.SameRows == (want != "not-exists") && (f.Rewrite.SameRows || !f.Fixed)
	}) {
		t.Errorf("%s\nwant %q", script, want)
	}
}
