package sqldriver_test

import (
	"database/sql"
	"errors"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/sqldriver"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, name string) *sql.DB {
	db, err := sql.Open("tenon", name)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func TestValuesAndColumnTypes(t *testing.T) {
	db := open(t, "conf=spark.sql.session.timeZone=Asia/Tokyo")
	for _, c := range []struct {
		sql, typeName string
		want          any
	}{
		{"true", "BOOLEAN", true},
		{"-1Y", "TINYINT", int64(-1)},
		{"9223372036854775807", "BIGINT", int64(1<<63 - 1)},
		{"1.5D", "DOUBLE", 1.5},
		{"123456789012345678901234567890.10", "DECIMAL", "123456789012345678901234567890.10"},
		{"'é'", "STRING", "é"},
		{"X'00ff'", "BINARY", []byte{0, 255}},
		{"DATE '0001-01-01'", "DATE", time.Date(1, 1, 1, 0, 0, 0, 0, time.UTC)},
		{"TIMESTAMP '2025-01-01 09:00:00.000001'", "TIMESTAMP", time.Date(2025, 1, 1, 0, 0, 0, 1000, time.UTC)},
		{"TIMESTAMP_NTZ '2025-01-01 09:00:00'", "TIMESTAMP_NTZ", time.Date(2025, 1, 1, 9, 0, 0, 0, time.UTC)},
		{"array(1, NULL)", "ARRAY", "[1,null]"},
		{"CAST(NULL AS INT)", "INT", nil},
	} {
		rows, err := db.Query("SELECT " + c.sql)
		must(t, err)
		columns, err := rows.ColumnTypes()
		must(t, err)
		var got any
		for rows.Next() {
			must(t, rows.Scan(&got))
		}
		must(t, rows.Err())
		if name := columns[0].DatabaseTypeName(); !reflect.DeepEqual(got, c.want) || name != c.typeName {
			t.Errorf("%s: got %s %#v, want %s %#v", c.sql, name, got, c.typeName, c.want)
		}
		if got != nil && columns[0].ScanType() != reflect.TypeOf(got) {
			t.Errorf("%s: the scan type is %v for a %T", c.sql, columns[0].ScanType(), got)
		}
	}
}

func TestNullableColumns(t *testing.T) {
	rows, err := open(t, "").Query("SELECT a.id, b.id, count(*), sum(a.id) FROM range(2) a LEFT JOIN range(1) b USING (id) GROUP BY ALL")
	must(t, err)
	columns, err := rows.ColumnTypes()
	must(t, err)
	must(t, rows.Close())
	for i, want := range []bool{false, true, false, true} {
		if got, known := columns[i].Nullable(); got != want || !known {
			t.Errorf("column %d: nullable is %v and known is %v, want %v and true", i, got, known, want)
		}
	}
}

func TestConnectionsShareTables(t *testing.T) {
	db := open(t, "table=c=../examples/shop/customers.csv&rules=auto&threads=2&memory=64MiB")
	db.SetMaxIdleConns(0)
	_, err := db.Exec("CREATE TABLE names (name STRING)")
	must(t, err)
	insert, err := db.Prepare("INSERT INTO names VALUES (?)")
	must(t, err)
	for _, name := range []string{"Elm Studio", "x' OR '1' = '1", "Fir Frames"} {
		_, err := insert.Exec(name)
		must(t, err)
	}
	var all, known int
	must(t, db.QueryRow("SELECT count(*), count(country) FROM names LEFT JOIN c USING (name)").Scan(&all, &known))
	if all != 3 || known != 2 {
		t.Errorf("got %d names and %d known, want 3 and 2", all, known)
	}
}

func TestRowsStreamAndReportLateErrors(t *testing.T) {
	db := open(t, "threads=1")
	var first int
	must(t, db.QueryRow("SELECT id FROM range(1000000000000000)").Scan(&first))
	rows, err := db.Query("SELECT 1 / (id - 9000) FROM range(10000)")
	must(t, err)
	for rows.Next() {
	}
	if err := rows.Err(); err == nil || !strings.Contains(err.Error(), "DIVIDE_BY_ZERO") {
		t.Errorf("got error %v", err)
	}
}

func TestConnectorLeavesEngineOpen(t *testing.T) {
	engine, err := tenon.Open(tenon.Options{})
	must(t, err)
	db := sql.OpenDB(sqldriver.NewConnector(engine))
	_, err = db.Exec("CREATE TEMP VIEW v AS SELECT 1")
	must(t, err)
	if _, err := db.Begin(); err == nil {
		t.Error("a transaction began")
	}
	must(t, db.Close())
	must(t, engine.Exec(t.Context(), "TABLE v"))
	must(t, engine.Close())
}

func TestAWarehouseOutlivesItsEngine(t *testing.T) {
	name := "warehouse=" + url.QueryEscape(t.TempDir())
	first := open(t, name)
	_, err := first.Exec("CREATE TABLE t AS SELECT 7 AS n")
	must(t, err)
	must(t, first.Close())
	var n int
	if must(t, open(t, name).QueryRow("TABLE t").Scan(&n)); n != 7 {
		t.Errorf("got %d", n)
	}
}

func TestBadDataSourceNames(t *testing.T) {
	for name, want := range map[string]string{
		"colour=red":                        `unknown key "colour"`,
		"table=orders.csv":                  "NAME=VALUE",
		"warehouse=":                        "name a folder",
		"memory=lots":                       "memory:",
		"rules=auto&rules=spark-2.4":        "rules is given twice",
		"table=t=a.csv&table=T=b.csv":       "names t twice",
		"data=nowhere":                      "nowhere",
		"conf=spark.sql.ansi.enabled=maybe": "spark.sql.ansi.enabled",
		"remote=sc://host/;token=secret":    "URL query",
	} {
		if _, err := sql.Open("tenon", name); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got error %v, want one with %q", name, err, want)
		}
	}
}

