package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// These tests pass one table between Tenon and a peer, each way and in each format.
// The reader must find the file equal, in types and values, to the table as its own SQL spells it.

// column has an expression for each row but the last, which is NULL.
type column struct {
	sparkType, duckDBType string
	values                [3]string
	// duckDBValues is set if DuckDB spells them differently.
	duckDBValues [3]string
}

var flatColumns = []column{
	{sparkType: "BOOLEAN", values: [3]string{"true", "false", "true"}},
	{sparkType: "TINYINT", values: [3]string{"-128", "127", "0"}},
	{sparkType: "SMALLINT", values: [3]string{"-32768", "32767", "0"}},
	{sparkType: "INT", values: [3]string{"-2147483648", "2147483647", "0"}},
	{sparkType: "BIGINT", values: [3]string{"'-9223372036854775808'", "9223372036854775807", "9007199254740993"}},
	{sparkType: "FLOAT", values: [3]string{"'0.1'", "'-3.4028235E38'", "'NaN'"}},
	{sparkType: "DOUBLE", values: [3]string{"'0.30000000000000004'", "'1E-300'", "'-Infinity'"}},
	{sparkType: "DECIMAL(9,2)", values: [3]string{"'-9999999.99'", "0", "1.5"}},
	// DuckDB reads a fraction in JSON through a double, so this has no more digits than one holds.
	{sparkType: "DECIMAL(18,9)", values: [3]string{"'123456.789012345'", "'-0.000000001'", "1"}},
	{sparkType: "DECIMAL(38,0)", values: [3]string{"'-" + strings.Repeat("9", 38) + "'", "'18446744073709551616'", "-1"}},
	{sparkType: "STRING", values: [3]string{`'a,"b"' || chr(10) || chr(92)`, "'日本 😀'", "'007'"}},
	{sparkType: "STRING", values: [3]string{"''", "' padded '", "'=1+1'"}},
	{sparkType: "DATE", values: [3]string{"'0001-01-01'", "'9999-12-31'", "'1582-10-10'"}},
	{sparkType: "TIMESTAMP", duckDBType: "TIMESTAMPTZ", values: [3]string{"'1969-12-31 23:59:59.999999Z'", "'2024-03-31 02:30:00+05:30'", "'9999-12-31 00:00:00Z'"}},
	{sparkType: "TIMESTAMP_NTZ", duckDBType: "TIMESTAMP", values: [3]string{"'1969-12-31 23:59:59.999999'", "'2024-03-31 02:30:00'", "'1500-01-01 00:00:00'"}},
}

var nestedColumns = []column{
	{"ARRAY<INT>", "INT[]", [3]string{"array(1, NULL)", "array()", "array(2)"}, [3]string{"[1, NULL]", "[]", "[2]"}},
	{"MAP<STRING, INT>", "MAP(STRING, INT)", [3]string{"map('a', 1, 'b', NULL)", "map()", "map('', 2)"}, [3]string{"MAP {'a': 1, 'b': NULL}", "MAP {}", "MAP {'': 2}"}},
	{"STRUCT<z: STRING, a: ARRAY<INT>>", "STRUCT(z STRING, a INT[])",
		[3]string{"struct('x', array(1))", "struct(NULL, NULL)", "struct('', array())"}, [3]string{"('x', [1])", "(NULL, NULL)", "('', [])"}},
}

var binaryColumn = column{"BINARY", "BLOB", [3]string{"X'00c3a9'", "X''", "X'61'"}, [3]string{"unhex('00c3a9')", "unhex('')", "unhex('61')"}}

var columnsOf = map[string][]column{
	"csv":     flatColumns,
	"json":    slices.Concat(flatColumns, nestedColumns),
	"parquet": slices.Concat(flatColumns, nestedColumns, []column{binaryColumn}),
}

// dialect picks a column's type and values.
type dialect func(column) (string, [3]string)

func inSpark(c column) (string, [3]string) { return c.sparkType, c.values }

func inDuckDB(c column) (string, [3]string) {
	return cmp.Or(c.duckDBType, c.sparkType), cmp.Or(c.duckDBValues, c.values)
}

// table returns a query for a format's table.
func (d dialect) table(format string) string {
	rows := make([]string, 4)
	for row := range rows {
		rows[row] = fmt.Sprintf("SELECT %d AS id", row)
		for i, c := range columnsOf[format] {
			kind, values := d(c)
			rows[row] += fmt.Sprintf(", CAST(%s AS %s) AS c%d", append(values[:], "NULL")[row], kind, i)
		}
	}
	return strings.Join(rows, " UNION ALL ")
}

// schema lists the columns, each spelled by a format of fmt with the name and the type.
func (d dialect) schema(format, spelling string) string {
	text := fmt.Sprintf(spelling, "id", "INT")
	for i, c := range columnsOf[format] {
		kind, _ := d(c)
		text += ", " + fmt.Sprintf(spelling, fmt.Sprint("c", i), kind)
	}
	return text
}

