package tenon_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/connect/remote"
	"github.com/tenon-sql/tenon/internal/session"
)

// Each testdata/scripts/NAME.out has the rows that Spark gives for the job NAME.sql, which is beside it or in examples.
// To record one, run TestSparkGivesTheScriptsTheirRows with -update.

func TestScriptsGiveSparksRows(t *testing.T) { checkScripts(t, "") }

func TestSparkGivesTheScriptsTheirRows(t *testing.T) { checkScripts(t, sparkAddress(t)) }

func sparkAddress(t *testing.T) string {
	address := os.Getenv("TENON_TEST_REMOTE")
	if address == "" {
		t.Skip("needs a Spark Connect server: set TENON_TEST_REMOTE")
	}
	return address
}

func checkScripts(t *testing.T, address string) {
	recordings, err := filepath.Glob("testdata/scripts/*.out")
	if len(recordings) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	for _, recording := range recordings {
		path := strings.TrimSuffix(recording, ".out") + ".sql"
		script, err := os.ReadFile(path)
		if os.IsNotExist(err) {
			script, err = os.ReadFile(filepath.Join("examples", filepath.Base(path)))
		}
		must(t, err)
		s := scriptSession(t, address)
		must(t, s.AddFolder(t.Context(), "examples/shop"))
		runs := 1
		if address == "" {
			runs = 2 // a job that is run again gives the same rows
		}
		for range runs {
			got := transcript(t, s, string(script))
			if *update && address != "" {
				must(t, os.WriteFile(recording, []byte(got), 0o600))
			}
			want, err := os.ReadFile(recording)
			if must(t, err); got != string(want) {
				t.Errorf("%s: got\n%s\nwant\n%s", path, got, want)
			}
		}
		transcript(t, s, "USE default; DROP DATABASE IF EXISTS shop CASCADE")
	}
}

func scriptSession(t *testing.T, address string) *session.Session {
	s, err := session.New(session.Options{
		Backend: remote.At(address), Substitute: true, TempDir: t.TempDir(),
		Settings: []session.Setting{{Key: "spark.sql.session.timeZone", Value: "UTC"}, {Key: "spark.sql.shuffle.partitions", Value: "4"}},
	})
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// transcript runs a script, and returns the sorted rows of each statement that has any, under its text.
func transcript(t *testing.T, s *session.Session, script string) string {
	t.Helper()
	var text strings.Builder
	for st := range s.Statements(script) {
		rows, err := rowsOf(t.Context(), st)
		must(t, err)
		if rows = (record{kind: "query"}).normal(rows); len(rows) > 0 {
			text.WriteString("-- " + strings.Join(strings.Fields(st.Source.Text), " ") + "\n" + strings.Join(rows, "\n") + "\n\n")
		}
	}
	return text.String()
}
