package storage_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

func TestEditsThatAreRefused(t *testing.T) {
	root := plantTables(t)
	makeFiles(t, root, "home/me/", "cwd/here/", "lake/delta/_delta_log/0.json", "lake/delta/part")
	t.Setenv("HOME", filepath.Join(root, "home/me"))
	t.Setenv("USERPROFILE", filepath.Join(root, "home/me"))
	t.Chdir(filepath.Join(root, "cwd/here"))
	before := tree(t, root)
	for line, cause := range map[string]string{
		"delete wh":                 "the warehouse",
		"move wh far/wh":            "the warehouse",
		"delete wh/_tenon-metadata": "its own files",
		"add wh/_tenon-metadata/x":  "its own files",
		"delete home":               "home folder",
		"delete cwd":                "current folder",
		"delete lake":               "Delta",
		"delete lake/delta/part":    "Delta",
		"add lake/delta/k=1/x":      "Delta",
		"make wh/t/_delta_log/x":    "Delta",
		"delete wh/t/../../far":     "has ..",
		"move wh/t far":             "something else has that name",
		"make far/f/x":              "something else has that name",
		"move wh/absent wh/x":       "another writer",
	} {
		_, site := openSite(t, root, nil)
		expectError(t, script{"delete wh/u", line}.run(t.Context(), site, root), nil, cause)
		if must(t, site.Close()); !maps.Equal(tree(t, root), before) {
			t.Fatalf("%s changed files: %v", line, tree(t, root))
		}
	}
}

func TestLinksAndPermissions(t *testing.T) {
	root := plantTables(t)
	if os.Symlink(filepath.Join(root, "far"), filepath.Join(root, "wh/link")) != nil {
		t.Skip("needs symbolic links")
	}
	must(t, os.Chmod(filepath.Join(root, "out/e"), 0o700))
	store, site := openSite(t, root, nil)
	must(t, script{"delete wh/link", "fill wh/link", "delete out/e", "fill out/e"}.run(t.Context(), site, root))
	must(t, script{"delete wh/link"}.run(t.Context(), site, root))
	must(t, site.Close())
	if got := listed(t, store, root, root+"/far"); !slices.Equal(got, []string{"far/k=1/two:k=1/two", "far/one:one"}) {
		t.Errorf("an overwrite must go through a link, and a drop must not: %v", got)
	}
	if info, err := os.Stat(filepath.Join(root, "out/e")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("a private folder became %v, %v", info.Mode(), err)
	}
}

func TestAnotherFileSystem(t *testing.T) {
	other, err := os.MkdirTemp("/dev/shm", "tenon-test-")
	if err != nil {
		t.Skip("needs /dev/shm")
	}
	t.Cleanup(func() { _ = os.RemoveAll(other) })
	root := plantTables(t)
	must(t, os.Symlink(other, filepath.Join(root, "mnt")))
	edit := script{"move wh/t mnt/t", "fill mnt/u"}
	crashIn(t, root, edit)
	must(t, tidy(t, root, nil))
	if got := tree(t, other); len(got) > 0 {
		t.Errorf("an edit that was undone left %v", got)
	}
	_, site := openSite(t, root, nil)
	must(t, edit.run(t.Context(), site, root))
	must(t, script{"delete mnt/u", "move mnt/t/k=2 wh/back"}.run(t.Context(), site, root))
	must(t, site.Close())
	if got, home := tree(t, other), tree(t, root); len(got) != 3 || got["t/k=1/a"] != "wh/t/k=1/a" || home["wh/back/b"] == "" || home["wh/t"] != "" {
		t.Errorf("there is %v and %v", got, home)
	}
}

