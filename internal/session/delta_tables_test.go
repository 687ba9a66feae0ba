package session_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func TestANameGivenToALogMustAgreeWithIt(t *testing.T) {
	s := newScene(t, session.Options{}, map[string]string{"plain/a.csv": "1\n"})
	s.gives("CREATE TABLE delta.`$/t` (p INT, n BIGINT NOT NULL) PARTITIONED BY (p) TBLPROPERTIES ('a' = 'b'); INSERT INTO delta.`$/t` VALUES (1, 2);"+
		"CREATE TABLE found LOCATION '$/t'; CREATE TABLE IF NOT EXISTS delta.`$/t` (other INT);"+
		"CREATE TABLE spelled (n BIGINT NOT NULL, p INT) USING delta PARTITIONED BY (p) OPTIONS (path '$/t') TBLPROPERTIES ('a' = 'b');"+
		"SELECT found.n + spelled.n FROM found, spelled", 4)
	for clauses, want := range map[string]string{
		"(p INT, n BIGINT) USING delta PARTITIONED BY (p) LOCATION '$/t'":       "DELTA_CREATE_TABLE_SCHEME_MISMATCH",
		"(p INT, n INT NOT NULL) USING delta PARTITIONED BY (p) LOCATION '$/t'": "n is bigint there",
		"(p INT, n BIGINT NOT NULL) USING delta LOCATION '$/t'":                 "WITH_DIFFERENT_PARTITIONING",
		"USING delta LOCATION '$/t' TBLPROPERTIES ('a' = 'c')":                  "WITH_DIFFERENT_PROPERTY",
		"USING delta LOCATION '$/t' AS SELECT 1 AS n":                           "WITH_NON_EMPTY_LOCATION",
		"(n INT) USING delta LOCATION '$/plain'":                                "WITH_NON_EMPTY_LOCATION",
		"USING delta LOCATION '$/plain'":                                        "WITHOUT_TXN_LOG",
		"USING delta LOCATION '$/none'":                                         "WITHOUT_SCHEMA",
		"(n INT) USING delta LOCATION '$/t/inside'":                             "inside the Delta table",
		"(n INT) USING delta LOCATION '$/house/_tenon-metadata/x'":              "the warehouse",
		"(n BIGINT) USING parquet LOCATION '$/t'":                               "is a Delta table",
		"USING iceberg LOCATION '$/t'":                                          "Iceberg",
	} {
		s.fails("CREATE TABLE refused "+clauses, want)
	}
	s.fails("CREATE TABLE delta.`$/t` (n INT)", "ALREADY_EXISTS")
	s.fails("CREATE TABLE delta.`$/t/inside` (n INT)", "inside the Delta table")
	s.fails("CREATE TABLE delta.`$/u` (n INT) USING parquet", "cannot be USING parquet")
	s.fails("REPLACE TABLE delta.`$/u` (n INT)", "NOT_FOUND")
	s.fails("ALTER TABLE delta.`$/t` RENAME TO u", "is a path")
	s.fails("ANALYZE TABLE delta.`$/t` COMPUTE STATISTICS", "NOT_SUPPORTED_COMMAND_FOR_V2_TABLE")
	s.fails("DROP TABLE delta.`$/t`; DROP TABLE delta.`$/u`", "/u;")
	s.has("t/_delta_log/*.json", 2)

	// What is done by the path shows under each name, and dropping a name keeps the files.
	s.gives("ALTER TABLE delta.`$/t` ADD COLUMN m BIGINT; INSERT INTO found VALUES (1, 3, 4); DROP TABLE found; SELECT sum(m) FROM spelled", 4)
	s.gives("CREATE OR REPLACE TABLE delta.`$/t` AS SELECT sum(n) AS total FROM spelled; SELECT total FROM spelled", 5)
	s.gives("CREATE OR REPLACE TABLE delta.`$/t` (total BIGINT) USING delta; SELECT count(*) FROM spelled", 0)
	if rows, err := rowsOf(t.Context(), s.session, "SHOW COLUMNS IN spelled"); err != nil || !slices.Equal(rows, []string{"'total'"}) {
		t.Errorf("got %q, %v", rows, err)
	}
	s.has("t/p=1/*.parquet", 2)
}

func TestAManagedTableOwnsOnlyItsOwnLog(t *testing.T) {
	s := newScene(t, session.Options{}, map[string]string{"other/_delta_log/0.json": "{}"})
	s.gives("CREATE TABLE t USING delta AS SELECT 1L AS n; TABLE t", 1)
	check(t, os.Rename(s.folder+"/other", s.folder+"/house/t/other"))
	s.fails("DROP TABLE t", "other is a Delta table")
	check(t, os.Rename(s.folder+"/house/t/other", s.folder+"/other"))
	s.gives("CREATE TABLE same LOCATION '$/house/t'; DROP TABLE t; TABLE same", 1)

	// A table whose log has gone can be dropped, and nothing else.
	s.gives("CREATE TABLE u USING delta AS SELECT 2L AS n; TABLE u", 2)
	check(t, os.RemoveAll(s.folder+"/house/u/_delta_log"))
	s.fails("TABLE u", "default.u")
	s.fails("CREATE OR REPLACE TABLE u USING delta AS SELECT 3L AS n", "Delta table")
	s.gives("DROP TABLE u; SELECT 0L", 0)
	s.has("house/u", 0)
}

