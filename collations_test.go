package tenon_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
)

func TestParquetFilesKeepTheirCollations(t *testing.T) {
	script := fmt.Sprintf(`INSERT OVERWRITE DIRECTORY '%s' USING parquet SELECT 'a' COLLATE utf8_lcase AS a, array(named_struct('x', map('k', 'v' COLLATE de_ci))) AS b;
		SELECT typeof(b) FROM parquet.`+"`%[1]s`"+` WHERE a = 'A'`, filepath.ToSlash(filepath.Join(t.TempDir(), "out")))
	var rows []string
	for st := range (mode{}).open(t).Statements(script) {
		var err error
		rows, err = rowsOf(t.Context(), st)
		must(t, err)
	}
	if want := []string{"array<struct<x:map<string,string collate de_CI>>>\n"}; !slices.Equal(rows, want) {
		t.Errorf("got %q, want %q", rows, want)
	}
}
