package storage

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Absolute returns a path that means the same from any working folder.
func Absolute(path string) string {
	local, err := localPath(path)
	if err != nil || path == Stdin {
		return path
	}
	// After a link, .. is the folder above the link's target, which the path's text does not tell.
	parts := strings.Split(filepath.ToSlash(local), "/")
	for i, part := range slices.Backward(parts) {
		if part == ".." {
			return filepath.Join(resolve(strings.Join(parts[:i+1], "/")), filepath.Join(parts[i+1:]...))
		}
	}
	if absolute, err := filepath.Abs(local); err == nil {
		return absolute
	}
	return path
}

// resolve returns the absolute path without links that the system means by a local one, which need not exist.
func resolve(path string) string {
	if working, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = working + string(filepath.Separator) + path
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	parent, name := filepath.Split(strings.TrimRight(path, "/"+string(filepath.Separator)))
	if parent == "" {
		return path
	}
	path = filepath.Join(resolve(parent), name)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}
