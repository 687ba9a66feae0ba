package storage_test

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// makeFiles makes files that hold their own names, and folders for the names that end in a slash.
func makeFiles(t *testing.T, root string, names ...string) {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(root, name)
		if strings.HasSuffix(name, "/") {
			must(t, os.MkdirAll(path, 0o777))
			continue
		}
		must(t, os.MkdirAll(filepath.Dir(path), 0o777))
		must(t, os.WriteFile(path, []byte(name), 0o666))
	}
}

// tree returns all that is in a folder, hidden or not, with the text of each file. Of a site's own files it has only leftovers and records.
func tree(t *testing.T, root string) map[string]string {
	t.Helper()
	held := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{".", "wh", storage.MetadataFolder, "format.json", "queue", "work"}, entry.Name()):
		case entry.Type().IsRegular():
			text, err := os.ReadFile(filepath.Join(root, name))
			held[name] = string(text)
			return err
		default:
			held[name] = entry.Type().String()
		}
		return nil
	}))
	return held
}

func openSite(t *testing.T, root string, fault func(storage.Op, string) error) (*storage.Store, *storage.Site) {
	t.Helper()
	store := &storage.Store{Fault: fault}
	t.Cleanup(func() { _ = store.Close() })
	site, err := store.NewSite(filepath.Join(root, "wh"))
	must(t, err)
	return store, site
}

// script is an edit, as lines such as "delete A", "make A", "move A B" and "add A", which stages a new file.
// "fill A" stages a folder of two.
type script []string

func (s script) run(ctx context.Context, site *storage.Site, root string) error {
	var edit storage.Edit
	for _, line := range s {
		words := strings.Fields(line)
		for i, word := range words[1:] {
			if !storage.IsRemote(word) {
				words[i+1] = root + "/" + word
			}
		}
		switch words[0] {
		case "delete":
			edit.Delete(words[1])
		case "make":
			edit.MakeFolder(words[1])
		case "move":
			edit.Move(words[1], words[2])
		default:
			folder, names := words[1], []string{"new/one", "new/k=1/two"}
			if words[0] == "add" {
				folder, names = folder[:strings.LastIndex(folder, "/")], []string{"new"}
			}
			stage, err := site.NewStage(ctx, folder)
			if err != nil {
				return err
			}
			defer stage.Discard()
			if err := stageFiles(stage, names); err != nil {
				return err
			}
			edit.Move(stage.Path("new"), words[1])
		}
	}
	return site.Change(ctx, func() (storage.Revision, error) {
		return storage.Revision{Files: &edit, Records: map[string][]byte{"record": []byte("new")}}, nil
	})
}

func stageFiles(stage *storage.Stage, names []string) error {
	for _, name := range names {
		w, err := stage.Create(name)
		if err != nil {
			return err
		}
		if _, err = io.WriteString(w, "new"); err == nil {
			err = w.Commit()
		}
		if w.Abort(); err != nil {
			return err
		}
	}
	return nil
}

// failAt fails one access, counted from 1, and after a crash all the later ones too.
func failAt(at int64, crash bool) (fault func(storage.Op, string) error, reached func() bool) {
	var count atomic.Int64
	return func(storage.Op, string) error {
		if n := count.Add(1); n == at || crash && n > at {
			return syscall.ENOSPC
		}
		return nil
	}, func() bool { return count.Load() >= at }
}

func tidy(t *testing.T, root string, fault func(storage.Op, string) error) error {
	_, site := openSite(t, root, fault)
	defer func() { _ = site.Close() }()
	return site.Change(t.Context(), func() (storage.Revision, error) { return storage.Revision{Files: &storage.Edit{}}, nil })
}

func plantTables(t *testing.T) string {
	root := t.TempDir()
	makeFiles(t, root, "wh/t/k=1/a", "wh/t/k=2/b", "wh/u/c", "out/e/k=1/d", "out/e/_SUCCESS", "far/f")
	must(t, tidy(t, root, nil))
	makeFiles(t, root, "wh/"+storage.MetadataFolder+"/record")
	return root
}

var scripts = map[string]script{
	"overwrite":          {"delete wh/t", "make wh/t", "add wh/t/k=1/n"},
	"partitions outside": {"delete out/e/k=1", "add out/e/k=1/n", "fill out/new/deep"},
	"names used again":   {"delete wh/u", "move wh/t wh/v", "move wh/v wh/u", "move wh/u/k=1 wh/t"},
	"nested deletes":     {"delete out/e/k=1", "delete out/e", "delete wh/absent"},
}

