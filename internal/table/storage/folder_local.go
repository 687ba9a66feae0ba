package storage

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/catalog"
)

// localStaging is a hidden folder on the final one's file system.
type localStaging struct {
	ctx           context.Context
	hidden, final string
	mode          catalog.WriteMode
	// existing is the final folder at the start, or nil, and made is the hidden one.
	existing, made fs.FileInfo
	// lock is the hidden folder, held open where the system can lock it.
	lock *os.File
}

func newLocalStaging(ctx context.Context, path string, mode catalog.WriteMode) (staging, error) {
	final, existing, err := destination(path)
	switch {
	case err != nil:
	case existing != nil && !existing.IsDir():
		err = errIsFile
	case mode == catalog.Overwrite:
		err = findVitalFolders().check(final)
	}
	return &localStaging{ctx: ctx, final: final, mode: mode, existing: existing}, err
}

func (l *localStaging) contents() iter.Seq2[File, error] {
	return func(yield func(File, error) bool) {
		err := filepath.WalkDir(l.final, func(name string, entry fs.DirEntry, err error) error {
			below := filepath.ToSlash(strings.TrimLeft(name[len(l.final):], string(filepath.Separator)))
			var info fs.FileInfo
			if err == nil {
				info, err = entry.Info()
			}
			switch {
			case errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission) && below != "" && l.mode != catalog.Overwrite:
				return nil
			case err != nil || below == "":
				return inside(below, err)
			case isDraft(entry.Name()) && entry.IsDir():
				return fs.SkipDir
			case isDraft(entry.Name()):
				return nil
			case entry.IsDir() || entry.Type() == fs.ModeSymlink && isLocalFolder(name):
				below += "/"
			}
			if !yield(localFile(name, below, info), nil) {
				return fs.SkipAll
			}
			return l.ctx.Err()
		})
		if err != nil {
			yield(File{}, err)
		}
	}
}

func isLocalFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (l *localStaging) start() (err error) {
	if err := os.MkdirAll(filepath.Dir(l.final), 0o777); err != nil {
		return err
	}
	removeAbandonedBeside(l.final)
	if err := l.makeHidden(); err != nil {
		return err
	}
	if l.lock, err = os.Open(l.hidden); err == nil && tryLock(l.lock) != nil {
		_ = l.lock.Close() // Windows cannot rename an open folder
	}
	l.made, err = os.Stat(l.hidden)
	return err
}

func (l *localStaging) makeHidden() error {
	l.hidden = draftBeside(l.final)
	if l.existing == nil {
		return os.Mkdir(l.hidden, os.ModePerm)
	}
	if l.mode == catalog.Overwrite {
		return os.Mkdir(l.hidden, l.existing.Mode().Perm())
	}
	// The draft stays inside a folder that is a mount point, or whose parent is not the user's to write.
	within := filepath.Join(l.final, filepath.Base(l.hidden))
	removeAbandonedBeside(within)
	if err := os.Mkdir(within, l.existing.Mode().Perm()); err != nil {
		return raced(err)
	}
	if os.Rename(within, l.hidden) != nil {
		l.hidden = within
	}
	return nil
}

// checkDraft fails if the hidden folder went with one above it that another writer replaced.
func (l *localStaging) checkDraft() error {
	now, err := os.Stat(l.hidden)
	if err == nil && !os.SameFile(now, l.made) {
		return ErrRaced
	}
	return raced(err)
}

func (l *localStaging) create(name string) (draft, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, err
	}
	if err := l.checkDraft(); err != nil {
		return nil, err
	}
	staged := filepath.Join(l.hidden, local)
	if err := os.MkdirAll(filepath.Dir(staged), 0o777); err != nil {
		return nil, raced(err)
	}
	file, err := os.OpenFile(staged, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	return stagedFile{File: file}, raced(err)
}

// stagedFile is written under its own name, since its whole folder is hidden.
type stagedFile struct {
	*os.File
	// fleeting says that the file need not outlast the process.
	fleeting bool
}

func (f stagedFile) commit() error {
	if f.fleeting {
		return f.Close()
	}
	return errors.Join(f.Sync(), f.Close())
}

func (f stagedFile) abort() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

func (l *localStaging) publish(f *Folder) error {
	if err := l.checkDraft(); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(l.hidden, successMarker), nil, 0o666); err != nil {
		return raced(err)
	}
	if err := f.store.checkOutsideTables(l.ctx, l.final); err != nil {
		return err
	}
	// Of writers that all find no folder, one's rename succeeds, and the others go on to find its files.
	if !isLocalFolder(l.final) {
		if err := os.Rename(l.hidden, l.final); err == nil || !isLocalFolder(l.final) {
			return raced(err)
		}
	}
	unlock, err := lockFolder(l.ctx, l.final)
	if err != nil {
		return raced(err)
	}
	defer unlock()
	held, rival, err := f.resurvey()
	switch {
	case err != nil:
		return err
	case rival != "":
		return ErrRaced
	case l.mode == catalog.Overwrite:
		return raced(exchange(l.hidden, l.final))
	}
	return raced((&merger{Folder: f, from: l.hidden, to: l.final}).merge(held))
}

// lockFolder keeps other writers from committing to a folder, where the system can lock it.
func lockFolder(ctx context.Context, path string) (unlock func(), err error) {
	const longestWait, pause = 30 * time.Second, 10 * time.Millisecond
	for deadline := time.Now().Add(longestWait); ctx.Err() == nil; time.Sleep(pause) {
		folder, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		err = tryLock(folder)
		locked, _ := folder.Stat()
		if now, _ := os.Stat(path); err == nil && os.SameFile(locked, now) {
			return func() { _ = folder.Close() }, nil
		}
		_ = folder.Close()
		if err != nil && !errors.Is(err, errLocked) {
			return func() {}, nil
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("another writer has held the folder's lock for %s, so this write was dropped", longestWait)
		}
	}
	return nil, ctx.Err()
}

func (l *localStaging) discard() {
	_ = l.lock.Close()
	_ = os.RemoveAll(l.hidden)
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
