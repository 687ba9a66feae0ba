package tenon_test

import (
	"database/sql"
	"testing"

	"github.com/tenon-sql/tenon"
)

func TestArgumentsMakeNamesAndLiterals(t *testing.T) {
	ctx, engine := t.Context(), open(t, tenon.Options{})
	const hostile = `x' AS a, '\`
	must(t, engine.Exec(ctx, "CREATE TEMP VIEW IDENTIFIER(:name || '1') AS SELECT :text AS s", sql.Named("name", "v"), sql.Named("text", hostile)))
	must(t, engine.Exec(ctx, "SELECT assert_true(s = ?) FROM IDENTIFIER(?); SELECT assert_true(s = ?) FROM v1", hostile, "v1", hostile))
	must(t, engine.Exec(ctx, "EXECUTE IMMEDIATE ? USING ?", "SELECT assert_true(1 -? = 6)", -5))
	if e := errorOf(t, engine.Exec(ctx, "SELECT * FROM IDENTIFIER(?)", "v1 WHERE true")); e.Class != "PARSE_SYNTAX_ERROR" {
		t.Errorf("more than a name gave %v", e)
	}
}

func TestAMarkerInALiteralIsNoVariantPath(t *testing.T) {
	engine := open(t, tenon.Options{})
	expect(t, engine, "2024", "SELECT year(DATE :d)", sql.Named("d", "2024-05-06"))
	expect(t, engine, "3", "SELECT CAST(i AS INT) FROM (SELECT INTERVAL :n DAY, 1) t(i, j)", sql.Named("n", "3"))
	expect(t, engine, "ab|bb", "SELECT 'a' :s, :s :s", sql.Named("s", "b"))
	expect(t, engine, "1|2", "SELECT :begin, :end", sql.Named("begin", 1), sql.Named("end", 2))
}