func TestOfRacingCreatesOneMakesTheTable(t *testing.T) {
	for _, head := range []string{"t USING delta", "t USING delta LOCATION '$/t'", "t USING delta LOCATION '$/t#'", "t# USING delta LOCATION '$/t'", "delta.`$/t`"} {
		folder := filepath.ToSlash(t.TempDir())
		var made atomic.Int64
		var racers sync.WaitGroup
		for i := range 4 {
			s := newSession(t, session.Options{Warehouse: folder + "/house"})
			racers.Go(func() {
				statement := "CREATE TABLE " + strings.NewReplacer("$", folder, "#", fmt.Sprint(i)).Replace(head) + " AS SELECT 1 AS n"
				if _, err := rowsOf(t.Context(), s, statement); err == nil {
					made.Add(1)
				}
			})
		}
		racers.Wait()
		external, _ := filepath.Glob(folder + "/t*/_delta_log/*.json")
		managed, _ := filepath.Glob(folder + "/house/t/_delta_log/*.json")
		if commits := append(external, managed...); made.Load() != 1 || len(commits) != 1 {
			t.Errorf("%s: %d succeeded, and left %v", head, made.Load(), commits)
		}
	}
}

func TestCreateIfNotExistsYieldsToARacer(t *testing.T) {
	folder := filepath.ToSlash(t.TempDir())
	table := "delta.`" + folder + "/t`"
	var race sync.Once
	got, err := inWarehouse(t, folder+"/house", func(_ storage.Op, path string) (err error) {
		if strings.HasSuffix(path, ".parquet") {
			race.Do(func() { _, err = inWarehouse(t, folder+"/other", nil, "CREATE TABLE "+table+" AS SELECT 1 AS n") })
		}
		return err
	}, "CREATE TABLE IF NOT EXISTS "+table+" AS SELECT 2 AS n; TABLE "+table)
	if err != nil || !slices.Equal(got, []string{"1"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

// These statements are one commit to the log. One that fails may leave files which the log does not name.
func TestCommitsOfDefinitionsAreWholeOrAbsent(t *testing.T) {
	t.Parallel()
	saved := t.TempDir()
	_, err := inWarehouse(t, saved+"/house", nil, "CREATE TABLE t USING delta AS SELECT 1 AS a")
	check(t, err)
	for statement, after := range map[string]string{
		"CREATE OR REPLACE TABLE t USING delta AS SELECT a + 1 AS b FROM t": "2",
		"ALTER TABLE t ADD COLUMN b INT":                                    "1 NULL",
		"CREATE TABLE delta.`$/u` AS SELECT 3 AS a":                         "3",
	} {
		for at := int64(1); ; at++ {
			folder := filepath.ToSlash(t.TempDir())
			run := func(fault func(storage.Op, string) error, script string) ([]string, error) {
				return inWarehouse(t, folder+"/house", fault, strings.ReplaceAll(script, "$", folder))
			}
			query := "TABLE t"
			if strings.Contains(statement, "$/u") {
				query = "TABLE delta.`$/u`"
			}
			check(t, os.CopyFS(folder, os.DirFS(saved)))
			before, _ := run(nil, query)
			var count atomic.Int64
			_, failure := run(func(storage.Op, string) error {
				if count.Add(1) >= at {
					return syscall.ENOSPC
				}
				return nil
			}, statement)
			got, err := run(nil, query)
			if failure != nil && slices.Equal(got, before) {
				got, err = run(nil, statement+"; "+query)
			}
			if err != nil || !slices.Equal(got, []string{after}) {
				t.Fatalf("%s, after operation %d gave %v: got %q, %v", statement, at, failure, got, err)
			} else if count.Load() < at {
				break
			}
		}
	}
}

// The sample was written by the first Tenon that had Delta tables, from the script beside it. It must never be written again.
func TestTheStoredDeltaTablesAreRead(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "wh")
	check(t, os.CopyFS(folder, os.DirFS("testdata/warehouse-delta")))
	got, err := inWarehouse(t, folder, nil, "INSERT INTO sales VALUES ('S', 2); SELECT * FROM sales ORDER BY id; TABLE notes; DROP TABLE sales; DROP TABLE notes")
	if err != nil || !slices.Equal(got, []string{"'N' 1", "'S' 2", "'kept'"}) {
		t.Errorf("got %q, %v", got, err)
	}
	if logs, _ := filepath.Glob(folder + "/*/_delta_log"); len(logs) != 1 {
		t.Errorf("only the external table's log must be left: %v", logs)
	}
}
