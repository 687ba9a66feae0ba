package session

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

const describedTables = `{"version": 2, "tables": [
  {"name": "raw.clicks", "rows": 50000000, "partitioned_by": ["day"],
   "columns": [{"name": "k", "type": "bigint"}, {"name": "day", "type": "date"}],
   "partitions": [{"values": ["2025-01-31"], "bytes": "100MB"}, {"values": ["2025-02-01"], "bytes": "20MB"}, {"values": ["2025-02-02"], "bytes": "80MB"}]},
  {"name": "raw.shared", "bytes": "90MB", "partitioned_by": ["p"], "columns": [{"name": "k", "type": "bigint"}, {"name": "p", "type": "int"}],
   "partitions": [{"values": [1], "bytes": "10MB"}, {"values": [2]}, {"values": [3]}]},
  {"name": "raw.idle", "partitioned_by": ["day"], "columns": [{"name": "k", "type": "bigint"}, {"name": "day", "type": "date"}],
   "partitions": [{"values": ["2025-03-01"], "bytes": 0}]},
  {"name": "raw.unlisted", "bytes": "90MB", "partitioned_by": ["p"], "columns": [{"name": "k", "type": "bigint"}, {"name": "p", "type": "int"}]},
  {"name": "users", "bytes": "50MB", "buckets": {"count": 8, "columns": ["k"]}, "columns": [{"name": "k", "type": "bigint"}, {"name": "country", "type": "string"}],
   "statistics": {"rows": 10000000, "columns": {"k": {"distinct": 10000000, "min": 1, "max": 10000000}, "country": {"distinct": 10, "average_length": 2}}}}]}`

// joinOf returns the explanation of a join whose left side is a query.
func joinOf(t *testing.T, s *Session, script, query string) gjson.Result {
	return gjson.Get(explainedAsJSON(t, s, script+"; SELECT * FROM ("+query+") a FULL JOIN users USING (k)"), "joins.0")
}

func TestSizesFollowAScriptThatHasNoRows(t *testing.T) {
	const (
		staged    = "an estimate, as the script stages the table"
		copied    = "CREATE TABLE t PARTITIONED BY (day) AS TABLE raw.clicks;"
		logged    = "CREATE TABLE t USING delta PARTITIONED BY (day) AS TABLE raw.clicks;"
		byCountry = "CREATE TABLE t PARTITIONED BY (country) AS TABLE users;"
		dynamic   = "SET spark.sql.sources.partitionOverwriteMode = dynamic;"
		allDays   = "SELECT * FROM t WHERE day > '2000-01-01'"
		february  = "SELECT * FROM raw.clicks WHERE day >= '2025-02-01'"
	)
	for _, c := range []struct {
		script, query string
		megabytes     float64
		says          string
	}{
		{"", february, 100, `2 of 3 partitions of clicks"`},
		{"", "SELECT * FROM raw.shared WHERE p < 3", 50, "an even share"},
		{"", "SELECT * FROM raw.unlisted WHERE p = 3", 90, "an upper bound"},

		{copied, allDays, 200, staged},
		{copied, "TABLE t", 1 << 43, "Spark's default"},
		{copied + "ANALYZE TABLE t COMPUTE STATISTICS", "TABLE t", 200, staged},
		{copied + "ANALYZE TABLES COMPUTE STATISTICS NOSCAN", "TABLE t", 200, staged},
		{copied + "ALTER TABLE t DROP PARTITION (day = '2025-01-31')", allDays, 100, "2 of 2"},
		{copied + "ALTER TABLE t PARTITION (day = '2025-01-31') RENAME TO PARTITION (day = '1999-01-01')", allDays, 100, "2 of 3"},
		{copied + "TRUNCATE TABLE t PARTITION (day = '2025-02-02')", allDays, 120, staged},
		{copied + "TRUNCATE TABLE t", allDays, 0, ""},
		{copied + "INSERT INTO t " + february, allDays, 300, staged},
		{copied + "INSERT OVERWRITE t " + february, allDays, 100, staged},
		{copied + dynamic + "INSERT OVERWRITE t SELECT 1, DATE'2025-02-02'", allDays, 120, staged},
		{copied + "INSERT OVERWRITE t PARTITION (day = '2025-01-31') VALUES (1)", allDays, 100, "3 of 3"},
		{copied + "FROM raw.clicks INSERT INTO t SELECT * INSERT INTO t SELECT *", allDays, 600, staged},
		{"CREATE TABLE t PARTITIONED BY (m) AS SELECT k, month(day) AS m FROM raw.clicks", "SELECT * FROM t WHERE m = 2", 100, "1 of 2"},
		{"CREATE TABLE t PARTITIONED BY (day) AS TABLE raw.clicks UNION ALL TABLE raw.idle", allDays, 200, "3 of 3"},
		{byCountry, "SELECT * FROM t WHERE country = 'GB'", 4.5, "a share by its statistics"},
		{byCountry + "ALTER TABLE t DROP PARTITION (country = 'GB'); ANALYZE TABLE t COMPUTE STATISTICS", "TABLE t", 40.6, staged},
		{byCountry + dynamic + "INSERT OVERWRITE t SELECT k, 'GB' FROM users WHERE k <= 1000000; ANALYZE TABLE t COMPUTE STATISTICS", "TABLE t", 45, staged},
		{"CREATE TABLE t AS SELECT * FROM users WHERE k <= 1000000", "TABLE t", 5, staged},
		{"INSERT OVERWRITE DIRECTORY 'nowhere' USING parquet TABLE users", "SELECT * FROM parquet.nowhere", 50, staged},

		{logged, "TABLE t", 212, staged},
		{logged + "ALTER TABLE t RENAME TO u; ALTER TABLE u ADD COLUMN n INT; ALTER TABLE u ADD CONSTRAINT c CHECK (k > 0)", "SELECT k, day, n FROM u", 212, staged},
		{logged + "INSERT INTO t " + february, "TABLE t", 312, staged},
		{logged + "INSERT OVERWRITE t " + february + "; DELETE FROM t WHERE k = 1", "TABLE t", 100, staged},
		{logged + "CREATE OR REPLACE TABLE t USING delta AS TABLE t UNION ALL TABLE t", "TABLE t", 450, staged},
		{logged + "REPLACE TABLE t (k BIGINT) USING delta", "TABLE t", 0, ""},
		{logged + "TRUNCATE TABLE t; INSERT INTO t VALUES (1, NULL)", "TABLE t", 0, ""},
		{"CREATE TABLE delta.`no/where` (k BIGINT, day DATE); INSERT INTO delta.`no/where` TABLE raw.clicks", "TABLE delta.`no/where`", 212, staged},

		{"ALTER TABLE raw.clicks DROP PARTITION (day = '2025-02-02')", february, 20, `1 of 2 partitions of clicks"`},
		{"ANALYZE TABLE raw.clicks COMPUTE STATISTICS", "TABLE raw.clicks", 200, "stores for clicks"},
		{"SET spark.sql.statistics.size.autoUpdate.enabled = true; TRUNCATE TABLE raw.clicks PARTITION (day = '2025-02-02')", "TABLE raw.clicks", 120, "stores for clicks"},
		{"USE raw; INSERT INTO users TABLE users", "TABLE users", 100, staged},
		{"INSERT INTO users VALUES (1, 'GB'); CREATE TABLE t AS SELECT * FROM users WHERE country = 'GB'", "TABLE t", 4.5, staged},
		{"CREATE OR REPLACE TABLE users AS SELECT k FROM raw.clicks", "TABLE users", 200, staged},
	} {
		join := joinOf(t, sessionOf(t, describedTables), c.script, c.query)
		megabytes, says := join.Get("left_bytes").Float()/(1<<20), join.Get("left_derivation").Raw
		if megabytes < c.megabytes*0.95 || megabytes > c.megabytes*1.05+0.01 || !strings.Contains(says, c.says) {
			t.Errorf("%s\n%s\nhas %.1f MiB by %s, want %.1f by %s", c.script, c.query, megabytes, says, c.megabytes, c.says)
		}
	}
}

