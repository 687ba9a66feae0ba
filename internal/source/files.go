package source

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tenon-sql/tenon/internal/source/format"
	"github.com/tenon-sql/tenon/internal/storage"
)

// The options that pick files, whatever their format.
const (
	optionGlobFilter = "pathGlobFilter"
	optionRecursive  = "recursiveFileLookup"
	optionBasePath   = "basePath"
)

var listingOptions = []string{"path", optionGlobFilter, optionRecursive, optionBasePath}

// listFiles returns the files that Spark would read, with Below set to the path that holds their partitions.
func listFiles(ctx context.Context, spec Spec) ([]storage.File, error) {
	options := format.Options(spec.Options)
	recursive, err := options.Bool(optionRecursive, false)
	if err != nil {
		return nil, err
	}
	files, err := spec.Store.List(ctx, spec.Path)
	if err != nil {
		return nil, err
	}
	if pattern, ok := options.Get(optionGlobFilter); ok {
		if !doublestar.ValidatePattern(pattern) {
			return nil, fmt.Errorf("option %s is %q, which is not a valid glob", optionGlobFilter, pattern)
		}
		files = slices.DeleteFunc(files, func(f storage.File) bool {
			return !doublestar.MatchUnvalidated(pattern, filepath.Base(f.Path))
		})
	}
	if slices.ContainsFunc(files, func(f storage.File) bool { return f.Size > 0 }) {
		files = slices.DeleteFunc(files, func(f storage.File) bool { return f.Size == 0 })
	}
	if recursive {
		for i := range files {
			files[i].Below = ""
		}
		return files, nil
	}
	if base, ok := options.Get(optionBasePath); ok {
		if err := rebase(files, base); err != nil {
			return nil, err
		}
		return files, nil
	}
	return dropStrays(files, spec)
}

// rebase makes the folders between base and each file count as partitions.
func rebase(files []storage.File, base string) error {
	prefix := strings.TrimSuffix(filepath.ToSlash(storage.Absolute(base)), "/") + "/"
	for i, file := range files {
		below, ok := strings.CutPrefix(filepath.ToSlash(storage.Absolute(file.Path)), prefix)
		if !ok {
			return fmt.Errorf("%s is not inside %s, which option %s names", file.Path, base, optionBasePath)
		}
		files[i].Below = below
	}
	return nil
}

// dropStrays leaves out, as Spark does, the files outside the partitions of a table that has some,
// and those in the subfolders of one that has none. Unlike Spark, it says so.
func dropStrays(files []storage.File, spec Spec) ([]storage.File, error) {
	inPartition := func(f storage.File) bool { return strings.Contains(path.Dir(f.Below), "=") }
	isStray := func(f storage.File) bool { return strings.Contains(f.Below, "/") }
	if slices.ContainsFunc(files, inPartition) {
		isStray = func(f storage.File) bool { return !inPartition(f) }
	}
	first := slices.IndexFunc(files, isStray)
	if first < 0 {
		return files, nil
	}
	example, all := files[first].Path, len(files)
	if files = slices.DeleteFunc(files, isStray); len(files) == 0 {
		return nil, fmt.Errorf("%s has data files only in subfolders, such as %s; set option %s to true to read them",
			spec.Path, example, optionRecursive)
	}
	spec.Warn(fmt.Sprintf("%s: skipped %d of %d files, such as %s, for the folders that they are in; option %s reads them all",
		spec.Path, all-len(files), all, example, optionRecursive))
	return files, nil
}

// Found is a table in a folder of tables.
type Found struct{ Name, Path string }

// Discover names each data file and subfolder of a folder up to its first dot. It opens none of them.
// Two may share a name.
func Discover(ctx context.Context, store *storage.Store, folder string) ([]Found, error) {
	entries, err := store.Children(ctx, folder)
	var found []Found
	for _, entry := range entries {
		if _, isData := FormatOf(entry.Name); isData || entry.IsFolder {
			name, _, _ := strings.Cut(entry.Name, ".")
			found = append(found, Found{Name: name, Path: entry.Path})
		}
	}
	return found, err
}
