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
			return filepath.Join(Resolved(strings.Join(parts[:i+1], "/")), filepath.Join(parts[i+1:]...))
		}
	}
	if absolute, err := filepath.Abs(local); err == nil {
		return absolute
	}
	return path
}

// Resolved returns the absolute path without links that the system means by a local one, which need not exist.
func Resolved(path string) string {
	if working, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = working + string(filepath.Separator) + path
	}
	linksLeft := 40
	return resolveWithin(path, &linksLeft)
}

func resolveWithin(path string, linksLeft *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	parent, name := filepath.Split(strings.TrimRightFunc(path, func(c rune) bool { return c == '/' || c == filepath.Separator }))
	if parent == "" {
		return path
	}
	parent = resolveWithin(parent, linksLeft)
	path = filepath.Join(parent, name)
	target, err := os.Readlink(path)
	if err != nil || *linksLeft == 0 {
		return path
	}
	if *linksLeft--; !filepath.IsAbs(target) {
		target = parent + string(filepath.Separator) + target
	}
	return resolveWithin(target, linksLeft)
}
