package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// Addition is the files that one write adds to a table with a log. They count only once the log names them,
// so they are written in their places. Its methods may be called from several goroutines.
type Addition struct {
	ctx    context.Context
	store  *Store
	folder string

	mutex sync.Mutex
	// files and folders are what it has made. The props that hold folders open are among the files.
	files, folders, props []string
}

// AddTo starts an addition to the table in a folder, which need not exist.
func (s *Store) AddTo(ctx context.Context, folder string) *Addition {
	return &Addition{ctx: ctx, store: s, folder: folder}
}

// Create starts a file, by a path below the folder that no other write uses.
func (a *Addition) Create(name string) (*Writer, error) {
	s, path := a.store, joinPath(a.folder, name)
	return s.newWriter(path, func() (started draft, err error) {
		switch {
		case s.overlay != nil:
			started, err = s.overlay.createFile(a.ctx, path, catalog.Overwrite)
		case IsRemote(path):
			started, err = s.createSpooled(a.ctx, path)
		default:
			started, err = a.createLocal(path)
		}
		if err == nil {
			a.note(&a.files, path)
		}
		return started, err
	})
}

func (a *Addition) note(list *[]string, paths ...string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	*list = append(*list, paths...)
}

func (a *Addition) createLocal(path string) (draft, error) {
	file, made, err := a.store.createWithFolders(path)
	a.note(&a.folders, made...)
	return syncedFile{scratchFile{file}}, err
}

// createWithFolders creates a file that must be new, and returns the folders that it made for it.
func (s *Store) createWithFolders(path string) (file *os.File, made []string, err error) {
	if path, err = localPath(path); err != nil {
		return nil, nil, err
	}
	// A write that fails removes the empty folders that it made, perhaps just as this one needs them.
	const attempts = 5
	path = Absolute(path)
	for range attempts {
		made = append(made, missingFolders(filepath.Dir(path))...)
		if _, err = s.makeFolders(filepath.Dir(path)); err == nil {
			file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		}
		if !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	return file, made, err
}

type syncedFile struct{ scratchFile }

func (f syncedFile) commit() error { return errors.Join(f.Sync(), f.Close()) }

// MakeFolder makes one below the table's, which shows even while it is empty. In S3 a hidden object holds it open until Keep or Discard.
func (a *Addition) MakeFolder(name string) error {
	s, path := a.store, joinPath(a.folder, name)
	switch {
	case s.overlay != nil:
		return nil // No other writer sees it.
	case IsRemote(path):
		w, err := a.Create(name + "/" + draftPrefix() + rand.Text())
		if err != nil {
			return err
		}
		a.note(&a.props, w.path)
		return w.Commit()
	}
	path, err := localPath(path)
	if err == nil {
		a.note(&a.folders, missingFolders(Absolute(path))...)
		_, err = s.makeFolders(Absolute(path))
	}
	return err
}

// Sync makes the files, which must all be committed, outlast a loss of power.
func (a *Addition) Sync() error {
	if a.store.overlay != nil || IsRemote(a.folder) {
		return nil
	}
	root, err := localPath(a.folder)
	if err != nil {
		return err
	}
	// Another writer may have made a folder on the way to a file, and not have synced it yet.
	folders := parentsOf(a.folders)
	for _, file := range a.files {
		file, _ = localPath(file)
		for folder := filepath.Dir(Absolute(file)); isWithin(Absolute(root), folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			folders = append(folders, folder)
		}
	}
	return a.store.syncFolders(folders...)
}

// Keep ends an addition whose files the log names, or may.
func (a *Addition) Keep() {
	a.files, a.folders = nil, nil
	a.Discard()
}

// Discard removes what the addition made, of which no log may know. What it cannot remove does no harm.
func (a *Addition) Discard() {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.ctx), cleanUpTime)
	defer cancel()
	var group errgroup.Group
	group.SetLimit(requestsAtOnce)
	for _, path := range a.files {
		if !slices.Contains(a.props, path) {
			group.Go(func() error { return a.store.removeFile(ctx, path) })
		}
	}
	// The folders go last, and only if all else has: they tell what is left from the files of some other table.
	if group.Wait() != nil {
		return
	}
	for _, path := range a.props {
		_ = a.store.removeFile(ctx, path)
	}
	for _, folder := range slices.Backward(slices.Sorted(slices.Values(a.folders))) {
		_ = a.store.removeIfEmpty(folder)
	}
}

func (s *Store) removeFile(ctx context.Context, path string) error {
	return s.do(OpRemove, "remove", path, func() error {
		if s.overlay != nil {
			var edit Edit
			edit.Delete(path)
			s.overlay.apply(&edit)
			return nil
		}
		if IsRemote(path) {
			o, err := s.objectAt(ctx, path)
			if err != nil {
				return err
			}
			return o.remove(ctx)
		}
		local, err := localPath(path)
		if err != nil {
			return err
		}
		if err := os.Remove(local); !isAbsent(err) {
			return err
		}
		return nil
	})
}

// CreateInLog is Create for a file of a table's log that sums up others, and so may replace its like.
func (s *Store) CreateInLog(ctx context.Context, path string) (*Writer, error) {
	return s.newWriter(path, func() (draft, error) {
		switch {
		case s.overlay != nil:
			return s.overlay.createFile(ctx, path, catalog.Overwrite)
		case IsRemote(path):
			return s.createSpooled(ctx, path)
		}
		return createLocal(path, catalog.Overwrite)
	})
}
