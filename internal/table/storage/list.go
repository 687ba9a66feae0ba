package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
)

var errNoMatch = fmt.Errorf("nothing matches the pattern: %w", fs.ErrNotExist)

// Entry is a file or folder directly inside a folder.
type Entry struct {
	Name, Path string
	IsFolder   bool
}

// List returns, ordered by path, the file that path names, the files at any depth of a folder, or those of all
// that a glob matches. Hidden files are left out unless named. Standard input and other pipes are copied aside
// on first use, so that they can be read like any file. A missing path gives fs.ErrNotExist.
func (s *Store) List(ctx context.Context, path string) ([]File, error) {
	files, err := s.list(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.PathNotFound.With(path).Errorf("%w", failure("read", path, err))
	} else if err != nil {
		return nil, failure("read", path, err)
	}
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path }), nil
}

func (s *Store) list(ctx context.Context, path string) ([]File, error) {
	if s.overlay != nil {
		return s.overlay.list(ctx, path)
	}
	if s.past != nil {
		return s.past.list(ctx, path)
	}
	edition := s.Edition()
	files, err := s.find(ctx, path)
	for i := range files {
		files[i].store, files[i].edition = s, edition
	}
	return files, err
}

func (s *Store) find(ctx context.Context, path string) ([]File, error) {
	if err := s.fault(OpList, path); err != nil {
		return nil, err
	}
	if path == Stdin {
		return s.listPipe(ctx, path)
	}
	if IsRemote(path) {
		o, err := s.objectAt(ctx, path)
		if err != nil {
			return nil, err
		}
		return o.list(ctx)
	}
	local, err := localPath(path)
	if err != nil {
		return nil, err
	}
	files, err := s.listLocal(ctx, local)
	if errors.Is(err, fs.ErrNotExist) && isGlob(local) {
		return s.globLocal(ctx, local)
	}
	return files, err
}

// Children returns what is directly inside a folder and not hidden, ordered by name.
func (s *Store) Children(ctx context.Context, folder string) ([]Entry, error) {
	entries, err := s.children(ctx, folder)
	if err != nil {
		return nil, failure("list", folder, err)
	}
	return slices.DeleteFunc(entries, func(e Entry) bool { return isHidden(e.Name) }), nil
}

func (s *Store) children(ctx context.Context, folder string) ([]Entry, error) {
	if s.overlay != nil {
		return s.overlay.children(ctx, folder)
	}
	if !IsRemote(folder) {
		return localChildren(folder)
	}
	o, err := s.objectAt(ctx, folder)
	if err != nil {
		return nil, err
	}
	return o.children(ctx)
}

const globCharacters = "*?[{"

func isGlob(path string) bool { return strings.ContainsAny(path, globCharacters) }

// isHidden reports whether Spark skips a file or folder of this name: _SUCCESS, .part-0.crc, or a copy under way.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "._COPYING_") ||
		strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

func hasHiddenPart(slashed string) bool {
	return slices.ContainsFunc(strings.Split(slashed, "/"), isHidden)
}
