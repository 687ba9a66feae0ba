package session

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog/catalogfile"
)

const laidOutTables = `
CREATE TEMP VIEW src AS SELECT id, int(id % 40) AS k, date_add(DATE'2025-01-01', int(id % 5)) AS day,
  elt(int(id % 4) + 1, 'GB', 'a/b=%20', NULL, 'US') AS place, CAST(id / 7 AS DECIMAL(9,2)) AS price, timestamp_seconds(id % 3 * 9000) AS at FROM range(600);
CREATE TABLE plain AS TABLE src;
CREATE TABLE sized AS SELECT * FROM src WHERE id < 50;
ANALYZE TABLE sized COMPUTE STATISTICS NOSCAN;
CREATE TABLE described AS SELECT * FROM src WHERE k < 30;
ANALYZE TABLE described COMPUTE STATISTICS FOR ALL COLUMNS;
CREATE TABLE padded (id BIGINT NOT NULL, k INT, day DATE, place CHAR(8), price DECIMAL(9,2), at TIMESTAMP);
INSERT INTO padded TABLE src;
CREATE TABLE b4 CLUSTERED BY (k) SORTED BY (k) INTO 4 BUCKETS AS TABLE src;
CREATE TABLE b2 CLUSTERED BY (k, id) INTO 2 BUCKETS AS TABLE src;
CREATE TABLE days PARTITIONED BY (day, place) AS TABLE src;
CREATE TABLE hours PARTITIONED BY (at) CLUSTERED BY (k) INTO 4 BUCKETS AS TABLE src;
CREATE TABLE keys PARTITIONED BY (k) AS SELECT * FROM src WHERE k < 6;
ALTER TABLE keys ADD PARTITION (k = 77);
ANALYZE TABLE keys COMPUTE STATISTICS FOR COLUMNS id, k, day;
CREATE TABLE vacant LIKE days`

func randomJoin(r *rand.Rand) string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	side := func() string {
		return fmt.Sprintf("(SELECT * FROM %s WHERE %s)", pick("plain", "sized", "described", "padded", "b4", "b2", "days", "hours", "keys", "vacant"),
			pick("true", "true", "day = '2025-01-02'", "day > '2025-01-03' AND place IS NULL", "place = 'a/b=%20' OR place < 'H'", "k IN (1, 77)", "k > 100",
				"hour(at) = 2", "price < 20", "id < 99 AND k % 2 = 0"))
	}
	return fmt.Sprintf("SET spark.sql.autoBroadcastJoinThreshold = %s; SET spark.sql.cbo.enabled = %s; SET spark.sql.sources.fileCompressionFactor = %s; "+
		"SELECT a.price, count(*) FROM %s a %s JOIN %s b USING (%s) JOIN %s c ON a.k = c.k GROUP BY 1",
		pick("-1", "2k", "9k", "1m"), pick("true", "false"), pick("1", "1", "2.5"), side(), pick("", "LEFT", "FULL", "SEMI"), side(), pick("k", "id, k", "day", "place"), side())
}

func TestACatalogFileGivesTheExplanationsOfItsWarehouse(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	open := func() *Session {
		s, err := New(Options{TempDir: t.TempDir()})
		check(err)
		t.Cleanup(func() { check(s.Close()) })
		return s
	}
	stored, described := open(), open()
	for st := range stored.Statements(laidOutTables) {
		check(st.Exec(t.Context()))
	}
	var file bytes.Buffer
	tables, err := stored.CatalogEntries(t.Context(), nil)
	check(err)
	check(catalogfile.Write(&file, tables))
	check(described.AddCatalog(&file))

	explained := func(s *Session, sql string) string {
		var out strings.Builder
		check(s.EachQuery(t.Context(), sql, func(st *Statement) error {
			e, err := st.Explain(t.Context(), ExplainOptions{})
			if err != nil {
				return err
			}
			return e.WriteJSON(&out)
		}))
		return out.String()
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		sql := randomJoin(r)
		want, got := strings.Split(explained(stored, sql), "\n"), strings.Split(explained(described, sql), "\n")
		for i := range min(len(want), len(got)) {
			if want[i] != got[i] {
				t.Fatalf("%s\nthe warehouse gives %s\nthe file gives      %s", sql, want[i], got[i])
			}
		}
		if len(want) != len(got) || len(want) < 10 {
			t.Fatalf("%s\nthe explanations have %d and %d lines", sql, len(want), len(got))
		}
	}
}
