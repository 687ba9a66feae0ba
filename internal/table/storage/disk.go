package storage

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sync/errgroup"
)

// These are the only ways in which a Site changes the disk, so that Store.Fault sees each.

func (s *Store) do(op Op, verb, path string, act func() error) error {
	err := s.fault(op, path)
	if err == nil {
		err = act()
	}
	return failure(verb, path, err)
}

func (s *Store) makeFolder(path string, permissions fs.FileMode) error {
	return s.do(OpMakeFolder, "make", path, func() error {
		if err := os.Mkdir(path, permissions); err != nil && !isLocalFolder(path) {
			return err
		}
		return nil
	})
}

// makeFolders makes a folder and those above it, and returns the ones that were missing.
func (s *Store) makeFolders(path string) (made []string, err error) {
	made = missingFolders(path)
	for _, folder := range made {
		if err := s.makeFolder(folder, os.ModePerm); err != nil {
			return nil, err
		}
	}
	return made, nil
}

func (s *Store) rename(from, to string) error {
	return s.do(OpRename, "move "+from+" to", to, func() error { return os.Rename(from, to) })
}

// removeAll follows no link.
func (s *Store) removeAll(path string) error {
	return s.do(OpRemove, "remove", path, func() error { return os.RemoveAll(path) })
}

// removeIfEmpty leaves alone a folder that another program has put something in.
func (s *Store) removeIfEmpty(folder string) error {
	return s.do(OpRemove, "remove", folder, func() error {
		_ = syscall.Rmdir(folder)
		return nil
	})
}

// appendTo adds to a file, which it makes if need be.
func (s *Store) appendTo(path string, data []byte, sync bool) error {
	return s.withFile(path, os.O_CREATE|os.O_APPEND, sync, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

func (s *Store) shorten(path string, size int64, sync bool) error {
	return s.withFile(path, 0, sync, func(file *os.File) error { return file.Truncate(size) })
}

func (s *Store) withFile(path string, flags int, sync bool, write func(*os.File) error) error {
	var file *os.File
	err := s.do(OpCreate, "write", path, func() (err error) {
		file, err = os.OpenFile(path, os.O_WRONLY|flags, 0o666)
		return err
	})
	if err != nil {
		return err
	}
	if err = s.do(OpWrite, "write", path, func() error { return write(file) }); err == nil && sync {
		err = s.do(OpSync, "write", path, file.Sync)
	}
	return errors.Join(err, failure("write", path, file.Close()))
}

// syncFolders passes over those that have gone. It syncs many at once, which a file system can then write together.
func (s *Store) syncFolders(folders ...string) error {
	var group errgroup.Group
	group.SetLimit(4 * requestsAtOnce)
	seen := map[string]bool{}
	for _, folder := range folders {
		if !seen[folder] && isLocalFolder(folder) {
			group.Go(func() error { return s.do(OpSync, "sync", folder, func() error { return flushFolder(folder) }) })
		}
		seen[folder] = true
	}
	return group.Wait()
}

// isThere reports whether anything has a name, even a broken link.
func isThere(path string) (bool, error) {
	_, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return false, nil
	}
	return err == nil, failure("examine", path, err)
}

// upFrom yields a clean, absolute path and then each folder above it.
func upFrom(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(path) {
			above := filepath.Dir(path)
			if above == path {
				return
			}
			path = above
		}
	}
}

// missingFolders returns what must be made, outermost first, for there to be a folder at path.
func missingFolders(path string) []string {
	if above := filepath.Dir(path); above != path && !isLocalFolder(path) {
		return append(missingFolders(above), path)
	}
	return nil
}

// nearestFolder returns path, or the first above it, that is a folder.
func nearestFolder(path string) string {
	if missing := missingFolders(path); missing != nil {
		return filepath.Dir(missing[0])
	}
	return path
}

func parentsOf(paths []string) []string {
	parents := make([]string, len(paths))
	for i, path := range paths {
		parents[i] = filepath.Dir(path)
	}
	return parents
}

// pathBelow returns the way, with slashes, from a folder to a clean path in it. That to the folder itself is ".".
func pathBelow(folder, path string) (below string, ok bool) {
	if path == folder {
		return ".", true
	}
	below, ok = strings.CutPrefix(path, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
	return filepath.ToSlash(below), ok
}

func isWithin(folder, path string) bool {
	_, ok := pathBelow(folder, path)
	return ok
}

// volume is what a rename cannot leave.
type volume struct {
	device, mount uint64
	drive         string //nolint:unused // on Windows
}

// volumes remembers that of each folder, which need not exist.
type volumes map[string]volume

func (v volumes) of(folder string) volume {
	found, ok := v[folder]
	if !ok {
		var err error
		if found, err = volumeOf(folder); err != nil && filepath.Dir(folder) != folder {
			found = v.of(filepath.Dir(folder))
		}
		v[folder] = found
	}
	return found
}

// isAnchored reports whether a folder can only be emptied and not replaced: it is a link, a mount point, or in a read-only folder.
func (v volumes) isAnchored(folder string) bool {
	info, err := os.Lstat(folder)
	if err != nil || !isLocalFolder(folder) {
		return false
	}
	above := filepath.Dir(folder)
	return !info.IsDir() || v.of(folder) != v.of(above) || !mayWriteIn(above)
}
