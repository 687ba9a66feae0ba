package storage

import (
	"context"
	"errors"
	"io/fs"
	"slices"
)

// past is what makes a Store list as another did at an earlier edition.
type past struct {
	present *Store
	edition Edition
}

// AsOf returns a store for reading local files, which lists them as if this one had made no edit since an edition.
// That holds while the store Recalls it.
func (s *Store) AsOf(edition Edition) *Store {
	if s.overlay != nil {
		return s
	}
	return &Store{TempDir: s.TempDir, Fault: s.Fault, past: &past{s, edition}}
}

// Recalls reports whether a Hold has kept what was deleted since an edition.
func (s *Store) Recalls(edition Edition) bool {
	s.history.moving.RLock()
	defer s.history.moving.RUnlock()
	return len(s.history.since(edition)) == int(s.Edition()-edition)
}

func (p *past) list(ctx context.Context, path string) (files []File, err error) {
	h := &p.present.history
	h.moving.RLock()
	defer h.moving.RUnlock()
	moves := movesOf(h.since(p.edition))
	if len(moves) == 0 {
		return p.present.list(ctx, path)
	}
	path = Absolute(path)
	found := false
	for _, part := range append(moves.takenFrom(path), path) {
		listed, err := p.present.list(ctx, moves.follow(part))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		found = true
		for _, file := range listed {
			// A file that has arrived since leads back to somewhere else.
			origin := moves.trace(file.Path)
			if below, ok := pathBelow(path, origin); ok && (below == "." || !hasHiddenPart(below)) {
				if file.Path, file.Below, file.edition = origin, below, p.edition; below == "." {
					file.Below = ""
				}
				files = append(files, file)
			}
		}
	}
	if !found {
		return p.present.list(ctx, path) // a glob, or nothing
	}
	return files, nil
}

// takenFrom returns the first paths of the things inside a folder that were moved by themselves.
func (m pastMoves) takenFrom(folder string) (paths []string) {
	for i, r := range m {
		for from := range r.forward {
			if origin := m[:i].trace(from); origin != folder && isWithin(folder, origin) {
				paths = append(paths, origin)
			}
		}
	}
	return paths
}

// trace undoes follow.
func (m pastMoves) trace(path string) string {
	for _, r := range slices.Backward(m) {
		path = moved(path, r.backward)
	}
	return path
}
