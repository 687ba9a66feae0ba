package storage_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func expectFiles(t *testing.T, store *storage.Store, folder, want string) {
	t.Helper()
	files, err := store.List(t.Context(), folder)
	must(t, err)
	var got []string
	for _, file := range files {
		got = append(got, file.Below)
	}
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("%s holds %q, want %s", folder, got, want)
	}
}

func TestModes(t *testing.T) { testModes(t, localRoot(t), plantLocal) }
func TestRaces(t *testing.T) { testRaces(t, localRoot(t)) }

func testModes(t *testing.T, root string, plant plant) {
	store := newStore(t)
	for mode, want := range map[catalog.WriteMode]string{
		catalog.ErrorIfExists:       "a=1/b=1/old a=1/b=10/old a=1/b=x<y/old job.sql other/t",
		catalog.Append:              "a=1/b=1/new a=1/b=1/old a=1/b=10/old a=1/b=x%3Cy/new a=1/b=x<y/old a=2/b=1/new job.sql other/t",
		catalog.OverwritePartitions: "a=1/b=1/new a=1/b=10/old a=1/b=x%3Cy/new a=2/b=1/new job.sql other/t",
		catalog.Overwrite:           "a=1/b=1/new a=1/b=x%3Cy/new a=2/b=1/new",
	} {
		folder := root + "/" + string(mode)
		for _, name := range []string{"a=1/b=1/old", "a=1/b=10/old", "a=1/b=x<y/old", "job.sql", "other/t"} {
			plant(t, folder+"/"+name)
		}
		plant(t, folder+"2/neighbour")
		if mode == catalog.ErrorIfExists {
			_, err := store.CreateFolder(t.Context(), folder, "")
			expectError(t, err, nil, append(catalog.WriteModes(), "[PATH_ALREADY_EXISTS] the folder already exists and is not empty")...)
		} else {
			must(t, stageFolder(t, store, folder, mode, "a=1/b=1/new", "a=1/b=x%3Cy/new", "a=2/b=1/new").Commit())
			_, err := store.List(t.Context(), folder+"/_SUCCESS")
			must(t, err)
		}
		expectFiles(t, store, folder, want)
		expectFiles(t, store, folder+"2", "neighbour")
		_, err := store.Create(t.Context(), folder)
		expectError(t, err, storage.ErrIsFolder)
		_, err = store.CreateFolder(t.Context(), folder+"2/neighbour/", mode)
		expectError(t, err, nil, "it is a file")
	}

	first, err := store.CreateFile(t.Context(), root+"/file", catalog.ErrorIfExists)
	must(t, err)
	must(t, write(t.Context(), store, root+"/file", "second"))
	expectError(t, first.Commit(), nil, "already exists")
	_, err = store.CreateFile(t.Context(), root+"/file", catalog.ErrorIfExists)
	expectError(t, err, nil, "already exists")

	late := stageFolder(t, store, root+"/late", catalog.Overwrite, "new")
	plant(t, root+"/late/t/_delta_log/0.json")
	expectError(t, late.Commit(), nil, "Delta")
}

