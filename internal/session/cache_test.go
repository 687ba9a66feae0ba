package session_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tenon-sql/tenon/internal/session"
)

// The table sums to 1 while the cache is filled, and to 3 once another program has added a file.
func TestWhichStatementsRenewCachedRows(t *testing.T) {
	const (
		sum   = "SELECT sum(a) AS n FROM t"
		twins = "CACHE TABLE v AS " + sum + "; CACHE TABLE w AS " + sum
		other = "CREATE TEMP VIEW v AS " + sum + "; CACHE TABLE w AS " + sum
		part  = "CREATE VIEW v AS " + sum + "; CACHE TABLE v; CACHE TABLE w AS SELECT n + 0 FROM (" + sum + ")"
	)
	for _, c := range []struct {
		name, before, after string
		want                int64
	}{
		{"none", twins, sum, 1},
		{"a refresh of the table", twins, "REFRESH TABLE t; " + sum, 3},
		{"a refresh of one of two equal views", twins, "REFRESH TABLE v; TABLE v", 3},
		{"caching one of them anew", twins, "UNCACHE TABLE v; CACHE TABLE v; TABLE v", 3},
		{"a refresh of a view that repeats a cached one", other, "REFRESH TABLE v; TABLE v", 3},
		{"uncaching that", other, "UNCACHE TABLE v; TABLE v", 3},
		{"a refresh of a part", part, "REFRESH TABLE v; TABLE w", 3},
		{"uncaching a stored part", part, "UNCACHE TABLE v; TABLE w", 3},
		{"not a refresh of the whole", part, "REFRESH TABLE w; TABLE w", 1},
		{"not a refresh of another view", other + "; CREATE TEMP VIEW x AS SELECT max(a) FROM t", "REFRESH TABLE x; TABLE w", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, folder := newSession(t, session.Options{}), t.TempDir()
			check(t, os.WriteFile(filepath.Join(folder, "1.csv"), []byte("1\n"), 0o600))
			expectNumber(t, s, "CREATE TABLE t (a int) USING csv LOCATION '"+filepath.ToSlash(folder)+"'; "+c.before+"; "+sum, 1)
			check(t, os.WriteFile(filepath.Join(folder, "2.csv"), []byte("2\n"), 0o600))
			expectNumber(t, s, c.after, c.want)
		})
	}
}

func TestRowsCachedByAPathFollowTheTableThere(t *testing.T) {
	for change, want := range map[string]int64{
		"DROP TABLE d.t; CREATE TABLE d.t USING parquet AS SELECT 7 AS a, 0 AS p": 7,
		"CREATE OR REPLACE TABLE d.t USING parquet AS SELECT 7 AS a, 0 AS p":      7,
		"INSERT INTO d.t VALUES (4, 0)":                                           7,
		"TRUNCATE TABLE d.t PARTITION (p = 1)":                                    2,
		"ALTER TABLE d.t DROP PARTITION (p = 2)":                                  1,
		"ALTER TABLE d.t PARTITION (p = 2) RENAME TO PARTITION (p = 9)":           1,
	} {
		s, folder := newSession(t, session.Options{}), filepath.ToSlash(t.TempDir())
		sum := "SELECT sum(a) FROM parquet.`" + folder + "/t` WHERE p < 9"
		expectNumber(t, s, "CREATE DATABASE d LOCATION '"+folder+"'; CREATE TABLE d.t USING parquet PARTITIONED BY (p) AS SELECT id AS a, id AS p FROM range(3);"+
			"CACHE TABLE v AS "+sum+"; TABLE v", 3)
		expectNumber(t, s, change+"; "+sum, want)
	}
}

func TestAQueryUnderOtherSettingsIsNotReadFromTheCache(t *testing.T) {
	for change, query := range map[string]string{
		"SET TIME ZONE '+01:00'": "SELECT bigint(hour(timestamp_seconds(id))) FROM range(1)",
		"SET VAR x = 1":          "SELECT id + x FROM range(1)",
		"CREATE OR REPLACE TEMPORARY FUNCTION f(n bigint) RETURN n + 1": "SELECT f(id) FROM range(1)",
	} {
		s := newSession(t, session.Options{})
		expectNumber(t, s, "SET TIME ZONE 'UTC'; DECLARE x = 0; CREATE TEMPORARY FUNCTION f(n bigint) RETURN n; CACHE TABLE v AS "+query+"; "+query, 0)
		expectNumber(t, s, change+"; "+query, 1)
	}
}