func TestErrorsKeepTheirClass(t *testing.T) {
	db := open(t, "")
	_, planning := db.Exec("SELECT * FROM nowhere")
	var n int64
	reading := db.QueryRow("SELECT 1 DIV id FROM range(1)").Scan(&n)
	_, opening := sql.Open("tenon", "conf=spark.sql.ansi.enabled=maybe")
	for class, err := range map[string]error{"TABLE_OR_VIEW_NOT_FOUND": planning, "DIVIDE_BY_ZERO": reading, "INVALID_CONF_VALUE": opening} {
		if e, ok := errors.AsType[*tenon.Error](err); !ok || e.Class != class {
			t.Errorf("got %#v, want the class %s", err, class)
		}
	}
}

func TestPreparedChangesToADeltaTable(t *testing.T) {
	db := open(t, "")
	_, err := db.Exec("CREATE TABLE stock (id BIGINT, n BIGINT) USING delta")
	must(t, err)
	add, err := db.Prepare(`MERGE INTO stock USING (SELECT :id AS id) AS s ON stock.id = s.id
		WHEN MATCHED THEN UPDATE SET n = n + :n WHEN NOT MATCHED THEN INSERT (id, n) VALUES (s.id, :n)`)
	must(t, err)
	for n, id := range []int{1, 2, 1, 3, 1} {
		_, err = add.Exec(sql.Named("id", id), sql.Named("n", n))
		must(t, err)
	}
	must(t, add.Close())
	_, err = db.Exec("UPDATE stock SET n = n * ? WHERE id = ?", 10, 3)
	must(t, err)
	_, err = db.Exec("DELETE FROM stock WHERE id = ?", 2)
	must(t, err)
	var got string
	must(t, db.QueryRow("SELECT array_sort(collect_list(array(id, n))) FROM stock").Scan(&got))
	if want := "[[1,6],[3,30]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
