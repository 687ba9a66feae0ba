package tenon_test

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// treeOf spells the name, mode, time and bytes of all that is in a folder.
func treeOf(t *testing.T, folder string) string {
	var tree strings.Builder
	must(t, filepath.Walk(folder, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			text, _ := os.ReadFile(path) // a folder has none
			fmt.Fprintln(&tree, path, info.Mode(), info.ModTime(), sha256.Sum256(text))
		}
		return err
	}))
	return tree.String()
}

func setModes(t *testing.T, folder string, mask fs.FileMode) {
	must(t, filepath.Walk(folder, func(path string, _ fs.FileInfo, err error) error { return cmp.Or(err, os.Chmod(path, mask)) }))
}

// Each step is followed by a join of its table, which must be planned at the size that the table has after a real run.
func TestExplainSeesWhatARunWouldAndChangesNothing(t *testing.T) {
	const setUp = `CREATE DATABASE dw; USE dw;
		CREATE TABLE facts USING parquet PARTITIONED BY (day) AS SELECT id, id % 3 AS day FROM range(900);
		CREATE TABLE outside USING csv LOCATION 'ROOT/outside' AS SELECT id FROM range(50);
		CREATE TABLE twin (id BIGINT) USING csv LOCATION 'ROOT/outside'`
	steps := []struct{ change, rows string }{
		{"USE dw; CREATE TABLE stg USING parquet AS SELECT id, repeat('x', 99) AS pad FROM range(5000)", "stg"},
		{"INSERT OVERWRITE facts PARTITION (day = 1) SELECT id FROM range(4000)", "facts WHERE day > 0"},
		{"ALTER TABLE facts RENAME TO moved; ALTER TABLE moved DROP PARTITION (day = 2)", "moved WHERE day >= 0"},
		{"TRUNCATE TABLE moved PARTITION (day = 1); ALTER TABLE moved PARTITION (day = 0) RENAME TO PARTITION (day = 7)", "moved WHERE day > 0"},
		{"DROP TABLE moved; CREATE TABLE moved USING json AS SELECT id FROM range(7)", "moved"},
		{"INSERT INTO outside SELECT id FROM range(70)", "twin"},
		{"FROM range(300) INSERT OVERWRITE twin SELECT id INSERT INTO moved SELECT id", "outside"},
		{"INSERT OVERWRITE DIRECTORY 'ROOT/loose/k=1' USING parquet SELECT id FROM range(800)", "parquet.`ROOT/loose/k=*`"},
		{"CREATE TABLE found (id BIGINT, k INT) USING parquet PARTITIONED BY (k) LOCATION 'ROOT/loose'; MSCK REPAIR TABLE found", "found WHERE k = 1"},
		{"INSERT OVERWRITE DIRECTORY 'ROOT/outside' USING csv SELECT id FROM range(9)", "given"},
		{"USE default; DROP DATABASE dw CASCADE; CREATE DATABASE dw; CREATE TABLE dw.facts USING csv AS SELECT 1L AS id", "dw.facts"},
	}
	root, temp := t.TempDir(), t.TempDir()
	inRoot := strings.NewReplacer("ROOT", filepath.ToSlash(root)).Replace
	join := func(rows string) string {
		return inRoot("SELECT * FROM (SELECT * FROM " + rows + ") LEFT JOIN range(1) USING (id)")
	}
	options := tenon.Options{Warehouse: filepath.Join(root, "warehouse"), TempDir: temp, Threads: 1}
	engine := open(t, options)
	_, err := engine.Explain(t.Context(), inRoot(setUp))
	if made, _ := os.ReadDir(root); err != nil || len(made) > 0 {
		t.Fatalf("made %v; error %v", made, err)
	}
	must(t, errors.Join(engine.Exec(t.Context(), inRoot(setUp)), engine.Close()))

	setModes(t, root, 0o500)
	defer setModes(t, root, 0o700)
	before, script := treeOf(t, root), ""
	engine = open(t, options)
	must(t, engine.AddFiles("given", filepath.Join(root, "outside"), map[string]string{"format": "csv", "schema": "id BIGINT", "header": "false"}))
	for _, step := range steps {
		script += inRoot(step.change) + ";\n" + join(step.rows) + ";\n"
	}
	plan, err := engine.Explain(t.Context(), script)
	must(t, err)
	if left, _ := os.ReadDir(temp); treeOf(t, root) != before || len(left) > 0 {
		t.Fatalf("the tree was\n%s\nand is\n%s\nbeside the temporary files %v", before, treeOf(t, root), left)
	}
	expect(t, engine, "900", "SELECT count(*) FROM dw.facts")

	setModes(t, root, 0o700)
	planned := slices.DeleteFunc(append(plan.Earlier, plan), func(p *tenon.Plan) bool { return len(p.Joins) == 0 })
	for i, step := range steps {
		must(t, engine.Exec(t.Context(), inRoot(step.change)))
		afterRun, err := engine.Explain(t.Context(), join(step.rows))
		must(t, err)
		if got, want := planned[i].Joins[0].LeftBytes, afterRun.Joins[0].LeftBytes; got.Cmp(want) != 0 || !want.IsInt64() || want.Int64() > 1<<20 {
			t.Errorf("after %s: planned with %v bytes, and a run leaves %v", step.change, got, want)
		}
	}
}

func TestExplainKeepsOnlySettingsAndTemporaryViews(t *testing.T) {
	var engine *tenon.Engine
	looked := false
	// The warning comes in the middle of the script, when another goroutine might ask too.
	engine = open(t, tenon.Options{Warn: func(message string) {
		if strings.Contains(message, "nobody") {
			looked = true
			expectError(t, engine, "TABLE_OR_VIEW_NOT_FOUND", "TABLE staged")
			expect(t, engine, "3", "SELECT count(*) FROM kept")
		}
	}})
	must(t, engine.Exec(t.Context(), "CREATE TABLE kept AS SELECT id FROM range(3); CREATE TEMP VIEW old AS SELECT 1; CREATE TEMP FUNCTION one() RETURN 1"))
	_, err := engine.Explain(t.Context(), `SET spark.sql.ansi.enabled=false; CREATE TEMP VIEW v AS SELECT one(); DROP VIEW old;
		CREATE TABLE staged AS TABLE kept; DROP TABLE kept; INSERT INTO staged SELECT /*+ BROADCAST(nobody) */ 1 FROM v;
		CREATE DATABASE dw; USE dw; TABLE v`)
	if must(t, err); !looked {
		t.Error("nothing looked while the script ran")
	}
	expect(t, engine, "1", "SELECT count(*) FROM v WHERE 1 / 0 IS NULL AND current_database() = 'default'")
	expectError(t, engine, "TABLE_OR_VIEW_NOT_FOUND", "TABLE old")
	expectError(t, engine, "TABLE_OR_VIEW_NOT_FOUND", "TABLE staged")
}
