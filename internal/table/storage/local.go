package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// localPath strips a file: scheme, and refuses any other.
func localPath(name string) (string, error) {
	if rest, ok := strings.CutPrefix(name, "file://"); ok {
		return rest, nil
	}
	if rest, ok := strings.CutPrefix(name, "file:/"); ok {
		return "/" + rest, nil
	}
	if scheme, _, ok := strings.Cut(name, "://"); ok && !strings.Contains(scheme, "/") {
		return "", fmt.Errorf("%s:// is not supported; use a local path, s3:// or s3a://", scheme)
	}
	return name, nil
}

func (s *Store) listLocal(ctx context.Context, name string) ([]File, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return walk(ctx, name, "", []fs.FileInfo{info})
	case info.Mode().IsRegular():
		return []File{localFile(name, "", info)}, nil
	}
	return s.listPipe(ctx, name)
}

func localFile(name, below string, info fs.FileInfo) File {
	return File{Path: name, Below: below, Size: info.Size(), Modified: info.ModTime(), origin: disk{}}
}

// walk lists a folder at any depth. It follows links, but not back into the folders in trail.
func walk(ctx context.Context, folder, below string, trail []fs.FileInfo) ([]File, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, inside(below, err)
	}
	var files []File
	for _, entry := range entries {
		if isHidden(entry.Name()) {
			continue
		}
		name, nameBelow := filepath.Join(folder, entry.Name()), path.Join(below, entry.Name())
		info, err := os.Stat(name)
		switch {
		case err != nil:
			return nil, inside(nameBelow, err)
		case info.Mode().IsRegular():
			files = append(files, localFile(name, nameBelow, info))
		case info.IsDir() && !slices.ContainsFunc(trail, func(seen fs.FileInfo) bool { return os.SameFile(seen, info) }):
			deeper, err := walk(ctx, name, nameBelow, append(trail, info))
			if err != nil {
				return nil, err
			}
			files = append(files, deeper...)
		}
	}
	return files, nil
}

// inside names the entry of a folder that an error is about.
func inside(below string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && below != "" {
		return fmt.Errorf("%s: %w", below, pathErr.Err)
	}
	return err
}

func (s *Store) globLocal(ctx context.Context, pattern string) ([]File, error) {
	base, rest := doublestar.SplitPattern(path.Clean(filepath.ToSlash(pattern)))
	matches, err := doublestar.Glob(os.DirFS(base), rest, doublestar.WithFailOnIOErrors(), doublestar.WithNoFollow())
	if err != nil {
		return nil, err
	}
	if matches = slices.DeleteFunc(matches, hasHiddenPart); len(matches) == 0 {
		return nil, errNoMatch
	}
	var files []File
	for _, match := range matches {
		found, err := s.listLocal(ctx, filepath.Join(base, match))
		if err != nil {
			return nil, inside(match, err)
		}
		files = append(files, found...)
	}
	return files, nil
}

func localChildren(folder string) ([]Entry, error) {
	folder, err := localPath(folder)
	if err != nil {
		return nil, err
	}
	found, err := os.ReadDir(folder)
	entries := make([]Entry, len(found))
	for i, entry := range found {
		entries[i] = Entry{Name: entry.Name(), Path: filepath.Join(folder, entry.Name()), IsFolder: entry.IsDir()}
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(entries[i].Path)
			entries[i].IsFolder = err == nil && target.IsDir()
		}
	}
	return entries, err
}

type disk struct{}

var errGone = fmt.Errorf("it was removed while this statement ran: %w", fs.ErrNotExist)

func (disk) open(_ context.Context, file *File) (content, error) {
	opened, err := file.store.history.open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errGone
	} else if err != nil {
		return nil, err
	}
	c := &diskContent{File: opened, listed: file}
	if err := c.verify(); err != nil {
		_ = c.Close()
		return nil, err
	}
	return c, nil
}

type diskContent struct {
	*os.File
	listed *File
}

func (c *diskContent) verify() error {
	info, err := c.Stat()
	if err == nil && (info.Size() != c.listed.Size || !info.ModTime().Equal(c.listed.Modified)) {
		return ErrChanged
	}
	return err
}