func TestAnEditIsWholeOrAbsent(t *testing.T) {
	for name, edit := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			root := plantTables(t)
			before := tree(t, root)
			_, site := openSite(t, root, nil)
			must(t, edit.run(t.Context(), site, root))
			must(t, site.Close())
			after := tree(t, root)
			for _, crash := range []bool{false, true} {
				for at := int64(1); ; at += faultStride() {
					root := plantTables(t)
					fault, reached := failAt(at, crash)
					_, site := openSite(t, root, fault)
					err := edit.run(t.Context(), site, root)
					if _ = site.Close(); !reached() {
						break
					}
					must(t, tidy(t, root, nil))
					if got := tree(t, root); !maps.Equal(got, after) && (err == nil || !maps.Equal(got, before)) || err != nil && !crash && maps.Equal(got, after) {
						t.Fatalf("after access %d (crash: %t) gave %v, there is %v", at, crash, err, got)
					}
				}
			}
		})
	}
}

// crashAtCommit leaves an edit with all its steps taken, and its journal.
func crashAtCommit(t *testing.T, site func(fault func(storage.Op, string) error) *storage.Site, root string, edit script) {
	var crashed atomic.Bool
	s := site(func(op storage.Op, path string) error {
		if op == storage.OpRename && filepath.Base(path) == "committed.jsonl" {
			crashed.Store(true)
		}
		if crashed.Load() {
			return syscall.EIO
		}
		return nil
	})
	expectError(t, edit.run(t.Context(), s, root), syscall.EIO, "will undo")
	_ = s.Close()
}

func crashIn(t *testing.T, root string, edit script) {
	crashAtCommit(t, func(fault func(storage.Op, string) error) *storage.Site {
		_, site := openSite(t, root, fault)
		return site
	}, root, edit)
}

func TestUndoingMayBeCutShortToo(t *testing.T) {
	edit := slices.Concat(scripts["names used again"], scripts["partitions outside"])
	for at := int64(1); ; at++ {
		root := plantTables(t)
		before := tree(t, root)
		crashIn(t, root, edit)
		fault, reached := failAt(at, true)
		if _ = tidy(t, root, fault); !reached() {
			break
		}
		must(t, tidy(t, root, nil))
		if got := tree(t, root); !maps.Equal(got, before) {
			t.Fatalf("after a second crash at access %d there is %v", at, got)
		}
	}
}

func TestSyncsComeBeforeWhatRestsOnThem(t *testing.T) {
	root := plantTables(t)
	var mutex sync.Mutex
	unsynced, renames := map[string]bool{}, 0
	_, site := openSite(t, root, func(op storage.Op, path string) (err error) {
		mutex.Lock()
		defer mutex.Unlock()
		journal := filepath.Join(root, "wh", storage.MetadataFolder, "journal.jsonl")
		switch isCommit := filepath.Base(path) == "committed.jsonl"; {
		case op == storage.OpSync:
			delete(unsynced, path)
		case op == storage.OpWrite && path == journal, op == storage.OpRename && isCommit:
			if len(unsynced) > 0 {
				err = fmt.Errorf("the round before has not synced %v", unsynced)
			}
			unsynced[filepath.Dir(journal)] = renames == 0 || isCommit
			unsynced[journal] = !isCommit
			maps.DeleteFunc(unsynced, func(_ string, pending bool) bool { return !pending })
		case op == storage.OpRename:
			if unsynced[journal] || renames == 0 && len(unsynced) > 0 {
				err = fmt.Errorf("the journal is not synced")
			}
			unsynced[filepath.Dir(path)] = true
			renames++
		}
		return err
	})
	must(t, scripts["overwrite"].run(t.Context(), site, root))
	if must(t, site.Close()); renames != 4 || len(unsynced) > 0 {
		t.Errorf("there were %d renames, and %v is not synced", renames, unsynced)
	}
}

func TestATemporarySiteSyncsNothingAndIsTidiedAfterAKill(t *testing.T) {
	root, temp := plantTables(t), t.TempDir()
	before := tree(t, root)
	crashAtCommit(t, func(fault func(storage.Op, string) error) *storage.Site {
		return (&storage.Store{TempDir: temp, Fault: fault}).NewTemporarySite()
	}, root, scripts["partitions outside"])

	var syncs atomic.Int64
	store := &storage.Store{TempDir: temp, Fault: func(op storage.Op, _ string) error {
		if op == storage.OpSync {
			syncs.Add(1)
		}
		return nil
	}}
	first, second := store.NewTemporarySite(), store.NewTemporarySite()
	must(t, script{"add t/a"}.run(t.Context(), first, first.Root()))
	if got := tree(t, root); !maps.Equal(got, before) {
		t.Errorf("the killed process's edit was not undone: %v", got)
	}
	syncs.Store(0)
	must(t, script{"add t/a"}.run(t.Context(), second, second.Root()))
	must(t, script{"delete t", "add t/b"}.run(t.Context(), first, first.Root()))
	if sites, _ := os.ReadDir(temp); len(sites) != 2 || syncs.Load() > 0 {
		t.Errorf("there are the sites %v, after %d syncs", sites, syncs.Load())
	}
	must(t, first.Close())
	must(t, second.Close())
	if left, _ := os.ReadDir(temp); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

// faultStride has a short run, as that under the race detector is, fail only some of the operations.
func faultStride() int64 {
	if testing.Short() {
		return 7
	}
	return 1
}
