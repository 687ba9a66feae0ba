package session_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/session"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// scene is a session whose warehouse is $/house, where $ stands for a folder of the test's.
type scene struct {
	*testing.T
	session *session.Session
	folder  string
}

func newScene(t *testing.T, options session.Options, files map[string]string) scene {
	folder := filepath.ToSlash(t.TempDir())
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	options.Warehouse = folder + "/house"
	return scene{t, newSession(t, options), folder}
}

func (s scene) gives(script string, want int64) {
	s.Helper()
	expectNumber(s.T, s.session, strings.ReplaceAll(script, "$", s.folder), want)
}

func (s scene) fails(script, want string) {
	s.Helper()
	if _, err := lastNumber(s.Context(), s.session, strings.ReplaceAll(script, "$", s.folder)); err == nil || !strings.Contains(err.Error(), want) {
		s.Fatalf("%s: got error %v, want %q", script, err, want)
	}
}

func (s scene) has(pattern string, want int) {
	s.Helper()
	if found, _ := filepath.Glob(s.folder + "/" + pattern); len(found) != want {
		s.Fatalf("%s: got %v, want %d", pattern, found, want)
	}
}

func TestInsertsFollowAPartitionToItsFolder(t *testing.T) {
	s := newScene(t, session.Options{}, map[string]string{"t/m=01/old.csv": "1\n", "away/old.csv": "10\n"})
	s.gives(`CREATE TABLE t (n INT, m INT) USING csv PARTITIONED BY (m) LOCATION '$/t'; MSCK REPAIR TABLE t;
		ALTER TABLE t ADD PARTITION (m = 2) LOCATION '$/away';
		INSERT INTO t VALUES (100, 1), (1000, 2); SELECT sum(n) FROM t`, 1111)
	s.has("t/m=01/*.csv", 2)
	s.has("away/*.csv", 2)
	s.gives("INSERT OVERWRITE t VALUES (2, 1), (20, 2); SELECT sum(n) FROM t", 22)
	s.gives("INSERT OVERWRITE t WITH (partitionOverwriteMode 'dynamic') VALUES (3, 1); SELECT sum(n) FROM t", 23)
	s.has("t/m=*", 1)
	s.has("t/m=01/*.csv", 1)
	s.has("t/_SUCCESS", 1)
	s.gives("INSERT OVERWRITE t VALUES (4, 1); SELECT sum(n) FROM t", 4)
	s.has("away/*", 0)
}

func TestFilesInAnUnknownPartitionJoinItOrGo(t *testing.T) {
	s := newScene(t, session.Options{}, map[string]string{"t/m=1/old.csv": "1\n", "t/m=2/old.csv": "2\n", "t/m=3/old.csv": "4\n"})
	s.gives("CREATE TABLE t (n INT, m INT) USING csv PARTITIONED BY (m) LOCATION '$/t'; INSERT INTO t VALUES (10, 1); SELECT sum(n) FROM t", 11)
	s.gives("INSERT OVERWRITE t WITH (partitionOverwriteMode 'dynamic') VALUES (20, 2); SELECT sum(n) FROM t", 31)
	s.has("t/m=3/old.csv", 1)
	s.gives("INSERT OVERWRITE t VALUES (5, 1); SELECT sum(n) FROM t", 5)
	s.has("t/m=*", 1)
}

func TestOverwritesSpareWhatIsNotTheirs(t *testing.T) {
	s := newScene(t, session.Options{}, map[string]string{"one.csv": "1\n", "lake/d/_delta_log/0.json": "{}"})
	s.gives(`CREATE TABLE kept AS SELECT 7L AS n; CREATE TABLE below USING csv LOCATION '$/outer/inner' AS SELECT 8L AS n;
		CREATE TABLE above (n INT, m INT) USING csv PARTITIONED BY (m) LOCATION '$/outer';
		INSERT OVERWRITE above VALUES (1, 1); INSERT OVERWRITE above VALUES (2, 1); TABLE below`, 8)
	s.fails("ALTER TABLE above ADD PARTITION (m = 2) LOCATION '$/outer/m=1/within'; INSERT OVERWRITE above PARTITION (m = 1) VALUES (3)", "holds another partition")
	s.fails("ALTER TABLE above SET LOCATION '$/lake'; INSERT OVERWRITE above VALUES (3, 3)", "Delta")
	s.fails("CREATE TABLE one (n INT) USING csv LOCATION '$/one.csv'; INSERT OVERWRITE one VALUES (2)", "must be a folder")
	for _, folder := range []string{"$", "$/house", "$/house/kept/..", "$/house/_tenon-metadata/x"} {
		s.fails("INSERT OVERWRITE DIRECTORY '"+folder+"' USING csv SELECT 1", "the warehouse")
		s.fails("FROM kept INSERT INTO kept SELECT n INSERT OVERWRITE DIRECTORY '"+folder+"' USING csv SELECT n", "the warehouse")
	}
	s.gives("SELECT sum(n) FROM kept", 7)
	s.has("lake/d/_delta_log/0.json", 1)
}

