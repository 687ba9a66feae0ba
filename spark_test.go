package tenon_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon"
)

func TestSparkReadsLargeTextAsTenonDoes(t *testing.T) {
	remote, folder, filler := open(t, tenon.Options{Remote: sparkAddress(t)}), t.TempDir(), strings.Repeat("x", 1000)
	view := func(name, schema, text string) {
		path := filepath.Join(folder, name)
		must(t, os.WriteFile(path, []byte(text), 0o600))
		must(t, remote.Exec(t.Context(), "CREATE OR REPLACE TEMP VIEW t "+schema+" USING "+filepath.Ext(name)[1:]+" OPTIONS (path '"+path+"');"+
			"CREATE OR REPLACE TEMP VIEW v AS TABLE t"))
	}
	// Rows that were sent have no file.
	const count = "SELECT count(*), count(s), bool_and(file <> '') FROM (SELECT s, input_file_name() AS file FROM v)"

	view("indented.json", "", strings.Repeat("{\n  \"s\": \""+filler+"\"\n}\n", 9000))
	expect(t, remote, "9000|9000|false", count)
	view("nested.json", "(s STRING, m MAP<STRING, ARRAY<INT>>, o STRUCT<d: DOUBLE>)", `{"s": "a", "m": {"k": [1, null]}, "o": {"d": 0.002}}`+"\n{}\n")
	expect(t, remote, "2|1|true", count)
	view("broken.csv", "", "k,s\n1,\"two\nlines\"\n")
	expect(t, remote, "1|1|true", count)
	// A view follows the files under it.
	must(t, os.WriteFile(filepath.Join(folder, "broken.csv"), []byte("k,s\n1,a\n2,b\n3,c and more\n"), 0o600))
	expect(t, remote, "3|3|true", count)
	view("quoted.csv", "(s STRING, filler STRING)", strings.Repeat(`"",`+filler+"\n,"+filler+"\n", 4500))
	expect(t, remote, "9000|4500|true", count)

	// Without multiLine, a file is read in parts.
	must(t, remote.Exec(t.Context(), "SET spark.sql.files.maxPartitionBytes=5m"))
	expect(t, remote, "2", "SELECT count(DISTINCT part) FROM (SELECT spark_partition_id() AS part FROM t)")
}

// corpusForSpark leaves out the files on Delta tables, for which the server has no plug-in.
func corpusForSpark(t *testing.T) []string {
	paths, err := filepath.Glob("testdata/corpus/*.test")
	must(t, err)
	return slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "delta_") })
}
