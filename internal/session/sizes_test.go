package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/optimize/estimate"
	"github.com/tenon-sql/tenon/internal/session"
)

// A file of testdata/sizes holds jobs, each under a line "== name", with a statement to a line. The line
//
//	? query => bytes | words
//
// is not run. It gives Spark 4.1.2's optimizedPlan().stats().sizeInBytes() for the query at that point,
// and perhaps some words of how Tenon derives that. The tables are CSV, as both write the same bytes of it.
func TestSizesAreSparks(t *testing.T) {
	paths, _ := filepath.Glob("testdata/sizes/*.test")
	if len(paths) == 0 {
		t.Fatal("there are no cases")
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		check(t, err)
		for _, job := range strings.Split("\n"+string(text), "\n== ")[1:] {
			name, lines, _ := strings.Cut(job, "\n")
			t.Run(name+"/run", func(t *testing.T) {
				script, verify := sizedScript(t, lines)
				for st := range newSession(t, session.Options{}).Statements(script) {
					check(t, st.Exec(t.Context()))
					verify(st)
				}
			})
			t.Run(name+"/dry run", func(t *testing.T) {
				script, verify := sizedScript(t, lines)
				check(t, newSession(t, session.Options{}).EachQuery(t.Context(), script, func(st *session.Statement) error {
					_, err := st.Plan(t.Context())
					verify(st)
					return err
				}))
			})
		}
	}
}

// sizedScript turns each question into an EXPLAIN, which fills no cache, and returns the check of its answer.
func sizedScript(t *testing.T, lines string) (script string, verify func(*session.Statement)) {
	var answers []string
	for line := range strings.Lines(strings.ReplaceAll(lines, "${dir}", filepath.ToSlash(t.TempDir()))) {
		if query, answer, asks := strings.Cut(strings.TrimSpace(line), " => "); asks {
			script, answers = script+"EXPLAIN "+strings.TrimPrefix(query, "? ")+";\n", append(answers, answer)
		} else if query != "" && query[0] != '#' {
			script += query + ";\n"
		}
	}
	t.Cleanup(func() {
		if len(answers) > 0 {
			t.Errorf("%d questions were not asked", len(answers))
		}
	})
	return script, func(st *session.Statement) {
		if !strings.Contains(st.Source.Text, "EXPLAIN ") {
			return
		}
		plan, err := st.Plan(t.Context())
		check(t, err)
		sizes, how := estimate.New(st.Settings()), ""
		for n := plan.Optimized.Root; n != nil; n = sizes.Of(n).From {
			how += sizes.Of(n).How() + "; "
		}
		bytes, words, _ := strings.Cut(answers[0], " | ")
		if got := sizes.Of(plan.Optimized.Root).Bytes.String(); got != bytes || !strings.Contains(how, words) {
			line, _ := st.Tree().Pos().LineColumn(st.Script)
			t.Errorf("statement %d, %s\n got %s | %s\nwant %s", line, strings.TrimSpace(st.Source.Text), got, how, answers[0])
		}
		answers = answers[1:]
	}
}

func TestADryRunStartsWithTheSessionsCache(t *testing.T) {
	s := newSession(t, session.Options{})
	expectNumber(t, s, "CREATE TEMP VIEW r AS SELECT id FROM range(100); CACHE TABLE v AS SELECT id FROM r WHERE id < 10; SELECT 1", 1)
	script, verify := sizedScript(t, "? TABLE v => 80 | cached\n? SELECT id FROM r WHERE id < 10 => 80 | cached\nUNCACHE TABLE v\n? TABLE v => 800")
	check(t, s.EachQuery(t.Context(), script, func(st *session.Statement) error { verify(st); return nil }))
	script, verify = sizedScript(t, "? TABLE v => 80 | cached")
	for st := range s.Statements(script) {
		verify(st)
	}
}
