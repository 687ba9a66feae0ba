package storage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// MetadataFolder is where in a Site its own files are. Spark skips it, and no table or database can have its name.
const MetadataFolder = "_tenon-metadata"

// formatVersion covers all that is in the MetadataFolder, the records too.
const formatVersion = 1

// The entries of the MetadataFolder that are not records.
const (
	formatFile    = "format.json"
	queueFile     = "queue"
	journalFile   = "journal.jsonl"
	committedFile = "committed.jsonl"
	desksFolder   = "work"
)

// Site is the folder of a warehouse. It holds small files called records, and changes them together with any other files,
// whole or not at all, whatever befalls the process. Its methods may be called from several goroutines and processes.
type Site struct {
	// Patience is how long another process's lock is waited for.
	Patience time.Duration

	store *Store
	// root is absolute, and metadata is the MetadataFolder in it.
	root, metadata string
	temporary      bool
	// turns is the lock among goroutines. Unlike a mutex, it can be given up on.
	turns *semaphore.Weighted
	// unsettled says that an edit of this process has been left for another to undo, from what is on the desk.
	unsettled atomic.Bool

	mutex sync.Mutex
	desk  *desk
}

// NewSite returns the site at a local path. Only a Change or a Stage makes its folder.
func (s *Store) NewSite(folder string) (*Site, error) {
	if _, err := localPath(folder); err != nil || folder == Stdin {
		return nil, fmt.Errorf("a warehouse must be a local folder, and %s is none; a table or a database in it may have its LOCATION in S3", folder)
	}
	site := s.siteAt(Absolute(folder))
	if info, err := os.Stat(site.root); err == nil && !info.IsDir() {
		return nil, failure("keep a warehouse in", folder, errIsFile)
	}
	return site, nil
}

func (s *Store) siteAt(root string) *Site {
	return &Site{
		Patience: time.Minute, store: s, root: root, metadata: filepath.Join(root, MetadataFolder), turns: semaphore.NewWeighted(allTurns),
	}
}

// Root returns the site's folder.
func (s *Site) Root() string { return s.root }

func (s *Site) path(name string) string { return filepath.Join(s.metadata, name) }

// Inside returns the way, with slashes, from the root to a clean path, if that is in the site.
func (s *Site) Inside(path string) (below string, ok bool) {
	if IsRemote(path) {
		return "", false
	}
	if below, ok = pathBelow(s.root, filepath.Clean(path)); ok {
		return below, true
	}
	return pathBelow(Resolved(s.root), Resolved(path))
}

// At undoes Inside. It refuses a way that leads out of the site.
func (s *Site) At(below string) (string, error) {
	local, err := filepath.Localize(below)
	if err != nil {
		return "", fmt.Errorf("%q does not lead to a place inside the warehouse", below)
	}
	return filepath.Join(s.root, local), nil
}

// RecordPath returns the file of a record, whose name has slashes.
func (s *Site) RecordPath(name string) string { return s.path(name) }

// Record returns a record's text, or nil if there is none. It is for the callback of Read or Change.
func (s *Site) Record(name string) (text []byte, err error) {
	err = s.store.do(OpRead, "read", s.path(name), func() error {
		if text, err = os.ReadFile(s.path(name)); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return text, err
}

// Records lists the last parts of the names of a folder's records.
func (s *Site) Records(folder string) (names []string, err error) {
	err = s.store.do(OpList, "list", s.path(folder), func() error {
		entries, err := os.ReadDir(s.path(folder))
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	return names, err
}

// Damaged is the error for a file of the MetadataFolder that cannot be understood.
func Damaged(path string, cause error) error {
	return fmt.Errorf("the warehouse's file %s is damaged: %w; mend it or restore it from a copy", path, cause)
}

type siteFormat struct {
	Version int `json:"version"`
}

func (s *Site) checkFormat() error {
	text, err := s.Record(formatFile)
	if err != nil {
		return err
	}
	var format siteFormat
	switch err := json.Unmarshal(text, &format); {
	case err != nil:
		return Damaged(s.path(formatFile), err)
	case format.Version > formatVersion:
		return fmt.Errorf("%s says that the warehouse has version %d, and this Tenon knows only version %d: use a newer Tenon",
			s.path(formatFile), format.Version, formatVersion)
	case format.Version != formatVersion:
		return Damaged(s.path(formatFile), errors.New("it has no version"))
	}
	return nil
}

// make makes the MetadataFolder, which appears whole. Of processes that race to it, one wins.
func (s *Site) make(ctx context.Context) error {
	if made, err := isThere(s.metadata); made || err != nil {
		return err
	}
	if s.temporary {
		return s.makeTemporary(ctx)
	}
	if err := s.store.checkOutsideTables(ctx, s.root+"/"); err != nil {
		return err
	}
	made, err := s.store.makeFolders(s.root)
	if err != nil {
		return err
	}
	draft := draftBeside(s.metadata)
	defer func() { _ = s.store.removeAll(draft) }()
	format, _ := json.Marshal(siteFormat{formatVersion})
	err = inTurn(
		func() error { return s.store.makeFolder(draft, os.ModePerm) },
		func() error { return s.store.appendTo(filepath.Join(draft, formatFile), append(format, '\n'), true) },
		func() error { return s.store.syncFolders(draft) },
		func() error { return s.store.rename(draft, s.metadata) },
	)
	if err != nil && !isLocalFolder(s.metadata) {
		return err
	}
	removeAbandonedBeside(s.metadata)
	return s.store.syncFolders(append(parentsOf(made), s.root)...)
}

// inTurn stops at the first error.
func inTurn(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// lasts reports whether a change at a path must outlast a loss of power.
func (s *Site) lasts(path string) bool { return !s.temporary || !isWithin(s.root, path) }

// isMetadata reports whether a path is in the MetadataFolder, on a file system that ignores case too.
func (s *Site) isMetadata(path string) bool {
	return isWithin(strings.ToLower(s.metadata), strings.ToLower(path))
}

// Close removes what this process has left in the site, and a temporary site itself. Nothing may be using it.
func (s *Site) Close() error {
	var err error
	if s.unsettled.Load() {
		err = s.Read(context.Background(), func(bool) error { return nil })
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	d := s.desk
	if d == nil {
		return err
	}
	s.desk = nil
	if _ = d.lock.Close(); err != nil {
		return err
	}
	if cleared := s.clearDesk(d.folder); s.temporary && cleared == nil {
		return s.store.removeAll(s.root)
	}
	return nil // the next writer clears the desk if this could not
}
