package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Folder is a set of files that replaces a folder's contents on Commit, and until then leaves them alone.
type Folder struct {
	store   *Store
	path    string
	staging staging
}

// staging is where a folder's files wait.
type staging interface {
	create(name string) (draft, error)
	publish() error
	discard()
}

// ReplaceFolder starts a folder that will replace whatever is at path. The caller must Commit or Abort it.
func (s *Store) ReplaceFolder(ctx context.Context, path string) (*Folder, error) {
	staging, err := s.stage(ctx, path)
	if err != nil {
		return nil, failure("create", path, err)
	}
	return &Folder{store: s, path: path, staging: staging}, nil
}

func (s *Store) stage(ctx context.Context, path string) (staging, error) {
	if !IsRemote(path) {
		return stageLocal(path)
	}
	o, err := s.objectAt(ctx, path)
	if err != nil {
		return nil, err
	}
	return o.stage(ctx, s.TempDir)
}

// Create starts a file in the folder. Its name may hold slashes. Several goroutines may call it at once.
// In S3 a failed Commit can restore only what it has not overwritten, so the name should be one that is new.
func (f *Folder) Create(name string) (*Writer, error) {
	return f.store.newWriter(strings.TrimSuffix(f.path, "/")+"/"+name, func() (draft, error) { return f.staging.create(name) })
}

// Commit puts the files that have been committed in place of the old contents.
func (f *Folder) Commit() error {
	defer f.Abort()
	err := f.store.fault(OpCommit, f.path)
	if err == nil {
		err = f.staging.publish()
	}
	return failure("write", f.path, err)
}

// Abort drops the new files. It does nothing after Commit, so it can be deferred.
func (f *Folder) Abort() { f.staging.discard() }

// localStaging is a hidden folder beside the final one.
type localStaging struct {
	hidden, final string
	replaces      bool
	// lock is the hidden folder, held open where the system can lock it.
	lock *os.File
}

func stageLocal(path string) (staging, error) {
	final, existing, err := destination(path)
	if err != nil {
		return nil, err
	}
	if existing != nil && !existing.IsDir() {
		return nil, errIsFile
	}
	if existing != nil && holdsWorkingFolder(final) {
		return nil, errors.New("replacing it would delete the current folder")
	}
	if err := os.MkdirAll(filepath.Dir(final), 0o777); err != nil {
		return nil, err
	}
	removeAbandonedBeside(final)
	l, mode := localStaging{hidden: draftBeside(final), final: final, replaces: existing != nil}, os.ModePerm
	if l.replaces {
		mode = existing.Mode().Perm()
	}
	if err := os.Mkdir(l.hidden, mode); err != nil {
		return nil, err
	}
	if l.lock, err = os.Open(l.hidden); err == nil && !tryLock(l.lock) {
		_ = l.lock.Close() // Windows cannot rename an open folder
	}
	return l, nil
}

func holdsWorkingFolder(folder string) bool {
	working, _, err := destination(".")
	if err != nil {
		return false
	}
	below, err := filepath.Rel(folder, working)
	return err == nil && filepath.IsLocal(below)
}

func (l localStaging) create(name string) (draft, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, err
	}
	staged := filepath.Join(l.hidden, local)
	if err := os.MkdirAll(filepath.Dir(staged), 0o777); err != nil {
		return nil, err
	}
	return createLocal(staged)
}

func (l localStaging) publish() error {
	if l.replaces {
		return exchange(l.hidden, l.final)
	}
	return os.Rename(l.hidden, l.final)
}

func (l localStaging) discard() {
	_ = os.RemoveAll(l.hidden)
	_ = l.lock.Close()
}

// exchangeByRenaming swaps two folders in steps, for systems that cannot do it in one.
func exchangeByRenaming(staging, final string) error {
	// After a crash this may be the only copy, so it is not named as a draft.
	old := filepath.Join(filepath.Dir(final), ".tenon-old-"+rand.Text())
	if err := os.Rename(final, old); err != nil {
		return err
	}
	if err := os.Rename(staging, final); err != nil {
		return errors.Join(err, os.Rename(old, final))
	}
	return os.Rename(old, staging)
}
