package storage

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// desk is the folder in which one process keeps new files until their commit, and deleted ones until they are not needed.
// It is locked while the process lives.
type desk struct {
	folder string
	lock   *os.File
}

// The files of a desk.
const (
	deskLock = "lock"
	// deskNotes lists the hidden folders that the process has made outside the desk, to be on a table's file system.
	deskNotes = "elsewhere.jsonl"
)

// The starts of the names of such folders. They are not drafts: only the site's journal knows if they may go.
const (
	stagePrefix = ".tenon-new-"
	trashPrefix = ".tenon-old-"
)

func isWorkFolder(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, stagePrefix) || strings.HasPrefix(name, trashPrefix)
}

// openDesk returns the folder of this process's desk. The site must be locked, or the new desk could seem abandoned.
func (s *Site) openDesk() (string, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.desk != nil {
		if isLocalFolder(s.desk.folder) {
			return s.desk.folder, nil
		}
		_ = s.desk.lock.Close() // the warehouse was removed while this process ran
	}
	d := &desk{folder: filepath.Join(s.path(desksFolder), rand.Text())}
	made, err := s.store.makeFolders(d.folder)
	if err == nil && !s.temporary {
		err = s.store.syncFolders(parentsOf(made)...)
	}
	if err != nil {
		return "", err
	}
	lock := filepath.Join(d.folder, deskLock)
	err = s.store.do(OpLock, "lock", lock, func() (err error) {
		if d.lock, err = os.OpenFile(lock, os.O_RDWR|os.O_CREATE, 0o666); err != nil {
			return err
		}
		// Where nothing can be locked nothing can be claimed either, so a temporary site is safe without.
		if err := tryLockFile(d.lock, true); err != nil && (!s.temporary || errors.Is(err, errLocked)) {
			return err
		}
		_, err = d.lock.WriteString("open\n")
		return err
	})
	if err != nil {
		_ = d.lock.Close()
		return "", err
	}
	s.desk = d
	return d.folder, nil
}

// wasOpened reports whether a desk's owner got as far as locking it.
func wasOpened(desk string) bool {
	info, err := os.Stat(filepath.Join(desk, deskLock))
	return err == nil && info.Size() > 0
}

// claimDesk returns the lock of a desk whose owner has gone, and otherwise nil.
func claimDesk(desk string) *os.File {
	lock, err := os.OpenFile(filepath.Join(desk, deskLock), os.O_RDWR, 0)
	if err == nil && tryLockFile(lock, true) == nil {
		return lock
	}
	_ = lock.Close()
	return nil
}

func (s *Site) desks() (folders []string) {
	entries, _ := os.ReadDir(s.path(desksFolder))
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(s.path(desksFolder), entry.Name()))
		}
	}
	return folders
}

// clearAbandonedDesks needs the exclusive lock and no journal, for until then a desk may hold the only copy of a table.
// It is only tidying, so failure is ignored.
func (s *Site) clearAbandonedDesks() {
	if s.temporary {
		return
	}
	for _, desk := range s.desks() {
		if locked, err := isThere(filepath.Join(desk, deskLock)); locked || err != nil {
			lock := claimDesk(desk)
			if lock == nil {
				continue
			}
			_ = lock.Close()
		}
		_ = s.clearDesk(desk)
	}
}

func (s *Site) clearDesk(desk string) error {
	return inTurn(func() error { return s.removeNoted(desk) }, func() error { return s.store.removeAll(desk) })
}

// deskNote is a line of deskNotes.
type deskNote struct {
	Root    escapedPath   `json:"root"`
	Folders []escapedPath `json:"folders"`
}

// note records work folders before they are made, so that a kill leaves none for good.
func (s *Site) note(desk string, folders ...string) error {
	line, _ := json.Marshal(deskNote{escape(s.root), s.spellAll(folders)})
	// The first line break ends a line that a full disk cut short.
	return s.store.appendTo(filepath.Join(desk, deskNotes), append([]byte{'\n'}, line...), false)
}

func (s *Site) removeNoted(desk string) error {
	text, err := os.ReadFile(filepath.Join(desk, deskNotes))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for line := range strings.Lines(string(text)) {
		var note deskNote
		if json.Unmarshal([]byte(line), &note) != nil {
			continue
		}
		original := s.originalAt(note.Root)
		for _, spelled := range note.Folders {
			folder, invalid := s.read(spelled)
			if invalid == nil && isWorkFolder(folder) && (original == nil || isWithin(s.root, folder)) {
				err = errors.Join(err, s.store.removeAll(folder))
			}
		}
	}
	return err
}

// originalAt returns the site at another root, if there still is one, from which this one's files were copied.
// What those say of places outside is then the original's business.
func (s *Site) originalAt(root escapedPath) *Site {
	path, _ := root.plain()
	other := s.store.siteAt(path)
	theirs, err := os.Stat(other.metadata)
	if ours, _ := os.Stat(s.metadata); err != nil || os.SameFile(ours, theirs) {
		return nil
	}
	return other
}
