package storage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
	"github.com/tenon-sql/tenon/internal/catalog"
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

// Create starts a file that will replace any file at path. The caller must Commit or Abort it.
func (s *Store) Create(ctx context.Context, path string) (*Writer, error) {
	return s.CreateFile(ctx, path, catalog.Overwrite)
}

// CreateFile is Create, but with ErrorIfExists it replaces nothing.
func (s *Store) CreateFile(ctx context.Context, path string, mode catalog.WriteMode) (*Writer, error) {
	return s.newWriter(path, func() (draft, error) {
		if s.overlay != nil {
			return s.overlay.createFile(ctx, path, mode)
		}
		if isStream(path) {
			file, err := os.OpenFile(Absolute(path), os.O_WRONLY|os.O_APPEND, 0)
			return streamDraft{file}, err
		}
		if err := s.checkOutsideTables(ctx, path); err != nil {
			return nil, err
		}
		if !IsRemote(path) {
			return createLocal(path, mode)
		}
		o, err := s.objectAt(ctx, path)
		if err != nil {
			return nil, err
		}
		return o.create(ctx, mode)
	})
}

// IsFolder reports whether there is a folder at path.
func (s *Store) IsFolder(ctx context.Context, path string) (bool, error) {
	if s.overlay != nil {
		found, err := s.overlay.presenceAt(ctx, path)
		return found == aFolder, err
	}
	if !IsRemote(path) {
		return isLocalFolder(Absolute(path)), nil
	}
	o, err := s.objectAt(ctx, path)
	if err != nil {
		return false, failure("list", path, err)
	}
	isFolder, err := o.isFolder(ctx)
	return isFolder, failure("list", path, err)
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

// descriptorPath names a file that the process has open. It may be a log that the shell appends to.
var descriptorPath = lazyregexp.New(`^/(dev/std(out|err)|(dev|proc/self)/fd/\d+)$`)

// isStream reports whether a path is a pipe, a device or a descriptor, which cannot be replaced.
func isStream(path string) bool {
	path = Absolute(path)
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (!info.Mode().IsRegular() || descriptorPath().MatchString(path))
}

// streamDraft is written in place.
type streamDraft struct{ *os.File }

func (d streamDraft) commit() error { return d.Close() }
func (d streamDraft) abort()        { _ = d.Close() }

// localDraft is a hidden file that is renamed to final.
type localDraft struct {
	*os.File
	final string
	mode  catalog.WriteMode
}

func createLocal(path string, mode catalog.WriteMode) (draft, error) {
	final, existing, err := destination(path)
	permissions := fs.FileMode(0o666)
	switch {
	case err != nil:
		return nil, err
	case existing == nil:
	case existing.IsDir():
		return nil, ErrIsFolder
	case mode == catalog.ErrorIfExists:
		return nil, errFileExists(path)
	default:
		permissions = existing.Mode().Perm()
	}
	removeAbandonedBeside(final)
	file, err := os.OpenFile(draftBeside(final), os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err == nil {
		_ = tryLock(file)
	}
	return &localDraft{File: file, final: final, mode: mode}, err
}

// destination returns the absolute path that a write to path replaces, past any link, and what is there now or nil.
func destination(path string) (string, fs.FileInfo, error) {
	path, err := localPath(path)
	if err != nil {
		return "", nil, err
	}
	path = Resolved(path)
	existing, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil, nil
	}
	return path, existing, err
}

func (d *localDraft) commit() error {
	if err := errors.Join(d.Sync(), d.Close()); err != nil {
		return err
	}
	if d.mode == catalog.ErrorIfExists {
		// Unlike a rename, a link fails if the name is taken. Not every file system has links.
		if os.Link(d.Name(), d.final) == nil {
			return os.Remove(d.Name())
		}
		if _, err := os.Lstat(d.final); err == nil {
			return errFileExists(d.final)
		}
	}
	return raced(os.Rename(d.Name(), d.final))
}

// raced explains a path that has gone, or has appeared, under a write.
func raced(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
		return ErrRaced
	}
	return err
}

func (d *localDraft) abort() {
	_ = d.Close()
	_ = os.Remove(d.Name())
}