// sparkFile defines the view file. Only Parquet holds its types.
func sparkFile(format, path, options string) string {
	schema := "(" + dialect(inSpark).schema(format, "%s %s") + ")"
	if format == "parquet" {
		schema = ""
	}
	return fmt.Sprintf("CREATE OR REPLACE TEMPORARY VIEW file %s USING %s OPTIONS (path %s%s)", schema, format, sparkString(path), options)
}

const (
	sparkSpelling  = "SELECT typeof(struct(t.*)), CAST(struct(t.*) AS STRING) FROM (%s) t ORDER BY id"
	duckDBSpelling = "SELECT typeof(t), CAST(t AS STRING) FROM (%s) t ORDER BY id"
)

func mustRun(t *testing.T, e engine, sql string) [][]string {
	t.Helper()
	r, err := e.run(sql, true)
	if err != nil {
		t.Fatal(err)
	}
	return r.Rows
}

func mustEqual(t *testing.T, who string, got, want [][]string) {
	t.Helper()
	if len(want) < 4 || !reflect.DeepEqual(got, want) {
		t.Errorf("%s read\n%q\ninstead of\n%q", who, got, want)
	}
}

func tenonWrites(t *testing.T, format string) string {
	path := filepath.Join(t.TempDir(), "tenon."+format)
	mustRun(t, &tenon{binary: testBinary, flags: []string{"-o", path, "--format", format}}, dialect(inSpark).table(format))
	return path
}

func tenonReads(t *testing.T, format, path string) {
	e := &tenon{binary: testBinary, flags: []string{"--conf", "spark.sql.session.timeZone=UTC"}}
	mustEqual(t, "Tenon", mustRun(t, e, sparkFile(format, path, "")+";"+fmt.Sprintf(sparkSpelling, "SELECT * FROM file")),
		mustRun(t, e, fmt.Sprintf(sparkSpelling, dialect(inSpark).table(format))))
}

func started(t *testing.T, p *peer, err error) *peer {
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _, err := p.stop(); err != nil {
			t.Error(err)
		}
	})
	return p
}

func TestFilesPassToAndFromDuckDB(t *testing.T) {
	duckDB, err := startDuckDB()
	started(t, duckDB, err)
	for format, reader := range map[string]string{
		"parquet": "read_parquet(%s)",
		"csv":     "read_csv(%s, allow_quoted_nulls = false, columns = {" + dialect(inDuckDB).schema("csv", "%s: '%s'") + "})",
		"json":    "read_json(%s, columns = {" + dialect(inDuckDB).schema("json", "%s: '%s'") + "})",
	} {
		t.Run(format, func(t *testing.T) {
			table, file := dialect(inDuckDB).table(format), "FROM "+fmt.Sprintf(reader, duckDBString(tenonWrites(t, format)))
			mustEqual(t, duckDBName, mustRun(t, duckDB, fmt.Sprintf(duckDBSpelling, file)), mustRun(t, duckDB, fmt.Sprintf(duckDBSpelling, table)))

			path := filepath.Join(t.TempDir(), "duckdb."+format)
			mustRun(t, duckDB, fmt.Sprintf("COPY (%s) TO %s", table, duckDBString(path)))
			tenonReads(t, format, path)
		})
	}
}

func TestFilesPassToAndFromSpark(t *testing.T) {
	python := os.Getenv("TENON_SPARK_PYTHON")
	if python == "" {
		t.Skip("set TENON_SPARK_PYTHON to a Python that has pyspark")
	}
	spark, err := startSpark(python, t.TempDir())
	started(t, spark, err)
	mustRun(t, spark, "SET spark.sql.parquet.datetimeRebaseModeInWrite=CORRECTED")
	// By default Spark writes only milliseconds, and trims strings in CSV.
	const micros = `timestampFormat "yyyy-MM-dd'T'HH:mm:ss.SSSSSSXXX", timestampNTZFormat "yyyy-MM-dd'T'HH:mm:ss.SSSSSS"`
	for format, options := range map[string]struct{ read, write string }{
		"parquet": {"", "compression 'snappy'"},
		"csv":     {`, header true, multiLine true, escape '"', nullValue '\uffff'`, micros + ", ignoreLeadingWhiteSpace false, ignoreTrailingWhiteSpace false"},
		"json":    {"", micros},
	} {
		t.Run(format, func(t *testing.T) {
			table := dialect(inSpark).table(format)
			mustRun(t, spark, sparkFile(format, tenonWrites(t, format), options.read))
			mustEqual(t, sparkName, mustRun(t, spark, fmt.Sprintf(sparkSpelling, "SELECT * FROM file")), mustRun(t, spark, fmt.Sprintf(sparkSpelling, table)))

			path := filepath.Join(t.TempDir(), "spark")
			mustRun(t, spark, fmt.Sprintf("INSERT OVERWRITE DIRECTORY %s USING %s OPTIONS (%s) %s", sparkString(path), format, options.write, table))
			tenonReads(t, format, path)
		})
	}
}
