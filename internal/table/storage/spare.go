package storage

import (
	"context"
	"os"
	"path/filepath"
	"slices"
)

// LocalPath returns a path without file: before it. Another scheme is an error.
func LocalPath(path string) (string, error) { return localPath(path) }

// HoldsOnly reports whether a path is a local folder that may be deleted, with nothing in it but the given paths.
// Hidden files count, and a link to a folder is none.
func (s *Store) HoldsOnly(ctx context.Context, folder string, paths map[string]bool) bool {
	if s.overlay != nil {
		entries, err := s.children(ctx, folder)
		return err == nil && !IsRemote(folder) && !slices.ContainsFunc(entries, func(e Entry) bool { return !paths[e.Path] })
	}
	if info, err := os.Lstat(folder); err != nil || !info.IsDir() || findVitalFolders().check(folder) != nil {
		return false
	}
	entries, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(entries, func(e os.DirEntry) bool { return !paths[filepath.Join(folder, e.Name())] })
}