func TestThePartitionsOfALongRangeAreNotTakenFromItsStart(t *testing.T) {
	const script = "CREATE TABLE t PARTITIONED BY (p) AS SELECT id AS k, id DIV 1000000000 AS p FROM range(10000000000)"
	join := joinOf(t, sessionOf(t, describedTables), script, "SELECT * FROM t WHERE p = 5")
	if says := join.Get("left_derivation").Raw; join.Get("left_bytes").Float() < 1e9 || !strings.Contains(says, "its partitions are not known") {
		t.Errorf("a billion rows have %s bytes by %s", join.Get("left_bytes").Raw, says)
	}
}

func TestStagedTablesKeepTheirBuckets(t *testing.T) {
	for script, shuffled := range map[string]bool{
		"CREATE TABLE t CLUSTERED BY (k) INTO 8 BUCKETS AS TABLE raw.clicks": false,
		"CREATE TABLE t LIKE users; INSERT INTO t TABLE users":               false,
		"CREATE TABLE t AS TABLE users":                                      true,
	} {
		if got := joinOf(t, sessionOf(t, describedTables), script, "TABLE t").Get("left_shuffled"); !got.IsBool() || got.Bool() != shuffled {
			t.Errorf("after %s, left_shuffled is %s", script, got.Raw)
		}
	}
}

func TestAGuessIsNearTheSizeOfTheRealFiles(t *testing.T) {
	const source = `CREATE TABLE users AS SELECT id AS k, int(id % 50) AS kind, sha1(string(id)) AS token, CAST(hash(id) % 100000 / 100 AS DECIMAL(12,2)) AS price FROM range(40000);
		ANALYZE TABLE users COMPUTE STATISTICS FOR ALL COLUMNS`
	stored, file := savedAfter(t, source)
	for _, query := range []string{"SELECT k, token FROM users WHERE kind < 10", "SELECT k, kind, price FROM users", "SELECT a.k, b.token FROM users a JOIN users b USING (k)"} {
		script := "CREATE TABLE t AS " + query
		made, guessed := joinOf(t, stored, script, "TABLE t").Get("left_bytes").Float(), joinOf(t, sessionOf(t, file), script, "TABLE t").Get("left_bytes").Float()
		if made == 0 || guessed > 2*made || guessed < made/2 {
			t.Errorf("%s has %.0f bytes, and the guess is %.0f", query, made, guessed)
		}
	}
}
