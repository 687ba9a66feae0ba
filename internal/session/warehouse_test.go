package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// sample was written by the first Tenon that had a warehouse, from the script beside it. It must never be written again.
const sample = "testdata/warehouse-v1"

var sampleRows = map[string][]string{
	"USE dw; SELECT current_database()":                        {"'dw'"},
	"SELECT id, region, day FROM dw.sales ORDER BY id":         {"1 'N  ' DATE '2025-03-01'", "2 'S  ' DATE '2025-03-02'", "3 'W  ' NULL"},
	"SELECT sum(amount), max(buyer.name) FROM dw.sales":        {"6.50 'ann'"},
	"SELECT * FROM notes":                                      {"1 'none'"},
	"SELECT * FROM legacy":                                     {"7"},
	"SELECT * FROM dw.totals":                                  {"3 NULL"},
	"SELECT dw.twice(), dw.twice(4)":                           {"2 8"},
	"SELECT * FROM dw.upto(2)":                                 {"0", "1"},
	"SET spark.sql.caseSensitive=true; SELECT * FROM `Legacy`": {"8"},
}

func expectSampleRows(t *testing.T, folder string, fault func(storage.Op, string) error) {
	t.Helper()
	for query, want := range sampleRows {
		if got, err := inWarehouse(t, folder, fault, query); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %q, %v", query, got, err)
		}
	}
}

func copyOfSample(t *testing.T) string {
	folder := filepath.Join(t.TempDir(), "wh")
	check(t, os.CopyFS(folder, os.DirFS(sample)))
	return folder
}

func TestTheStoredSampleIsReadWithoutAChange(t *testing.T) {
	folder := copyOfSample(t)
	before := snapshot(t, folder)
	expectSampleRows(t, folder, func(op storage.Op, path string) error {
		if !slices.Contains([]storage.Op{storage.OpList, storage.OpOpen, storage.OpRead, storage.OpLock}, op) {
			t.Errorf("a query made operation %d on %s", op, path)
		}
		return nil
	})
	if snapshot(t, folder) != before {
		t.Error("queries changed the warehouse")
	}
}

func TestACopyLeavesTheOriginalAlone(t *testing.T) {
	original, copied := copyOfSample(t), t.TempDir()
	_, err := inWarehouse(t, original, nil, "ALTER TABLE notes SET TBLPROPERTIES ('a' = 'b'); ALTER TABLE dw.sales SET TBLPROPERTIES ('a' = 'b')")
	check(t, err)
	check(t, os.CopyFS(copied, os.DirFS(original)))
	before := snapshot(t, original)
	_, err = inWarehouse(t, copied, nil, "INSERT OVERWRITE notes VALUES (2, 'x'); INSERT INTO dw.sales TABLE dw.sales; DROP DATABASE dw CASCADE")
	if check(t, err); snapshot(t, original) != before {
		t.Error("the original has changed")
	}
}

func TestAViewThatNoLongerParsesCanBeDropped(t *testing.T) {
	folder := copyOfSample(t)
	path := filepath.Join(folder, storage.MetadataFolder, "tables/dw/totals.json")
	text, err := os.ReadFile(path)
	check(t, err)
	check(t, os.WriteFile(path, []byte(strings.Replace(string(text), "SELECT", "CHOOSE", 1)), 0o666))
	if _, err := inWarehouse(t, folder, nil, "TABLE dw.totals"); err == nil || !strings.Contains(err.Error(), "can no longer be read") {
		t.Errorf("got %v", err)
	}
	for _, script := range []string{"USE dw; SHOW TABLES; SHOW VIEWS", "DROP VIEW dw.totals"} {
		_, err = inWarehouse(t, folder, nil, script)
		check(t, err)
	}
}

func TestAPlannedQueryKeepsItsRows(t *testing.T) {
	for _, folder := range []string{"", t.TempDir()} {
		s := newSession(t, session.Options{Warehouse: folder})
		for _, change := range changes {
			_, err := rowsOf(t.Context(), s, "DROP DATABASE IF EXISTS d CASCADE; DROP TABLE IF EXISTS e; RESET;"+
				strings.ReplaceAll(stocked, "ROOT", filepath.ToSlash(t.TempDir())))
			check(t, err)
			for st := range s.Statements("SELECT assert_true(sum(a) = 30) FROM (TABLE d.t UNION ALL TABLE e UNION ALL SELECT a, 0 FROM d.log)") {
				result, err := st.Run(t.Context())
				check(t, err)
				_, err = rowsOf(t.Context(), s, change)
				check(t, err)
				check(t, result.Read(t.Context(), func(*vector.Batch) error { return nil }))
			}
		}
	}
}

// Each overwrite leaves rows that are all alike, so a mix of two shows.
func TestQueriesBesideOverwrites(t *testing.T) {
	const query = "SELECT count(*), count(DISTINCT a) FROM (SELECT a FROM t WHERE p = 0 UNION ALL SELECT a FROM t WHERE p > 0)"
	folder := t.TempDir()
	writer, other := newSession(t, session.Options{Warehouse: folder}), newSession(t, session.Options{Warehouse: folder})
	_, err := rowsOf(t.Context(), writer, "CREATE TABLE t USING parquet PARTITIONED BY (p) AS SELECT 0 AS a, id AS p FROM range(4)")
	check(t, err)
	done := make(chan struct{})
	var readers sync.WaitGroup
	for _, s := range []*session.Session{writer, other} {
		readers.Go(func() {
			for {
				rows, err := rowsOf(t.Context(), s, query)
				excused := s == other && err != nil && strings.Contains(err.Error(), "while this statement")
				if !excused && (err != nil || !slices.Equal(rows, []string{"4 1"})) {
					t.Errorf("got %v, %v", rows, err)
					return
				}
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	for i := 1; i <= 20 && err == nil; i++ {
		form := []string{"INSERT OVERWRITE t", "CREATE OR REPLACE TABLE t USING parquet PARTITIONED BY (p) AS"}[i%2]
		_, err = rowsOf(t.Context(), writer, fmt.Sprintf("%s SELECT %d AS a, id AS p FROM range(4)", form, i))
	}
	close(done)
	readers.Wait()
	check(t, err)
}
