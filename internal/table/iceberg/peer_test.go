package iceberg_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func openEngine(t *testing.T) *tenon.Engine {
	engine, err := tenon.Open(tenon.Options{Threads: 2, Settings: map[string]string{"spark.sql.session.timeZone": "UTC"}})
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	return engine
}

// query returns the columns with their types, and then the rows in sorted order.
func query(t *testing.T, engine *tenon.Engine, sql string) (lines []string) {
	t.Helper()
	records, err := engine.Query(t.Context(), sql)
	must(t, err)
	defer records.Release()
	for records.Next() {
		record := records.RecordBatch()
		for row := range int(record.NumRows()) {
			var values []string
			for _, column := range record.Columns() {
				values = append(values, column.ValueStr(row))
			}
			lines = append(lines, strings.Join(values, "|"))
		}
	}
	must(t, records.Err())
	slices.Sort(lines)
	var columns []string
	for _, f := range records.Schema().Fields() {
		columns = append(columns, f.Name+" "+f.Type.Name())
	}
	return append([]string{strings.Join(columns, "|")}, lines...)
}

func TestPeerRowsArePyIcebergs(t *testing.T) {
	python := os.Getenv("TENON_TEST_ICEBERG_PYTHON")
	if python == "" {
		t.Skip("needs PyIceberg: set TENON_TEST_ICEBERG_PYTHON to an interpreter that has pyiceberg, pyarrow and sqlalchemy")
	}
	var log strings.Builder
	command := exec.CommandContext(t.Context(), python, "testdata/peer.py", t.TempDir())
	command.Stderr = &log
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}
	var cases []struct {
		Query, Rows string
		Skips       bool
	}
	if must(t, json.Unmarshal(output, &cases)); len(cases) == 0 {
		t.Fatal("the script gave no cases")
	}
	engine := openEngine(t)
	for _, c := range cases {
		got, want := query(t, engine, c.Query), query(t, engine, "SELECT * FROM parquet.`"+c.Rows+"`")
		if !slices.Equal(got, want) {
			t.Errorf("%s\ngot %d rows, starting\n%s\nwant %d\n%s", c.Query, len(got)-1, head(got), len(want)-1, head(want))
		}
		if !c.Skips {
			continue
		}
		plan, err := engine.Explain(t.Context(), c.Query)
		must(t, err)
		if text := plan.Text; len(want) == 1 || !strings.Contains(text, " skipped") || strings.Contains(text, " 0 skipped") {
			t.Errorf("%s\nshould have rows and skip files, but has %d and the plan\n%s", c.Query, len(want)-1, text)
		}
	}
}

func head(lines []string) string { return strings.Join(lines[:min(len(lines), 12)], "\n") }