func TestADirectoryBranchCommitsWithTheTables(t *testing.T) {
	s := newScene(t, session.Options{}, map[string]string{"out/old.csv": "n\n1\n"})
	const branches = "FROM range(3) INSERT OVERWRITE DIRECTORY '$/out' USING csv SELECT id AS n INSERT INTO t SELECT "
	s.fails("CREATE TABLE t (n BIGINT); "+branches+"1 DIV id", "DIVIDE_BY_ZERO")
	s.has("out/old.csv", 1)
	s.gives(branches+"id; SELECT (SELECT sum(n) FROM t) + sum(n) FROM csv.`$/out`", 6)
}

func TestABranchReadsTablesAsTheStatementFoundThem(t *testing.T) {
	s := newScene(t, session.Options{}, nil)
	s.gives(`CREATE TABLE t PARTITIONED BY (k) AS VALUES (1, 1), (10, 2) AS v(n, k); CREATE TABLE u (n INT);
		FROM t INSERT OVERWRITE t PARTITION (k = 1) SELECT 2 WHERE k = 1 INSERT INTO u SELECT n;
		SELECT sum(n) FROM u`, 11)
	s.gives("FROM u INSERT OVERWRITE u SELECT n WHERE n = 1 INSERT INTO t SELECT n, 3 WHERE n > 1; SELECT sum(n) FROM t", 22)
	s.fails("FROM u INSERT INTO u SELECT n INSERT INTO t SELECT n, 4", "put that branch last")
}

func TestAWriteMeetsWhatCameBetween(t *testing.T) {
	for _, c := range []struct {
		write, between, fault string
		sum                   int64
	}{
		{"INSERT INTO t SELECT n + 1 FROM t", "INSERT INTO t VALUES (10)", "", 13},
		{"INSERT OVERWRITE t VALUES (2)", "INSERT INTO t VALUES (10)", "", 2},
		{"INSERT INTO t VALUES (2)", "ALTER TABLE t SET TBLPROPERTIES (a 'b')", "", 3},
		{"INSERT OVERWRITE t SELECT n + 1 FROM t", "INSERT INTO t VALUES (10)", "would lose that change", 11},
		{"INSERT OVERWRITE t SELECT n + 1 FROM parquet.`$/house/t`", "INSERT INTO t VALUES (10)", "would lose that change", 11},
		{"CREATE OR REPLACE TABLE t AS SELECT n + 1 AS n FROM t", "INSERT INTO t VALUES (10)", "would lose that change", 11},
		{"INSERT INTO t VALUES (2)", "ALTER TABLE t ADD COLUMN k INT", "was altered", 1},
		{"INSERT INTO t VALUES (2)", "DROP TABLE t; CREATE TABLE t AS SELECT 5L AS n", "was dropped", 5},
	} {
		var s scene
		var armed atomic.Bool
		var failure error
		interrupt := func(op storage.Op, path string) error {
			if op == storage.OpCreate && strings.HasSuffix(path, ".parquet") && armed.Swap(false) {
				_, failure = lastNumber(t.Context(), s.session, c.between)
			}
			return nil
		}
		s = newScene(t, session.Options{Hostile: session.Hostile{StorageFault: interrupt}}, nil)
		s.gives("CREATE TABLE t AS SELECT 1L AS n", 0)
		if armed.Store(true); c.fault == "" {
			s.gives(c.write, 0)
		} else {
			s.fails(c.write, c.fault)
		}
		if failure != nil {
			t.Fatal(failure)
		}
		s.gives("SELECT sum(n) FROM t", c.sum)
	}
}

func TestAppendsAtOnceAllCommit(t *testing.T) {
	s := newScene(t, session.Options{}, nil)
	s.gives("CREATE TABLE t (n BIGINT, k BIGINT) PARTITIONED BY (k)", 0)
	var group errgroup.Group
	for range 6 {
		group.Go(func() error {
			_, err := lastNumber(t.Context(), s.session, "INSERT INTO t SELECT 1, id FROM range(3)")
			return err
		})
	}
	if err := group.Wait(); err != nil {
		t.Fatal(err)
	}
	s.gives("SELECT sum(n) FROM t", 18)
}