func testRaces(t *testing.T, root string) {
	store := newStore(t)
	for i, test := range []struct {
		mode       catalog.WriteMode
		slow, want string
	}{
		{catalog.ErrorIfExists, "k=2/slow", "k=1/fast"},
		{catalog.Overwrite, "k=2/slow", "k=1/fast"},
		{catalog.OverwritePartitions, "k=1/slow", "k=1/fast"},
		{catalog.OverwritePartitions, "k=2/slow", "k=1/fast k=2/slow"},
		{catalog.Append, "k=1/slow", "k=1/fast k=1/slow"},
	} {
		folder := fmt.Sprint(root, "/", i)
		slow := stageFolder(t, store, folder, test.mode, test.slow)
		must(t, stageFolder(t, store, folder, test.mode, "k=1/fast").Commit())
		if err := slow.Commit(); !strings.Contains(test.want, "slow") {
			expectError(t, err, storage.ErrRaced, folder)
		}
		expectFiles(t, store, folder, test.want)
	}

	for _, mode := range catalog.WriteModes() {
		folder, errs := root+"/"+mode, make([]error, 4)
		var writers []*storage.Folder
		for i := range errs {
			writers = append(writers, stageFolder(t, store, folder, catalog.WriteMode(mode), fmt.Sprint("k=1/", i, "a"), fmt.Sprint("k=1/", i, "b")))
		}
		var group sync.WaitGroup
		for i, w := range writers {
			group.Go(func() { errs[i] = w.Commit() })
		}
		group.Wait()
		want, winners := "", 0
		for i, err := range errs {
			if err == nil {
				want, winners = want+fmt.Sprintf(" k=1/%da k=1/%db", i, i), winners+1
			} else if !errors.Is(err, storage.ErrRaced) {
				t.Errorf("%s: %v", mode, err)
			}
		}
		if isAppend := mode == string(catalog.Append); isAppend && winners != len(errs) || !isAppend && winners != 1 {
			t.Fatalf("%s: %d writers succeeded", mode, winners)
		}
		expectFiles(t, store, folder, want)
	}
}

func TestAWriteWhoseParentIsReplacedIsDroppedWhole(t *testing.T) {
	store, root := newStore(t), localRoot(t)+"/lake"
	inner := stageFolder(t, store, root+"/t", catalog.Append, "first")
	must(t, stageFolder(t, store, root, catalog.Overwrite, "outer").Commit())
	_, err := inner.Create("second")
	expectError(t, err, storage.ErrRaced)
	expectError(t, inner.Commit(), storage.ErrRaced)
	expectFiles(t, store, root, "outer")
}

func TestVitalFoldersAreNotReplaced(t *testing.T) {
	store, root := newStore(t), localRoot(t)
	plantLocal(t, root+"/users/me/notes")
	plantLocal(t, root+"/lake/k=1/job/notes")
	if err := errors.Join(os.Symlink(root+"/users/me", root+"/link"), os.Symlink(root+"/lake/k=1/job", root+"/here")); err != nil {
		t.Skip(err)
	}
	t.Setenv("HOME", root+"/users/me")
	t.Chdir(root + "/here")
	for path, role := range map[string]string{
		".": "current", "..": "current", "../../": "current", "absent/..": "current", root + "/here": "current", "file://" + root + "/lake": "current",
		root + "/users/me": "home", root + "/users/": "home", root + "/link": "home", root + "/link/..": "home",
	} {
		_, err := store.CreateFolder(t.Context(), path, catalog.Overwrite)
		expectError(t, err, nil, role+" folder")
	}
	expectError(t, stageFolder(t, store, root+"/lake", catalog.OverwritePartitions, "k=1/new").Commit(), nil, "current folder")
	must(t, stageFolder(t, store, ".", catalog.Append, "new").Commit())
	expectFiles(t, store, root+"/lake", "k=1/job/new k=1/job/notes")
}

func TestAWriteGoesWhereTheSystemTakesItsPath(t *testing.T) {
	store, root := newStore(t), localRoot(t)
	plantLocal(t, root+"/far/deep/file")
	plantLocal(t, root+"/near/out/kept")
	plantLocal(t, root+"/far/t/_delta_log/0.json")
	plantLocal(t, root+"/far/t/k=1/part")
	for link, target := range map[string]string{"link": "far/deep", "k=1": "far/t/k=1", "dangling": "far/t/k=2"} {
		if err := os.Symlink(filepath.Join(root, target), root+"/near/"+link); err != nil {
			t.Skip(err)
		}
	}
	must(t, stageFolder(t, store, root+"/near/link/../out", catalog.Overwrite, "new").Commit())
	expectFiles(t, store, root+"/near/out", "kept")
	expectFiles(t, store, root+"/far/out", "new")
	for _, link := range []string{"k=1", "dangling"} {
		_, err := store.CreateFolder(t.Context(), root+"/near/"+link, catalog.Append)
		expectError(t, err, nil, "Delta")
	}
	expectError(t, stageFolder(t, store, root+"/near", catalog.Append, "k=1/new").Commit(), nil, "k=1 is in the way")
}
