package session

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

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

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sessionOf has the tables of a catalog file, unless that is empty.
func sessionOf(t *testing.T, file string) *Session {
	s, err := New(Options{TempDir: t.TempDir()})
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	if file != "" {
		check(t, s.AddCatalog(strings.NewReader(file)))
	}
	return s
}

// explainedAsJSON returns the explanation of a script's last query.
func explainedAsJSON(t *testing.T, s *Session, sql string) string {
	var out strings.Builder
	check(t, s.EachQuery(t.Context(), sql, func(st *Statement) error {
		e, err := st.Explain(t.Context(), ExplainOptions{})
		if out.Reset(); err != nil {
			return err
		}
		return e.WriteJSON(&out)
	}))
	return out.String()
}

// savedAfter runs a script in a new session, and returns that with the catalog file of its tables.
func savedAfter(t *testing.T, script string) (*Session, string) {
	s := sessionOf(t, "")
	for st := range s.Statements(script) {
		check(t, st.Exec(t.Context()))
	}
	var file strings.Builder
	tables, err := s.CatalogEntries(t.Context(), nil)
	check(t, err)
	check(t, catalogfile.Write(&file, tables))
	return s, file.String()
}

func TestACatalogFileGivesTheExplanationsOfItsWarehouse(t *testing.T) {
	stored, file := savedAfter(t, laidOutTables)
	described, r := sessionOf(t, file), rand.New(rand.NewPCG(1, 2))
	for range 200 {
		sql := randomJoin(r)
		want, got := strings.Split(explainedAsJSON(t, stored, sql), "\n"), strings.Split(explainedAsJSON(t, described, sql), "\n")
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

// The figures are those that the release which wrote the file gave.
func TestACatalogFileOfVersion1GivesItsOldPlan(t *testing.T) {
	file, err := os.ReadFile("../catalog/catalogfile/testdata/version-1.json")
	check(t, err)
	explained := explainedAsJSON(t, sessionOf(t, string(file)), "SELECT o_clerk, name FROM `my-orders` JOIN customers ON o_custkey = customer_id LEFT JOIN sales.odd ON b = binary(name)")
	if got, want := gjson.Get(explained, "joins.#.[strategy,build,left_bytes,right_bytes]|@ugly").Raw, `[["BroadcastHashJoin","right",902129004,1136],["BroadcastHashJoin","right",16830765,67]]`; got != want {
		t.Errorf("the joins are %s, want %s", got, want)
	}
}
