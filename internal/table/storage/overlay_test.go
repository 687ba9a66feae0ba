package storage_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/storage/s3mock"
)

// model is the text of each file, by its path below a root.
type model map[string]string

func (m model) below(path string) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		if strings.HasPrefix(name, path+"/") {
			names = append(names, name)
		}
	}
	return names
}

func (m model) delete(path string) {
	for _, name := range m.below(path) {
		delete(m, name)
	}
}

// seenIn reads all that a store shows under a root.
func seenIn(t *testing.T, store *storage.Store, root, pattern string) model {
	files, err := store.List(t.Context(), root+pattern)
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	seen := model{}
	for _, file := range files {
		seen[strings.TrimPrefix(file.Path, root+"/")], err = read(t.Context(), store, file.Path)
		must(t, err)
	}
	return seen
}

func testOverlay(t *testing.T, root string) {
	base, real := newStore(t), model{"a/f": "1", "a/b/f": "2", "b/a/f": "3", "b/k=1/f": "4"}
	for name, text := range real {
		must(t, write(t.Context(), base, root+"/"+name, text))
	}
	for seed := range uint64(4) {
		random, store, want := rand.New(rand.NewPCG(seed, 0)), base.Overlay(), maps.Clone(real)
		folder := func() string { return []string{"a", "b", "c", "a/b", "b/a", "c/a", "b/k=1", "a/b/c"}[random.IntN(8)] }
		for step := range 12 {
			var edit storage.Edit
			switch from, to, name := folder(), folder(), fmt.Sprint("k=1/f", step); random.IntN(5) {
			case 0:
				edit.Delete(root + "/" + from)
				want.delete(from)
			case 1, 2:
				if strings.HasPrefix(from, to) || strings.HasPrefix(to, from) || want.below(from) == nil {
					continue
				}
				edit.Delete(root + "/" + to)
				edit.Move(root+"/"+from, root+"/"+to)
				want.delete(to)
				for _, name := range want.below(from) {
					want[to+name[len(from):]] = want[name]
				}
				want.delete(from)
			default:
				mode := []catalog.WriteMode{catalog.Append, catalog.Overwrite, catalog.OverwritePartitions}[random.IntN(3)]
				must(t, stageFolder(t, store, root+"/"+to, mode, name).Commit())
				want.delete(map[catalog.WriteMode]string{catalog.Overwrite: to, catalog.OverwritePartitions: to + "/k=1"}[mode])
				want[to+"/"+name] = name
			}
			store.Apply(&edit)
			for _, pattern := range []string{"", "/{a,b,c}"} {
				if got := seenIn(t, store, root, pattern); !maps.Equal(got, want) {
					t.Fatalf("seed %d, step %d: %q shows %v, want %v", seed, step, pattern, got, want)
				}
			}
			children, err := store.Children(t.Context(), root)
			must(t, err)
			for _, name := range []string{"a", "b", "c"} {
				isFolder, err := store.IsFolder(t.Context(), root+"/"+name)
				listed := slices.Contains(children, storage.Entry{Name: name, Path: root + "/" + name, IsFolder: true})
				if err != nil || listed != isFolder || !isFolder && want.below(name) != nil {
					t.Fatalf("seed %d, step %d: %s is a folder: %t, among %v; error %v", seed, step, name, isFolder, children, err)
				}
			}
		}
		must(t, write(t.Context(), store, root+"/a.txt", "single"))
		if text, err := read(t.Context(), store, root+"/a.txt"); text != "single" {
			t.Errorf("read %q, error %v", text, err)
		}
		must(t, store.Close())
	}
	left, err := os.ReadDir(base.TempDir)
	if got := seenIn(t, base, root, ""); !maps.Equal(got, real) || len(left) > 0 || err != nil {
		t.Errorf("the overlays left %v, and the temporary files %v; error %v", got, left, err)
	}
}

func TestOverlayOnDisk(t *testing.T) { testOverlay(t, localRoot(t)) }

func TestOverlayOnS3(t *testing.T) {
	m := s3mock.Start(t)
	testOverlay(t, lake+"/overlay")
	if len(m.Changes) != 4 {
		t.Errorf("beyond the first four files, the bucket saw %v", m.Changes)
	}
}
