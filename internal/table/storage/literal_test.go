package storage_test

import (
	"io/fs"
	"slices"
	"testing"
	"time"

	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

func TestLiteralPathsOnDisk(t *testing.T) { testLiteralPaths(t, localRoot(t)) }

func TestLiteralPathsOnS3(t *testing.T) {
	s3mock.Start(t)
	testLiteralPaths(t, "s3://lake/literal")
}

func testLiteralPaths(t *testing.T, root string) {
	ctx, base := t.Context(), newStore(t)
	for _, name := range []string{"1.json", "2[a].json", "_hidden", "below/3.json"} {
		must(t, write(ctx, base, root+"/"+name, name))
	}
	overlay := base.Overlay()
	t.Cleanup(func() { must(t, overlay.Close()) })
	must(t, write(ctx, overlay, root+"/3.json", "3.json"))

	for store, want := range map[*storage.Store][]string{base: {"2[a].json", "_hidden"}, overlay: {"2[a].json", "3.json", "_hidden"}} {
		files, err := store.FilesIn(ctx, root, "1.json")
		must(t, err)
		var names []string
		for _, listed := range files {
			names = append(names, listed.Below)
			found, err := store.Stat(ctx, listed.Path)
			must(t, err)
			for _, file := range []storage.File{listed, found, store.Recorded(listed.Path, listed.Size, time.Time{})} {
				if data, err := file.ReadAll(ctx); string(data) != listed.Below {
					t.Errorf("%s holds %q: %v", file.Path, data, err)
				}
			}
		}
		if !slices.Equal(names, want) {
			t.Errorf("got %q, want %q", names, want)
		}
		if files, err := store.FilesIn(ctx, root+"/absent", ""); len(files) > 0 || err != nil {
			t.Errorf("a missing folder has %v: %v", files, err)
		}
		_, err = store.Stat(ctx, root+"/*.json")
		expectError(t, err, fs.ErrNotExist, "*.json")
		_, err = store.Recorded(root+"/gone.parquet", 5, time.Time{}).ReadAll(ctx)
		expectError(t, err, fs.ErrNotExist, "gone.parquet", "it is missing")
		_, err = store.Recorded(root+"/1.json", 50, time.Time{}).ReadAll(ctx)
		expectError(t, err, nil, "1.json")
	}
}
