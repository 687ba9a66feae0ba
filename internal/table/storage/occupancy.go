package storage

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Occupancy is what there is at a path.
type Occupancy uint8

// The occupancies.
const (
	Absent Occupancy = iota
	EmptyFolder
	// Occupied is a file, or a folder with anything in it, hidden or not.
	Occupied
)

// OccupancyOf looks at a path.
func (s *Store) OccupancyOf(ctx context.Context, path string) (Occupancy, error) {
	entries, err := s.children(ctx, path)
	// The files that are bound for a link or a mount point wait inside it.
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return strings.HasPrefix(e.Name, stagePrefix) })
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Absent, nil
	case errors.Is(err, syscall.ENOTDIR), len(entries) > 0:
		return Occupied, nil
	}
	return EmptyFolder, failure("list", path, err)
}

// IsRelative reports whether a path needs a folder to start from.
func IsRelative(path string) bool {
	local, err := localPath(path)
	return err == nil && !filepath.IsAbs(local)
}

// Locate returns the absolute form of a path, which if it is relative starts from a folder.
func Locate(folder, written string) (string, error) {
	if IsRemote(written) {
		return strings.TrimRight(written, "/"), nil
	}
	local, err := localPath(written)
	switch {
	case err != nil || filepath.IsAbs(local):
		return Absolute(local), err
	case IsRemote(folder):
		scheme, rest, _ := strings.Cut(folder, "://")
		bucket, key, _ := strings.Cut(rest, "/")
		return strings.TrimRight(scheme+"://"+bucket+path.Join("/", key, local), "/"), nil
	}
	return Absolute(folder + "/" + local), nil
}

// Canonical returns one spelling for all the absolute paths that lead to a place, which need not exist.
func Canonical(path string) string {
	if IsRemote(path) {
		return strings.Replace(path, "s3a://", "s3://", 1)
	}
	return filepath.ToSlash(Resolved(path))
}

// Has reports whether there is anything at a path, or anything that it matches.
func (s *Store) Has(ctx context.Context, path string) bool {
	found, err := s.OccupancyOf(ctx, path)
	if found == Absent && isGlob(path) {
		_, err = s.List(ctx, path)
		return err == nil
	}
	return found != Absent && err == nil
}
