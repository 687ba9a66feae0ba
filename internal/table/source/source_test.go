package source_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// inFolders puts a file of one row in each folder.
func inFolders(folders ...string) map[string]string {
	files := map[string]string{}
	for i, folder := range folders {
		files[folder+"/f.json"] = fmt.Sprintf(`{"a":%d}`, i)
	}
	return files
}

// The types and values are those that Spark 4.1 gives, but for the last two: it fails on one and garbles the other.
func TestPartitionTypes(t *testing.T) {
	var cases []sourcetest.Case
	for _, c := range [][3]string{
		{"+7", "int", "7"},
		{"%2B7", "string", "+7"},
		{"%37", "string", "7"},
		{"1.5e3", "decimal(4,0)", "1500"},
		{"1.", "decimal(1,0)", "1"},
		{"1.0", "double", "1.0"},
		{"inf", "string", "inf"},
		{"0x10", "string", "0x10"},
		{"1|9223372036854775808", "decimal(19,0)", "1|9223372036854775808"},
		{"1.5|3000000000", "string", "1.5|3000000000"},
		{"1.5|1e3", "string", "1.5|1e3"},
		{"2024-1-2", "string", "2024-1-2"},
		{"2024%2D01%2D02", "string", "2024-01-02"},
		{"2024-01-02 03%3A04%3A05.1", "timestamp", "2024-01-02 03:04:05.1"},
		{"2024-01-02 03%3A04%3A05.123", "string", "2024-01-02 03:04:05.123"},
		{"2024-01-02 3%3A04%3A05", "string", "2024-01-02 3:04:05"},
		{"1|__HIVE_DEFAULT_PARTITION__", "int", "1|NULL"},
		{"%E9|100%", "string", "é|100%"},
		{"|a", "string", "|a"},
		{"%C3%A9", "string", "é"},
	} {
		want := "a bigint|p " + c[1]
		for i, value := range strings.Split(c[2], "|") {
			want += fmt.Sprintf("\n%d|%s", i, value)
		}
		cases = append(cases, sourcetest.Case{Name: c[0], Files: inFolders(strings.Split("p="+strings.ReplaceAll(c[0], "|", "|p="), "|")...), Want: want})
	}
	sourcetest.Check(t, "", append(cases,
		sourcetest.Case{Name: "1e3", Files: inFolders("p=1e3"), Want: "a bigint|p decimal(4,0)\n0|1000", Warning: "give a schema"},
		sourcetest.Case{Name: "escaped number", Files: inFolders("p=%2B7"), Schema: "a INT, p INT", Error: "INVALID_PARTITION_VALUE"},
	))
}

func TestPartitionFolders(t *testing.T) {
	const conflict, both = "CONFLICTING_DIRECTORY_STRUCTURES", "a bigint|k int\n0|1\n1|2"
	sourcetest.Check(t, "", []sourcetest.Case{
		{Name: "at two depths", Files: inFolders("k=1", "old/k=1"), Error: conflict},
		{Name: "under two folders", Files: inFolders("new/k=1", "old/k=2"), Error: conflict},
		{Name: "beside a plain folder", Files: inFolders("k=1", "old"), Error: conflict},
		{Name: "a plain folder between keys", Files: inFolders("k=1/x/j=1", "k=2/x/j=1"), Error: conflict},
		{Name: "conflict allowed", Files: inFolders("k=1", "old/k=2"), Options: []string{"ignoreInvalidPartitionPaths", "true"}, Want: both},
		{Name: "under one folder", Files: inFolders("old/k=1", "old/k=2"), Want: both},
		{Name: "above a plain folder", Files: inFolders("k=1/x", "k=2"), Want: both},
		{Name: "other keys", Files: inFolders("k=1", "k=1/j=2"), Error: "CONFLICTING_PARTITION_COLUMN_NAMES"},
		{Name: "a file beside them", Files: inFolders("k=1", "k=2", "."), Want: both, Warning: "skipped 1 of 3 files"},
		{Name: "recursive", Files: inFolders("k=1", "old"), Options: []string{"recursiveFileLookup", "true"}, Want: "a bigint\n0\n1"},
	})
}

