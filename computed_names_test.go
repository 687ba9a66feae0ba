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
