package delta_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
)

func TestPeerReadsWhatTenonWrote(t *testing.T) {
	python := os.Getenv("TENON_TEST_DELTA_PYTHON")
	if python == "" {
		t.Skip("needs delta-rs: set TENON_TEST_DELTA_PYTHON to a Python that has deltalake and pyarrow")
	}
	d, folder := newDesk(t), filepath.ToSlash(t.TempDir())
	script, err := os.ReadFile("testdata/written/tables.sql")
	d.ok(err)
	for _, name := range []string{"by_name", "by_id", "classic", "v2", "structs", "feed"} {
		table := "delta.`DIR/" + name + "`"
		script = append(script, "DELETE FROM "+table+" WHERE k = 2; UPDATE "+table+" SET p = 7 WHERE k = 4;"...)
	}
	engine, err := tenon.Open(tenon.Options{Settings: map[string]string{"spark.sql.session.timeZone": "America/Chicago"}})
	d.ok(err)
	defer func() { d.ok(engine.Close()) }()
	d.ok(engine.Exec(t.Context(), strings.ReplaceAll(string(script), "DIR/", folder+"/")))
	if output, err := exec.CommandContext(t.Context(), python, "testdata/written/check.py", folder).CombinedOutput(); err != nil || !strings.Contains(string(output), "checked") {
		t.Errorf("%v\n%s", err, output)
	}
}
