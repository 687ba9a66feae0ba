package source

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

// probedFolders is the most folders in object storage that are each asked for a log. For more, one listing is cheaper.
const probedFolders = 32

// refuseLogs returns an error if a path, or a file that it gave, belongs to a table that knows its files by a log.
// The files of the log itself can be read.
func refuseLogs(ctx context.Context, store *storage.Store, path string, files []storage.File) error {
	var folders []string
	for _, file := range files {
		if name := filepath.ToSlash(file.Path); storage.TableLogNamed(name) == nil && name != storage.Stdin {
			folders = append(folders, folderOf(name))
		}
	}
	if len(files) == 0 {
		folders = []string{path}
	}
	slices.Sort(folders)
	folders = slices.Compact(folders)

	var log *storage.TableLog
	var err error
	if storage.IsRemote(path) && len(folders) > probedFolders && strings.HasPrefix(files[0].Path, path) {
		log, err = store.TableLogBelow(ctx, path)
		folders = []string{path}
	}
	if log == nil && err == nil {
		log, err = store.TableLogAround(ctx, folders...)
	}
	if log == nil {
		return err
	}
	remedy := "such a table is not supported"
	if log.Format != "" {
		remedy = fmt.Sprintf("read it as %s.`%s`", log.Format, log.Folder)
	}
	return fmt.Errorf("cannot read %s: %s is %s, with a log in %s, and its files alone would give wrong rows: %s", path, log.Folder, log.Kind, log.Name, remedy)
}

// folderOf returns a path with slashes up to its last one. Unlike path.Dir, it leaves the two after a scheme.
func folderOf(path string) string {
	if at := strings.LastIndexByte(path, '/'); at >= 0 {
		return path[:max(1, at)]
	}
	return "."
}
