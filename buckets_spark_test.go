package tenon_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
)

// One side is Tenon's files and the other Spark's, so a row in the wrong bucket would find no partner.
func TestSparkJoinsTenonsBucketsWithoutAShuffle(t *testing.T) {
	const rows = `SELECT id, nullif(int(id % 211) - 100, 0) AS k, concat('né', id % 97) AS s, date_add('1999-12-01', int(id % 89)) AS d,
		CAST(id % 83 / 7 AS DECIMAL(14, 6)) AS m, int(id % 3) AS p FROM range(3000)`
	folder := t.TempDir()
	local, spark := open(t, tenon.Options{Warehouse: folder}), openRemote(t)
	must(t, spark.Exec(t.Context(), "SET spark.sql.autoBroadcastJoinThreshold=-1; SET spark.sql.adaptive.enabled=false; CREATE DATABASE tenon_buckets; USE tenon_buckets"))
	defer func() { must(t, spark.Exec(t.Context(), "DROP DATABASE tenon_buckets CASCADE")) }()
	for i, keys := range []string{"k", "s, id", "d, m"} {
		buckets := fmt.Sprintf("CLUSTERED BY (%s) SORTED BY (%[1]s) INTO 5 BUCKETS", keys)
		ours, theirs := fmt.Sprint("ours", i), fmt.Sprint("theirs", i)
		must(t, local.Exec(t.Context(), fmt.Sprintf("CREATE TABLE %s USING parquet PARTITIONED BY (p) %s AS %s; CREATE TABLE %s AS %[3]s", ours, buckets, rows, theirs)))
		must(t, spark.Exec(t.Context(), fmt.Sprintf("CREATE TABLE %s USING parquet %s AS %s", theirs, buckets, rows)))
		must(t, spark.Exec(t.Context(), fmt.Sprintf(`CREATE TABLE %s (id BIGINT, k INT, s STRING, d DATE, m DECIMAL(14, 6), p INT)
			USING parquet PARTITIONED BY (p) %s LOCATION '%s'; MSCK REPAIR TABLE %[1]s`, ours, buckets, filepath.ToSlash(filepath.Join(folder, ours)))))

		join := fmt.Sprintf("FROM %s a JOIN %s b USING (%s)", ours, theirs, keys)
		plan, err := collect(t.Context(), spark, "EXPLAIN SELECT a.p, b.p "+join)
		if must(t, err); !strings.Contains(plan, "SortMergeJoin") || strings.Contains(plan, "Exchange") {
			t.Errorf("Spark's plan is\n%s", plan)
		}
		totals := "SELECT count(*), sum(a.id * (a.p + 1) + b.id) " + join
		want, err := collect(t.Context(), local, totals)
		must(t, err)
		expect(t, spark, want, totals)
	}
}
