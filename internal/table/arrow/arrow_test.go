package arrow_test

import (
	"compress/gzip"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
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
	if err != nil || w.Write(row) != nil || w.Write(row) != nil || w.Commit() != nil {
		t.Fatal("cannot write the file: ", err)
	}
	return out.String()
}

func zipped(t *testing.T, text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	if _, err := w.Write([]byte(text)); err != nil || w.Close() != nil {
		t.Fatal("cannot compress: ", err)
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
		{Name: "the Null type", Files: map[string]string{"0.arrow": encoded(t, sink.Arrow, "a VOID, b STRING"), "1.arrow": file},
			Want: "a int|b string\nNULL|x\nNULL|x\n0|x\n0|x"},
		{Name: "two streams", Text: stream + encoded(t, sink.ArrowStream, "a INT, b STRING"), Want: "B string|a int" + strings.Repeat("\nx|0", 4)},
		{Name: "two streams of other columns", Text: stream + encoded(t, sink.ArrowStream, "a INT"), Error: `has no column "B"`},
		{Name: "bytes after a stream", Text: stream + "more", Error: "followed by bytes that are no other stream"},
		{Name: "two files", Text: file + file, Error: "several files joined into one"},
		{Name: "a compressed file", Text: zipped(t, file), Want: "a int|b string\n0|x\n0|x"},
		{Name: "two compressed files", Text: zipped(t, file+file), Error: "several files joined into one"},
		{Name: "file cut short", Text: file[:len(file)-1], Error: "t.arrow as Arrow: its end is missing"},
		{Name: "stream cut short", Text: stream[:len(stream)-12], Error: "t.arrow as Arrow: the stream is cut short"},
		{Name: "schema cut short", Text: stream[:40], Error: "t.arrow as Arrow: the stream is cut short"},
		{Name: "compressed and cut short", Text: zipped(t, stream)[:60], Error: "t.arrow: the file is cut short"},
		{Name: "empty", Text: "", Error: "t.arrow as Arrow"},
	})
}

func TestDamageIsNamedOrHarmless(t *testing.T) {
	path, fromGo := filepath.Join(t.TempDir(), "t.arrow"), regexp.MustCompile(`runtime|arrow/|EOF|out of range \[`)
	for _, format := range []sink.Format{sink.Arrow, sink.ArrowStream} {
		whole := encoded(t, format, "s STRING, l ARRAY<INT>")
		for at := range len(whole) {
			damaged := []byte(whole)
			damaged[at] ^= 0x7f
			if err := os.WriteFile(path, damaged, 0o666); err != nil {
				t.Fatal(err)
			}
			_, err := sourcetest.Read(t.Context(), source.Spec{Path: path, Memory: 1}, vector.BatchRows)
			if err != nil && (!strings.Contains(err.Error(), path) || fromGo.MatchString(err.Error())) {
				t.Errorf("%s, byte %d: %v", format, at, err)
			}
		}
	}
}
