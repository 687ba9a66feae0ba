package sink_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// snapshot returns every entry below a folder, hidden ones too, with its content.
func snapshot(t *testing.T, folder string) map[string]string {
	entries := map[string]string{}
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		entries[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return entries
}

func sortedLines(table sourcetest.Table) []string {
	return slices.Sorted(strings.SplitSeq(table.String(), "\n"))
}

func mustHold(t *testing.T, path string, want sourcetest.Table) {
	t.Helper()
	got, err := sourcetest.Read(t.Context(), source.Spec{Path: path}, vector.BatchRows)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(sortedLines(got), sortedLines(want)) {
		t.Fatalf("got\n%.2000s\nwant\n%.2000s", got, want)
	}
}

func TestAFailureAtAnyStepLeavesWhatWasThere(t *testing.T) {
	old, fresh := tableOf(t, "s STRING, k INT", str("old"), types.IntValue(1)),
		tableOf(t, "s STRING, k INT", str("a"), types.IntValue(2), str("b"), types.IntValue(3))
	both := tableOf(t, "s STRING, k INT", str("old"), types.IntValue(1), str("a"), types.IntValue(2), str("b"), types.IntValue(3))
	withGone := tableOf(t, "s STRING, k INT", str("old"), types.IntValue(1), str("gone"), types.IntValue(2))
	for name, test := range map[string]struct {
		partitionBy []string
		mode        catalog.WriteMode
		old, want   sourcetest.Table
	}{
		"t.csv.gz": {old: old, want: fresh}, "t.parquet": {old: old, want: fresh}, "t.arrow": {old: old, want: fresh},
		"folder/": {nil, catalog.Overwrite, old, fresh}, "parts": {[]string{"k"}, catalog.Overwrite, old, fresh},
		"longer/": {nil, catalog.Append, old, both}, "more": {[]string{"k"}, catalog.Append, old, both},
		"some": {[]string{"k"}, catalog.OverwritePartitions, withGone, both},
	} {
		t.Run(name, func(t *testing.T) {
			partitionBy := test.partitionBy
			folder := t.TempDir()
			path := folder + "/" + name
			if err := save(t, path, test.old, sink.Options{PartitionBy: partitionBy}); err != nil {
				t.Fatal(err)
			}
			before, full := snapshot(t, folder), errors.New("the disk is full")
			for failAt, err := 1, full; err != nil; failAt++ {
				step := 0
				store := &storage.Store{Fault: func(storage.Op, string) error {
					if step++; step == failAt {
						return full
					}
					return nil
				}}
				err = save(t, path, fresh, sink.Options{Store: store, PartitionBy: partitionBy, Mode: test.mode})
				if step >= failAt && (!errors.Is(err, full) || !maps.Equal(snapshot(t, folder), before)) {
					t.Fatalf("a failure at step %d gave %v and left %q", failAt, err, snapshot(t, folder))
				}
			}
			mustHold(t, path, test.want)
		})
	}
}

func TestAnAbortedWriteLeavesNothing(t *testing.T) {
	table := tableOf(t, "s STRING, k INT", str("a"), types.IntValue(2))
	for name, partitionBy := range map[string][]string{"t.json": nil, "folder/": nil, "parts": {"k"}} {
		folder := t.TempDir()
		w, err := sink.Create(t.Context(), folder+"/"+name, table.Fields, sink.Options{Store: &storage.Store{}, PartitionBy: partitionBy})
		if err != nil {
			t.Fatal(err)
		}
		if err := w.Write(table.Rows); err != nil {
			t.Fatal(err)
		}
		if w.Abort(); len(snapshot(t, folder)) > 1 {
			t.Errorf("%s left %q", name, snapshot(t, folder))
		}
	}
}

func TestPartitionValuesStayInTheirFolder(t *testing.T) {
	var values []types.Value
	for i, key := range []types.Value{str("../../up"), str("a=b%20:c\\"), str(".."), str("é *"), types.NullValue} {
		values = append(values, types.IntValue(int64(i)), key)
	}
	folder, table := t.TempDir(), tableOf(t, "n INT, k STRING", values...)
	if err := save(t, folder, table, sink.Options{PartitionBy: []string{"K"}}); err != nil {
		t.Fatal(err)
	}
	mustHold(t, folder, table)
}

func TestEachPartitionIsOneFileWithItsRowsInOrder(t *testing.T) {
	const rows, partitions = 1200, 70
	var values []types.Value
	padding := strings.Repeat("x", 32<<10)
	for i := range rows {
		// Partition 0 is large enough to stream, and the others spill.
		values = append(values, str(fmt.Sprintf("%04d", i)+padding), types.IntValue(int64(min(i%3, 1)*(i%partitions))))
	}
	folder, table := t.TempDir(), tableOf(t, "s STRING, k INT", values...)
	if err := save(t, folder, table, sink.Options{Format: sink.CSV, PartitionBy: []string{"k"}, Settings: map[string]string{"header": "false"}}); err != nil {
		t.Fatal(err)
	}
	files, _ := filepath.Glob(folder + "/k=*/part-*")
	found := 0
	for _, file := range files {
		text, _ := os.ReadFile(file)
		lines := strings.Fields(string(text))
		for _, line := range lines {
			i, _ := strconv.Atoi(line[:4])
			if want := fmt.Sprint("k=", min(i%3, 1)*(i%partitions)); filepath.Base(filepath.Dir(file)) != want || line[4:] != padding {
				t.Fatalf("row %d is in %s, or is damaged", i, file)
			}
		}
		if found += len(lines); !slices.IsSorted(lines) {
			t.Errorf("the rows of %s are out of order", file)
		}
	}
	if len(files) != partitions || found != rows {
		t.Errorf("got %d rows in %d files", found, len(files))
	}
}

func TestAWideFileOfSeveralRowGroups(t *testing.T) {
	const columns, rows = 130, 2500
	var schema []string
	var values []types.Value
	for column := range columns {
		schema = append(schema, fmt.Sprint("c", column, " STRING"))
	}
	for cell := range columns * rows {
		values = append(values, str(fmt.Sprintf("%0100d", cell%1009)))
	}
	path, table := filepath.Join(t.TempDir(), "t.parquet"), tableOf(t, strings.Join(schema, ", "), values...)
	if err := save(t, path, table, sink.Options{}); err != nil {
		t.Fatal(err)
	}
	mustHold(t, path, table)
}