func TestUndoingKeepsTheOnlyCopy(t *testing.T) {
	journal := filepath.Join("wh", storage.MetadataFolder, "journal.jsonl")
	t.Run("a name that has been taken", func(t *testing.T) {
		root := plantTables(t)
		crashIn(t, root, script{"delete out/e"})
		makeFiles(t, root, "out/e/theirs")
		expectError(t, tidy(t, root, nil), nil, "move that away", journal)
		must(t, os.Remove(filepath.Join(root, "out/e/theirs")))
		if must(t, tidy(t, root, nil)); tree(t, root)["out/e/k=1/d"] == "" {
			t.Errorf("there is %v", tree(t, root))
		}
	})
	t.Run("a damaged journal", func(t *testing.T) {
		root := plantTables(t)
		crashIn(t, root, script{"delete wh/t"})
		for _, text := range []string{"{\n", `{"moves":[["../far","t"]]}` + "\n"} {
			must(t, os.WriteFile(filepath.Join(root, journal), []byte(text), 0o666))
			before := tree(t, root)
			if expectError(t, tidy(t, root, nil), nil, "damaged", journal); !maps.Equal(tree(t, root), before) {
				t.Errorf("there is %v", tree(t, root))
			}
		}
	})
	t.Run("a line that was cut short", func(t *testing.T) {
		root := plantTables(t)
		before := tree(t, root)
		crashIn(t, root, script{"delete wh/t"})
		text, _ := os.ReadFile(filepath.Join(root, journal))
		must(t, os.WriteFile(filepath.Join(root, journal), append(text, `{"moves":[["u",`...), 0o666))
		if must(t, tidy(t, root, nil)); !maps.Equal(tree(t, root), before) {
			t.Errorf("there is %v", tree(t, root))
		}
	})
	t.Run("a copy of the warehouse", func(t *testing.T) {
		root, copied := plantTables(t), t.TempDir()
		edit := script{"delete wh/t", "delete out/e", "fill out/e"}
		crashIn(t, root, edit)
		must(t, os.CopyFS(filepath.Join(copied, "wh"), os.DirFS(filepath.Join(root, "wh"))))
		expectError(t, tidy(t, copied, nil), nil, "was copied from")
		_, site := openSite(t, root, nil)
		must(t, edit.run(t.Context(), site, root))
		must(t, site.Close())
		after := tree(t, root)
		if must(t, tidy(t, copied, nil)); !maps.Equal(tree(t, root), after) || tree(t, copied)["wh/t/k=1/a"] == "" {
			t.Errorf("the original has %v, and the copy %v", tree(t, root), tree(t, copied))
		}
	})
}

func TestAHoldKeepsFilesAsTheyWere(t *testing.T) {
	for name, edit := range scripts {
		root := plantTables(t)
		store, site := openSite(t, root, nil)
		release, edition := store.Hold(), store.Edition()
		folders := []string{"wh/t", "wh/t/k=1", "wh/u", "out/e"}
		contents := func(store *storage.Store) (all []string) {
			for _, folder := range folders {
				all = append(all, listed(t, store, root, root+"/"+folder)...)
			}
			return all
		}
		before := contents(store)
		must(t, edit.run(t.Context(), site, root))
		must(t, script{"add wh/u/later", "delete wh/t"}.run(t.Context(), site, root))
		if got := contents(store.AsOf(edition)); !store.Recalls(edition) || !slices.Equal(got, before) {
			t.Errorf("%s: got %v, want %v", name, got, before)
		}
		for _, file := range before {
			path, _, _ := strings.Cut(file, ":")
			if text, err := read(t.Context(), store.AsOf(edition), root+"/"+path); text != path {
				t.Errorf("%s: %s holds %q, %v", name, path, text, err)
			}
		}
		release()
		for path := range tree(t, root) {
			if strings.Contains(path, ".tenon-old") || store.Recalls(edition) {
				t.Errorf("%s: %s outlives the hold", name, path)
			}
		}
		must(t, site.Close())
	}
}

func TestASiteThatWasRemovedIsMadeAgain(t *testing.T) {
	root := t.TempDir()
	_, site := openSite(t, root, nil)
	must(t, script{"add wh/t/a"}.run(t.Context(), site, root))
	if os.RemoveAll(site.Root()) != nil {
		t.Skip("needs to remove an open file")
	}
	must(t, script{"add wh/t/a"}.run(t.Context(), site, root))
	must(t, site.Close())
}
