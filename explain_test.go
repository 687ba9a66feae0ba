package tenon_test

import (
	"testing"

	"github.com/tenon-sql/tenon"
)

func TestExplainPlansEveryStatement(t *testing.T) {
	engine := open(t, tenon.Options{})
	must(t, engine.Exec(t.Context(), "CREATE TABLE kept AS SELECT id FROM range(3)"))
	plan, err := engine.Explain(t.Context(), `
		INSERT OVERWRITE kept SELECT a.id FROM range(1000000) a JOIN range(1000000) b ON a.id < b.id;
		WITH RECURSIVE r(n) AS (TABLE kept UNION ALL SELECT n + 1 FROM r JOIN range(5) ON n = id) TABLE r`)
	must(t, err)
	if len(plan.Joins) != 1 || len(plan.Earlier) != 1 || len(plan.Earlier[0].Joins) != 1 {
		t.Errorf("got %d joins, and %d earlier plans", len(plan.Joins), len(plan.Earlier))
	}
	// The INSERT was too large to run, and what stood in for its table is gone.
	expect(t, engine, "3", "SELECT count(*) FROM kept")
}
