package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	errIsFolder = errors.New("it is a folder")
	errIsFile   = errors.New("it is a file, not a folder")
)

// Writer is a file that appears whole on Commit, or not at all. It does not buffer. Its errors name the file.
type Writer struct {
	store  *Store
	path   string
	target draft
	ended  bool
}

// draft is a file under way.
type draft interface {
	io.Writer
	commit() error
	abort()
}

// Create starts a file that will replace whatever is at path. The caller must Commit or Abort it.
func (s *Store) Create(ctx context.Context, path string) (*Writer, error) {
	return s.newWriter(path, func() (draft, error) {
		if !IsRemote(path) {
			if final, _, err := destination(path); err == nil {
				removeAbandonedBeside(final)
			}
			return createLocal(path)
		}
		o, err := s.objectAt(ctx, path)
		if err != nil {
			return nil, err
		}
		return o.create(ctx)
	})
}

func (s *Store) newWriter(path string, start func() (draft, error)) (*Writer, error) {
	w := &Writer{store: s, path: path}
	err := s.fault(OpCreate, path)
	if err == nil {
		w.target, err = start()
	}
	if err != nil {
		return nil, failure("create", path, err)
	}
	return w, nil
}

// Write implements io.Writer.
func (w *Writer) Write(p []byte) (int, error) {
	if err := w.store.fault(OpWrite, w.path); err != nil {
		return 0, failure("write", w.path, err)
	}
	n, err := w.target.Write(p)
	return n, failure("write", w.path, err)
}

// Commit puts the file in place. If that fails, the file is dropped.
func (w *Writer) Commit() error {
	defer w.Abort()
	err := w.store.fault(OpCommit, w.path)
	if err == nil {
		err = w.target.commit()
	}
	w.ended = w.ended || err == nil
	return failure("write", w.path, err)
}

// Abort drops the file. It does nothing after Commit, so it can be deferred.
func (w *Writer) Abort() {
	if !w.ended {
		w.ended = true
		w.target.abort()
	}
}

// localDraft is a hidden file that is renamed to final. With no final name it is written in place.
type localDraft struct {
	*os.File
	final string
}

func createLocal(path string) (draft, error) {
	final, existing, err := destination(path)
	switch {
	case err != nil:
		return nil, err
	case existing != nil && existing.IsDir():
		return nil, errIsFolder
	case existing != nil && !existing.Mode().IsRegular():
		file, err := os.OpenFile(final, os.O_WRONLY, 0)
		return &localDraft{File: file}, err
	}
	mode := fs.FileMode(0o666)
	if existing != nil {
		mode = existing.Mode().Perm()
	}
	file, err := os.OpenFile(draftBeside(final), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		tryLock(file)
	}
	return &localDraft{File: file, final: final}, err
}

// destination returns the absolute path that a write to path replaces, past any link, and what is there now or nil.
func destination(path string) (string, fs.FileInfo, error) {
	path, err := localPath(path)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return "", nil, err
	}
	existing, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil, nil
	}
	if err == nil && (existing.IsDir() || existing.Mode().IsRegular()) {
		path, err = filepath.EvalSymlinks(path)
	}
	return path, existing, err
}

func (d *localDraft) commit() error {
	if d.final == "" {
		return d.Close()
	}
	if err := errors.Join(d.Sync(), d.Close()); err != nil {
		return err
	}
	return os.Rename(d.Name(), d.final)
}

func (d *localDraft) abort() {
	_ = d.Close()
	if d.final != "" {
		_ = os.Remove(d.Name())
	}
}
