package sink_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/sink"
	"github.com/tenon-sql/tenon/internal/source"
	"github.com/tenon-sql/tenon/internal/source/sourcetest"
	"github.com/tenon-sql/tenon/internal/storage"
	"github.com/tenon-sql/tenon/internal/types"
	"github.com/tenon-sql/tenon/internal/vector"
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
	for name, partitionBy := range map[string][]string{"t.csv.gz": nil, "t.parquet": nil, "t.arrow": nil, "folder/": nil, "parts": {"k"}} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			path := folder + "/" + name
			if err := save(t, path, old, sink.Options{PartitionBy: partitionBy}); err != nil {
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
				err = save(t, path, fresh, sink.Options{Store: store, PartitionBy: partitionBy})
				if step >= failAt && (!errors.Is(err, full) || !maps.Equal(snapshot(t, folder), before)) {
					t.Fatalf("a failure at step %d gave %v and left %q", failAt, err, snapshot(t, folder))
				}
			}
			mustHold(t, path, fresh)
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

func TestMorePartitionsAndRowsThanAreHeld(t *testing.T) {
	var values []types.Value
	for i := range 400 {
		values = append(values, str(strconv.Itoa(i)+strings.Repeat("x", 100<<10)), types.IntValue(int64(i%20)))
	}
	folder, table := t.TempDir(), tableOf(t, "s STRING, k INT", values...)
	if err := save(t, folder, table, sink.Options{Format: sink.ArrowStream, PartitionBy: []string{"k"}}); err != nil {
		t.Fatal(err)
	}
	mustHold(t, folder, table)
}
