package storage

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
)

// Stage is a hidden folder in which new files wait for an Edit to move them. Its methods may be called from several goroutines.
type Stage struct {
	store  *Store
	folder string
}

// NewStage returns a place for files that are bound for a folder, which need not exist. The caller must Discard it.
func (s *Store) NewStage(_ context.Context, final string) (*Stage, error) {
	if s.overlay != nil {
		folder, err := s.overlay.newFolder()
		return &Stage{s, folder}, err
	}
	stage := &Stage{s, draftBeside(final)}
	return stage, failure("write", final, os.MkdirAll(stage.folder, os.ModePerm))
}

// Path returns where the staged file or folder of a name, which may hold slashes, is.
func (s *Stage) Path(name string) string { return filepath.Join(s.folder, name) }

// Create starts a file. Its name may hold slashes.
func (s *Stage) Create(name string) (*Writer, error) {
	return s.store.newWriter(s.Path(name), func() (draft, error) {
		if !fs.ValidPath(name) {
			return nil, fs.ErrInvalid
		}
		if err := os.MkdirAll(filepath.Dir(s.Path(name)), os.ModePerm); err != nil {
			return nil, err
		}
		file, err := os.OpenFile(s.Path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		return stagedFile{file}, err
	})
}

// Discard drops what has not been moved.
func (s *Stage) Discard() {
	if s.store.overlay == nil { // whose moved files stay here
		_ = os.RemoveAll(s.folder)
	}
}
