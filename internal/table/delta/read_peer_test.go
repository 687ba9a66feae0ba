package delta_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
)

func TestPeerTablesOfDeltaRSAreRead(t *testing.T) {
	python := os.Getenv("TENON_TEST_DELTA_PYTHON")
	if python == "" {
		t.Skip("TENON_TEST_DELTA_PYTHON names no interpreter with deltalake and pyarrow")
	}
	folder := t.TempDir()
	if output, err := exec.CommandContext(t.Context(), python, filepath.Join("testdata", "write_tables.py"), folder).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	answers, _ := filepath.Glob(filepath.Join(folder, "*.parquet"))
	if len(answers) == 0 {
		t.Fatal("delta-rs left no answers")
	}
	for _, answer := range answers {
		t.Run(filepath.Base(answer), func(t *testing.T) {
			h, words := newHandmade(t), strings.Split(filepath.Base(answer), ".")
			h.folder = filepath.Join(folder, words[0]) + "@v" + words[1]
			theirs := "parquet.`" + answer + "`"
			agree := func(query string) {
				want, err := h.query(strings.ReplaceAll(query, "$t", theirs))
				h.must(err)
				h.gives(query, want)
			}
			agree("SELECT * FROM $t")
			s, err := h.open()
			h.must(err)
			for _, column := range s.Schema() {
				agree(fmt.Sprintf("SELECT count(*), typeof(first(%s)) FROM $t WHERE %[1]s IS NOT NULL", column.Name))
				agree(fmt.Sprintf("SELECT count(*) FROM $t WHERE %s IS NULL", column.Name))
				if column.Type.Layout() == types.LayoutList || column.Type.Kind == types.KindStruct {
					continue
				}
				for _, extreme := range []string{"min", "max"} {
					value, err := h.query(fmt.Sprintf("SELECT string(%s(%s)) FROM %s", extreme, column.Name, theirs))
					h.must(err)
					agree(fmt.Sprintf("SELECT count(*) FROM $t WHERE %s = CAST('%s' AS %s)", column.Name, value, column.Type))
				}
			}
		})
	}
}