func TestOptionsAreObeyedHarmlessOrRefused(t *testing.T) {
	const text, rows = `{"a":1}`, "a bigint\n1"
	with := func(options ...string) sourcetest.Case {
		return sourcetest.Case{Name: strings.Join(options, " "), Text: text, Options: options, Want: rows}
	}
	refused := func(message string, options ...string) sourcetest.Case {
		c := with(options...)
		c.Error = message
		return c
	}
	sourcetest.Check(t, "t.json", []sourcetest.Case{
		with("pretty", "true"),
		with("ALLOWCOMMENTS", "FALSE"),
		refused(`option allowComments is "true", which is not supported`, "allowcomments", "true"),
		refused("option ignoreCorruptFiles", "ignoreCorruptFiles", "true"),
		refused("option locale", "locale", "de-DE"),
		refused("one of Hadoop's", "fs.s3a.endpoint", "elsewhere"),
		refused("are one option", "mode", "FAILFAST", "MODE", "PERMISSIVE"),
		{Name: "no file is new", Text: text, Schema: "a INT", Options: []string{"modifiedAfter", "2100-01-01"}, Want: "a int"},
		refused("not a time", "modifiedAfter", "last week"),
		{Name: "typo", Text: text, Options: []string{"modifedAfter", "2100-01-01"}, Want: rows, Warning: "did you mean modifiedAfter?"},
	})
}

func TestModifiedAfterAndBefore(t *testing.T) {
	folder := t.TempDir()
	for hour, key := range []string{"1", "2", "x"} {
		path, at := filepath.Join(folder, "k="+key, "f.json"), time.Date(2024, 1, 1, hour, 0, 0, 0, time.UTC)
		if err := errors.Join(os.Mkdir(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(`{"a":1}`), 0o666), os.Chtimes(path, at, at)); err != nil {
			t.Fatal(err)
		}
	}
	for want, options := range map[string]map[string]string{
		"\n1|2\n1|x": {"modifiedAfter": "2024-01-01T00:00:00"},
		"\n1|1":      {"modifiedBefore": "2024-01-01T01:00:00"},
		"\n1|2":      {"modifiedAfter": "2024-01-01T09:30:00", "modifiedBefore": "2024-01-01T10:30:00", "timeZone": "+09:00"},
		"":           {"modifiedAfter": "2025-01-01"},
	} {
		spec := source.Spec{Path: folder, Format: "json", Options: options, Schema: sourcetest.Schema(t, "a INT")}
		if got, err := sourcetest.Read(t.Context(), spec, vector.BatchRows); err != nil || got.String() != "a int|k string"+want {
			t.Errorf("%v: got %v, %v", options, got.Rows, err)
		}
	}
}

func TestIgnoreMissingFiles(t *testing.T) {
	fields := sourcetest.Schema(t, "a INT")
	for name, written := range map[string]sink.Format{"parquet": sink.Parquet, "json": sink.JSON, "arrow": sink.Arrow} {
		folder := t.TempDir()
		for n := range int64(3) {
			var file bytes.Buffer
			row := &vector.Batch{Cols: []*vector.Vector{vector.New(types.Int32)}, Len: 1}
			row.Cols[0].AppendValue(types.IntValue(n))
			w, err := sink.New(&file, fields, sink.Options{Format: written})
			if err != nil || w.Write(row) != nil || w.Commit() != nil || os.WriteFile(filepath.Join(folder, fmt.Sprint(n)), file.Bytes(), 0o666) != nil {
				t.Fatal("cannot write the file: ", err)
			}
		}
		spec := source.Spec{Path: folder, Format: name, Schema: fields, Store: &storage.Store{Fault: func(op storage.Op, path string) error {
			if op == storage.OpOpen && filepath.Base(path) == "1" {
				return fs.ErrNotExist
			}
			return nil
		}}}
		if _, err := sourcetest.Read(t.Context(), spec, vector.BatchRows); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got error %v by default", name, err)
		}
		spec.Options = map[string]string{"ignoreMissingFiles": "true"}
		if got, err := sourcetest.Read(t.Context(), spec, vector.BatchRows); err != nil || got.String() != "a int\n0\n2" {
			t.Errorf("%s: got %v, %v", name, got.Rows, err)
		}
	}
}
