package storage_test

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectError checks that err is an error, is kind unless that is nil, and has all the given words.
func expectError(t *testing.T, err, kind error, words ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) ||
		slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(err.Error(), word) }) {
		t.Fatalf("got error %v, want %v with %q", err, kind, words)
	}
}

func newStore(t *testing.T) *storage.Store {
	store := &storage.Store{TempDir: t.TempDir()}
	t.Cleanup(func() { must(t, store.Close()) })
	return store
}

func write(ctx context.Context, store *storage.Store, path, text string) error {
	if !storage.IsRemote(path) {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	w, err := store.Create(ctx, path)
	if err != nil {
		return err
	}
	defer w.Abort()
	if _, err := io.WriteString(w, text); err != nil {
		return err
	}
	return w.Commit()
}

func read(ctx context.Context, store *storage.Store, path string) (string, error) {
	files, err := store.List(ctx, path)
	if err != nil {
		return "", err
	}
	stream, err := files[0].Stream(ctx)
	if err != nil {
		return "", err
	}
	data, err := io.ReadAll(stream)
	return string(data), errors.Join(err, stream.Close())
}

// listed spells each file of a path as its place under root, a colon, and its Below.
func listed(t *testing.T, store *storage.Store, root, path string) (names []string) {
	t.Helper()
	files, err := store.List(t.Context(), path)
	must(t, err)
	for _, file := range files {
		names = append(names, strings.TrimPrefix(filepath.ToSlash(file.Path), root+"/")+":"+file.Below)
	}
	return names
}

// stageFolder writes files that hold their own names, a letter of each in turn.
func stageFolder(t *testing.T, store *storage.Store, path string, mode catalog.WriteMode, names ...string) *storage.Folder {
	folder, err := store.CreateFolder(t.Context(), path, mode)
	must(t, err)
	writers := make([]*storage.Writer, len(names))
	for i, name := range names {
		writers[i], err = folder.Create(name)
		must(t, err)
		_, err = io.WriteString(writers[i], name[:1])
		must(t, err)
	}
	for i, w := range writers {
		_, err = io.WriteString(w, names[i][1:])
		must(t, errors.Join(err, w.Commit()))
	}
	return folder
}

func localRoot(t *testing.T) string { return filepath.ToSlash(t.TempDir()) }

func TestListing(t *testing.T)     { testListing(t, localRoot(t)) }
func TestWriting(t *testing.T)     { testWriting(t, localRoot(t)) }
func TestChangedFile(t *testing.T) { testChangedFile(t, localRoot(t)+"/f") }

func testListing(t *testing.T, root string) {
	store := newStore(t)
	for _, name := range []string{
		"t/a.csv", "t/b.csv", "t/_SUCCESS", "t/.a.csv.crc", "t/c.csv._COPYING_", "t/_temporary/0/d.csv", "t2/e.csv",
		"p/k=1/x y+%.csv", "p/_k=2/y.csv", "odd[1].csv", "bare/_SUCCESS",
	} {
		must(t, write(t.Context(), store, root+"/"+name, name))
	}
	for path, want := range map[string][]string{
		"t":            {"t/a.csv:a.csv", "t/b.csv:b.csv"},
		"t/":           {"t/a.csv:a.csv", "t/b.csv:b.csv"},
		"t/a.csv":      {"t/a.csv:"},
		"t/_SUCCESS":   {"t/_SUCCESS:"},
		"t/*":          {"t/a.csv:", "t/b.csv:"},
		"t*/[b-e].csv": {"t/b.csv:", "t2/e.csv:"},
		"{t2,p}":       {"p/_k=2/y.csv:_k=2/y.csv", "p/k=1/x y+%.csv:k=1/x y+%.csv", "t2/e.csv:e.csv"},
		"p/k=*":        {"p/k=1/x y+%.csv:x y+%.csv"},
		"**/?.csv":     {"p/_k=2/y.csv:", "t/a.csv:", "t/b.csv:", "t2/e.csv:"},
		"odd[1].csv":   {"odd[1].csv:"},
		"bare":         nil,
	} {
		if got := listed(t, store, root, root+"/"+path); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	if text, err := read(t.Context(), store, root+"/p/k=1"); text != "p/k=1/x y+%.csv" {
		t.Errorf("read %q, error %v", text, err)
	}
	for _, path := range []string{"missing", "t/a", "t/*.json"} {
		_, err := store.List(t.Context(), root+"/"+path)
		expectError(t, err, fs.ErrNotExist, root+"/"+path)
	}

	entries, err := store.Children(t.Context(), root)
	must(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name+map[bool]string{true: "/"}[entry.IsFolder])
	}
	if want := []string{"bare/", "odd[1].csv", "p/", "t/", "t2/"}; !slices.Equal(got, want) {
		t.Errorf("got children %q, want %q", got, want)
	}
}

func testWriting(t *testing.T, root string) {
	store, file, folder := newStore(t), root+"/file", root+"/folder"
	expectText := func(path, want string) {
		t.Helper()
		if got, err := read(t.Context(), store, path); err != nil || got != want {
			t.Fatalf("%s holds %q, error %v; want %q", path, got, err, want)
		}
	}
	must(t, write(t.Context(), store, file, "old"))
	w, err := store.Create(t.Context(), file)
	must(t, err)
	_, err = io.WriteString(w, "abandoned")
	must(t, err)
	expectText(file, "old")
	w.Abort()
	expectText(file, "old")
	must(t, write(t.Context(), store, file, "new"))
	expectText(file, "new")

	must(t, stageFolder(t, store, folder, catalog.Overwrite, "k=1/first", "second").Commit())
	expectText(folder+"/k=1/first", "k=1/first")
	stageFolder(t, store, folder, catalog.Overwrite, "abandoned").Abort()
	expectText(folder+"/second", "second")
	must(t, stageFolder(t, store, folder, catalog.Overwrite, "third").Commit())
	if got, want := listed(t, store, root, root), []string{"file:file", "folder/third:folder/third"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if left, _ := filepath.Glob(root + "/.*"); len(left) > 0 {
		t.Errorf("drafts are left: %q", left)
	}

	_, err = store.CreateFolder(t.Context(), file, catalog.Overwrite)
	expectError(t, err, nil, file, "it is a file")
	_, err = store.Create(t.Context(), folder+"/")
	expectError(t, err, nil, folder, "it is a folder")
	staged := stageFolder(t, store, folder, catalog.Overwrite)
	defer staged.Abort()
	_, err = staged.Create("../outside")
	expectError(t, err, nil, "outside")
}

func testChangedFile(t *testing.T, path string) {
	store := newStore(t)
	must(t, write(t.Context(), store, path, "the first version"))
	files, err := store.List(t.Context(), path)
	must(t, err)
	must(t, write(t.Context(), store, path, "the second version"))
	stream, err := files[0].Stream(t.Context())
	if err == nil {
		_, err = io.ReadAll(stream)
	}
	expectError(t, err, storage.ErrChanged, filepath.Base(path))
}

func TestAFileThatIsCutShortWhileOpen(t *testing.T) {
	store, path := newStore(t), filepath.Join(t.TempDir(), "f")
	must(t, write(t.Context(), store, path, "0123456789"))
	files, err := store.List(t.Context(), path)
	must(t, err)
	stream, err := files[0].Stream(t.Context())
	must(t, err)
	must(t, os.Truncate(path, 4))
	_, err = io.ReadAll(stream)
	expectError(t, errors.Join(err, stream.Close()), storage.ErrChanged, path)
}

func TestStandardInputCanBeReadTwice(t *testing.T) {
	store := newStore(t)
	store.Stdin = strings.NewReader("piped")
	for range 2 {
		if text, err := read(t.Context(), store, storage.Stdin); text != "piped" {
			t.Errorf("read %q, error %v", text, err)
		}
	}
}

func TestALinkBackIntoAFolderIsFollowedOnce(t *testing.T) {
	store, root := newStore(t), localRoot(t)
	must(t, write(t.Context(), store, root+"/a", "a"))
	if err := os.Symlink(root, root+"/again"); err != nil {
		t.Skip(err)
	}
	if got := listed(t, store, root, root); !slices.Equal(got, []string{"a:a"}) {
		t.Errorf("got %q", got)
	}
}

func TestPathsThatAreRefused(t *testing.T) {
	store := newStore(t)
	_, err := store.List(t.Context(), "hdfs://cluster/t")
	expectError(t, err, nil, "hdfs:// is not supported")
}
