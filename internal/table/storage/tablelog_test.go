package storage_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// plant makes a file, as another program would.
type plant func(t *testing.T, path string)

func plantLocal(t *testing.T, path string) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(filepath.Base(path)), 0o666))
}

func TestTableLogs(t *testing.T) { testTableLogs(t, localRoot(t), plantLocal) }

func testTableLogs(t *testing.T, root string, plant plant) {
	store := newStore(t)
	for name, kind := range map[string]string{
		"_delta_log/0.json": "a Delta table", ".hoodie/hoodie.properties": "a Hudi table", "_spark_metadata/0": "the output of a Spark stream",
		"metadata/v1.metadata.json": "an Iceberg table", "metadata/00001-a.metadata.json.gz": "an Iceberg table",
		"metadata/notes.json": "", "metadata/old/v1.metadata.json": "", "_delta_log": "", "my_delta_log/1.json": "",
	} {
		lake := root + "/" + filepath.Base(t.TempDir())
		table := lake + "/sales/t"
		plant(t, table+"/"+name)
		check := func(log *storage.TableLog, err error) {
			t.Helper()
			if must(t, err); log == nil && kind != "" || log != nil && (log.Kind != kind || filepath.ToSlash(log.Folder) != table) {
				t.Errorf("%s: got %+v, want %q", name, log, kind)
			}
		}
		check(storage.TableLogNamed(table+"/"+name), nil)
		check(store.TableLogAround(t.Context(), table))
		check(store.TableLogAround(t.Context(), lake, table+"/k=1/absent.parquet"))
		check(store.TableLogBelow(t.Context(), lake))
		for _, target := range []string{lake, table, table + "/k=1/new"} {
			for _, mode := range catalog.WriteModes() {
				if kind != "" {
					_, err := store.CreateFolder(t.Context(), target, catalog.WriteMode(mode))
					expectError(t, err, nil, kind, table)
				}
			}
		}
		if err := write(t.Context(), store, table+"/k=1/new.csv", "k"); kind != "" || err != nil {
			expectError(t, err, nil, kind, "would damage")
		}
		kind = ""
		check(store.TableLogAround(t.Context(), lake, table+"2"))
		check(store.TableLogBelow(t.Context(), table+"2"))
	}
}
