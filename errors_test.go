package tenon_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
)

type parameters = map[string]string

const ansiKey = `"spark.sql.ansi.enabled"`

// classified lists errors with some of their parameters. TestSparkGivesTheSameParameters confirms each.
var classified = []struct {
	sql, class, sqlState string
	parameters           parameters
}{
	{"SELECT 1 +* 2", "PARSE_SYNTAX_ERROR", "42601", parameters{"error": "'2'"}},
	{"SELECT (1", "PARSE_SYNTAX_ERROR", "42601", parameters{"error": "end of input"}},
	{"SELECT 1 /* open", "UNCLOSED_BRACKETED_COMMENT", "42601", nil},
	{"SELECT * FROM a-b", "INVALID_IDENTIFIER", "42602", parameters{"ident": "a-b"}},
	{"SELECT CAST(1 AS blob)", "UNSUPPORTED_DATATYPE", "0A000", parameters{"typeName": `"BLOB"`}},
	{"SELECT CAST(1 AS varchar)", "DATATYPE_MISSING_SIZE", "42K01", parameters{"type": `"VARCHAR"`}},
	{"SELECT INTERVAL '1 fortnight'", "INVALID_TYPED_LITERAL", "42604", parameters{"valueType": `"INTERVAL"`, "value": "'1 fortnight'"}},
	{"SELECT * FROM nowhere", "TABLE_OR_VIEW_NOT_FOUND", "42P01", parameters{"relationName": "`nowhere`"}},
	{"SELECT t.`a.b` FROM range(1) t", "UNRESOLVED_COLUMN.WITH_SUGGESTION", "42703", parameters{"objectName": "`t`.`a.b`"}},
	{"SELECT k FROM range(1)", "UNRESOLVED_COLUMN.WITH_SUGGESTION", "42703", parameters{"objectName": "`k`", "proposal": "`id`"}},
	{"SELECT k", "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "42703", parameters{"objectName": "`k`"}},
	{"SELECT id FROM range(1) a, range(1) b", "AMBIGUOUS_REFERENCE", "42704", parameters{"name": "`id`", "referenceNames": "[`a`.`id`, `b`.`id`]"}},
	{"SELECT nothing(1)", "UNRESOLVED_ROUTINE", "42883", parameters{"routineName": "`nothing`"}},
	{"SELECT abs(1, 2)", "WRONG_NUM_ARGS.WITHOUT_SUGGESTION", "42605", parameters{"functionName": "`abs`", "actualNum": "2"}},
	{"SELECT sqrt(map(1, 'a'))", "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", "42K09", parameters{"paramIndex": "first", "inputType": `"MAP<INT, STRING>"`}},
	{"SELECT 1 UNION SELECT array(1)", "INCOMPATIBLE_COLUMN_TYPE", "42825", parameters{"columnOrdinalNumber": "first", "dataType1": `"ARRAY<INT>"`, "dataType2": `"INT"`}},
	{"SELECT id FROM range(1) GROUP BY -id", "MISSING_AGGREGATION", "42803", parameters{"expression": `"id"`}},
	{"SELECT id FROM range(1) ORDER BY 3", "ORDER_BY_POS_OUT_OF_RANGE", "42805", parameters{"index": "3", "size": "1"}},
	{"SELECT 1 LIMIT -1", "INVALID_LIMIT_LIKE_EXPRESSION.IS_NEGATIVE", "42K0E", parameters{"name": "limit", "v": "-1"}},
	{"SELECT 1 / id FROM range(1)", "DIVIDE_BY_ZERO", "22012", parameters{"config": ansiKey}},
	{"SELECT CAST('x' || id AS INT) FROM range(1)", "CAST_INVALID_INPUT", "22018", parameters{"expression": "'x0'", "sourceType": `"STRING"`, "targetType": `"INT"`}},
	{"SELECT CAST(int(id) + 300 AS TINYINT) FROM range(1)", "CAST_OVERFLOW", "22003", parameters{"value": "300", "sourceType": `"INT"`, "targetType": `"TINYINT"`}},
	{"SELECT array(1)[int(id) + 5] FROM range(1)", "INVALID_ARRAY_INDEX", "22003", parameters{"indexValue": "5", "arraySize": "1"}},
	{"SELECT date_format(now(), 'MMMMM')", "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION", "42K0B", parameters{"pattern": "'MMMMM'"}},
	{"SELECT raise_error('stop')", "USER_RAISED_EXCEPTION", "P0001", parameters{"errorMessage": "stop"}},
	{"SELECT (SELECT id FROM range(2))", "SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000", nil},
}

func errorOf(t *testing.T, err error) *tenon.Error {
	t.Helper()
	var e *tenon.Error
	if !errors.As(err, &e) {
		t.Errorf("no *tenon.Error in %v", err)
		return &tenon.Error{}
	}
	return e
}

func checkClassified(t *testing.T, engine *tenon.Engine) {
	for _, c := range classified {
		_, err := collect(t.Context(), engine, c.sql)
		e := errorOf(t, err)
		got := maps.Clone(e.Parameters)
		maps.DeleteFunc(got, func(name, _ string) bool { return c.parameters[name] == "" })
		if e.Class != c.class || e.SQLState != c.sqlState || !maps.Equal(got, c.parameters) || strings.Count(e.Error(), "["+c.class+"] ") != 1 {
			t.Errorf("%s: got %s, %s, %v in %v", c.sql, e.Class, e.SQLState, e.Parameters, err)
		}
	}
}

func TestErrorsHaveAClassAndParameters(t *testing.T) { checkClassified(t, open(t, tenon.Options{})) }

func TestEveryEntryPointGivesAnError(t *testing.T) {
	ctx, engine, missing := t.Context(), open(t, tenon.Options{}), filepath.Join(t.TempDir(), "missing.csv")
	check := func(err error, class string, line, column int) {
		t.Helper()
		if e := errorOf(t, err); e.Class != class || e.Line != line || e.Column != column {
			t.Errorf("got %s at %d:%d, want %s at %d:%d", e.Class, e.Line, e.Column, class, line, column)
		}
	}
	_, err := tenon.Open(tenon.Options{Settings: map[string]string{"spark.sql.ansi.enabled": "maybe"}})
	check(err, "INVALID_CONF_VALUE", 0, 0)
	check(engine.Exec(ctx, "SELECT 1;\nSELECT 'é', k"), "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", 2, 13)
	_, err = engine.Explain(ctx, "SELECT * FROM t")
	check(err, "TABLE_OR_VIEW_NOT_FOUND", 1, 15)
	_, err = engine.Query(ctx, "SELECT )")
	check(err, "PARSE_SYNTAX_ERROR", 1, 8)
	check(engine.Exec(ctx, "GRANT ALL"), "", 1, 1)

	records, err := engine.Query(ctx, "SELECT 1 / (id - 100000) FROM range(200000)")
	must(t, err)
	defer records.Release()
	for records.Next() {
		continue
	}
	check(records.Err(), "DIVIDE_BY_ZERO", 1, 10)

	must(t, engine.AddFiles("t", missing, nil))
	err = engine.Exec(ctx, "TABLE t")
	if check(err, "PATH_NOT_FOUND", 1, 7); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the cause of %v is lost", err)
	}

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	if err := engine.Exec(cancelled, "SELECT 1"); err != context.Canceled { //nolint:errorlint // callers may compare it so
		t.Errorf("got %#v", err)
	}
}

func TestFaultsThatGiveNullAllocateNothingForARow(t *testing.T) {
	const rows = "100000"
	engine := open(t, tenon.Options{Threads: 1, Settings: map[string]string{"spark.sql.ansi.enabled": "false"}})
	for _, call := range []string{
		"id / (id - id)", "try_cast(id + 1000 AS TINYINT)", "try_add(id + 1, 9223372036854775807)", "array(1)[int(id) + 1000]",
		"try_element_at(array(1), int(id) + 1000)", "try_cast(id + 1000 AS DECIMAL(2, 0))", "make_date(2000, 13, int(id))",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		expect(t, engine, "0", "SELECT count("+call+") FROM range("+rows+")")
		runtime.ReadMemStats(&after)
		if made := after.Mallocs - before.Mallocs; made > 20_000 {
			t.Errorf("%s: %d allocations for %s rows", call, made, rows)
		}
	}
}
