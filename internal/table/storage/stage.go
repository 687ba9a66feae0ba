package storage

import (
	"context"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Stage is a hidden folder in which new files wait for an Edit to move them. Its methods may be called from several goroutines.
type Stage struct {
	store  *Store
	folder string
	// fleeting says that the files need not outlast the process.
	fleeting bool
}

// NewStage returns a place for files that are bound for a folder, which need not exist. The caller must Discard it.
// It cannot be called from within Read or Change.
func (s *Site) NewStage(ctx context.Context, final string) (*Stage, error) {
	final, err := cleanPath(final)
	if err != nil {
		return nil, err
	}
	// The commit checks this too, but by then the work has been done. Within the site it is not worth each small write's time.
	if !isWithin(s.root, final) {
		if err := s.store.checkOutsideTables(ctx, final+"/"); err != nil {
			return nil, failure("write", final, err)
		}
	}
	s.mutex.Lock()
	hasDesk := s.desk != nil && isLocalFolder(s.desk.folder)
	s.mutex.Unlock()
	if !hasDesk {
		if err := s.exclusively(ctx, func() error { _, err := s.openDesk(); return err }); err != nil {
			return nil, err
		}
	}
	return s.stageFor(final, volumes{})
}

// stageFor puts a stage where a rename leads from it to final.
func (s *Site) stageFor(final string, on volumes) (*Stage, error) {
	desk, err := s.openDesk()
	if err != nil {
		return nil, err
	}
	parent := desk
	switch {
	case IsRemote(final):
	case on.isAnchored(final):
		parent = final
	case !s.isByDesk(final, on):
		parent = nearestFolder(filepath.Dir(final))
	}
	stage := &Stage{s.store, filepath.Join(parent, stagePrefix+rand.Text()), IsRemote(final) || !s.lasts(final)}
	if parent != desk {
		if err := s.note(desk, stage.folder); err != nil {
			return nil, err
		}
	}
	return stage, s.store.makeFolder(stage.folder, os.ModePerm)
}

// isByDesk reports whether a path's new and old files are kept on the desk. Those of a table elsewhere stay beside it.
func (s *Site) isByDesk(path string, on volumes) bool {
	return isWithin(s.root, path) && on.of(filepath.Dir(path)) == on.of(s.metadata)
}

// isStaged reports whether a path is in a stage.
func isStaged(path string) bool {
	return strings.Contains(path, string(filepath.Separator)+stagePrefix)
}

// Path returns where the staged file or folder of a name, which may hold slashes, is.
func (s *Stage) Path(name string) string { return filepath.Join(s.folder, name) }

// Create starts a file. Its name may hold slashes.
func (s *Stage) Create(name string) (*Writer, error) {
	return s.store.newWriter(s.Path(name), func() (draft, error) {
		if _, err := filepath.Localize(name); err != nil {
			return nil, fs.ErrInvalid
		}
		missing := missingFolders(filepath.Dir(s.Path(name)))
		if slices.Contains(missing, s.folder) {
			return nil, ErrRaced // it went with a folder above it, and with the earlier files
		}
		for _, folder := range missing {
			if err := s.store.makeFolder(folder, os.ModePerm); err != nil {
				return nil, err
			}
		}
		file, err := os.OpenFile(s.Path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return stagedFile{file, s.fleeting}, err
	})
}

// Discard drops what has not been moved.
func (s *Stage) Discard() {
	if s.store.overlay == nil { // whose moved files stay here
		_ = s.store.removeAll(s.folder)
	}
}
