package arrow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/sink"
	"github.com/tenon-sql/tenon/internal/source"
	"github.com/tenon-sql/tenon/internal/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
)

// encoded returns a file of two record batches, each with one row of zeros and empty values.
func encoded(t *testing.T, format sink.Format, columns string) string {
	fields := sourcetest.Schema(t, columns)
	row := vector.NewBatch(types.Of(fields))
	row.Len = 1
	for _, col := range row.Cols {
		col.AppendValue(types.Value{Str: "x"})
	}
	var out strings.Builder
	w, err := sink.New(&out, fields, sink.Options{Format: format})
	if err != nil || w.Write(row) != nil || w.Write(row) != nil || w.Close() != nil {
		t.Fatal("cannot write the file: ", err)
	}
	return out.String()
}

func TestFiles(t *testing.T) {
	file, stream := encoded(t, sink.Arrow, "a INT, b STRING"), encoded(t, sink.ArrowStream, "B STRING, a INT")
	with := func(columns string) map[string]string {
		return map[string]string{"1.arrow": file, "2.arrow": encoded(t, sink.Arrow, columns)}
	}
	sourcetest.Check(t, "t.arrow", []sourcetest.Case{
		{Name: "columns matched by name", Files: map[string]string{"1": file, "2": stream}, Want: "a int|b string" + strings.Repeat("\n0|x", 4)},
		{Name: "schema", Text: file, Schema: "b STRING, c DATE", Want: "b string|c date\nx|NULL\nx|NULL"},
		{Name: "missing column", Files: with("a INT"), Error: `2.arrow has no column "b"`},
		{Name: "another type", Files: with("a DATE, b STRING"), Error: `column "a" is date`},
		{Name: "file cut short", Text: file[:len(file)-1], Error: "t.arrow as Arrow"},
		{Name: "stream cut short", Text: stream[:len(stream)-12], Error: "t.arrow as Arrow"},
		{Name: "empty", Text: "", Error: "t.arrow as Arrow"},
	})
}

func TestDamageIsNamedOrHarmless(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.arrow")
	for _, format := range []sink.Format{sink.Arrow, sink.ArrowStream} {
		whole := encoded(t, format, "s STRING, l ARRAY<INT>")
		for at := range len(whole) {
			damaged := []byte(whole)
			damaged[at] ^= 0x7f
			if err := os.WriteFile(path, damaged, 0o666); err != nil {
				t.Fatal(err)
			}
			if _, err := sourcetest.Read(t.Context(), source.Spec{Path: path}, vector.BatchRows); err != nil && !strings.Contains(err.Error(), path) {
				t.Errorf("%s, byte %d: %v", format, at, err)
			}
		}
	}
}
