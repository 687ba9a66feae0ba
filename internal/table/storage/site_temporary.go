package storage

import (
	"cmp"
	"context"
	"crypto/rand"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// temporaryPrefix names the machine, as a lock may not show on another.
func temporaryPrefix() string { return "tenon-warehouse-" + machineMark() + "-" }

// NewTemporarySite returns a private site in TempDir, which Close removes. Only what it changes elsewhere is synced.
func (s *Store) NewTemporarySite() *Site {
	return s.temporarySiteAt(filepath.Join(s.tempDir(), temporaryPrefix()+rand.Text()))
}

func (s *Store) tempDir() string { return Absolute(cmp.Or(s.TempDir, os.TempDir())) }

func (s *Store) temporarySiteAt(root string) *Site {
	site := s.siteAt(root)
	site.temporary = true
	return site
}

// makeTemporary opens the desk at once, since its lock is what shows that the site is in use.
func (s *Site) makeTemporary(ctx context.Context) error {
	for other := range s.store.temporarySites() {
		other.removeIfAbandoned(ctx)
	}
	err := s.store.makeFolder(s.root, 0o700)
	if err == nil {
		_, err = s.openDesk()
	}
	if err != nil {
		_ = s.store.removeAll(s.root)
	}
	return err
}

// UndoAbandoned undoes what killed processes with temporary sites left half done to files elsewhere.
// It is for the start of a process, which may read those files without ever making a site.
func (s *Store) UndoAbandoned(ctx context.Context) {
	for site := range s.temporarySites() {
		if interrupted, _ := site.isInterrupted(); interrupted {
			site.removeIfAbandoned(ctx)
		}
	}
}

// temporarySites yields those of this user and machine. Another user's journal must not be obeyed.
func (s *Store) temporarySites() iter.Seq[*Site] {
	return func(yield func(*Site) bool) {
		folder, prefix := s.tempDir(), temporaryPrefix()
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() {
				continue
			}
			if info, err := entry.Info(); err == nil && isUsersOwn(info) && !yield(s.temporarySiteAt(filepath.Join(folder, entry.Name()))) {
				return
			}
		}
	}
}

// removeIfAbandoned removes the temporary site of a killed process, after undoing its last edit.
// It is only tidying, so failure is ignored.
func (s *Site) removeIfAbandoned(ctx context.Context) {
	// A site that is younger and has no desk may be about to get one.
	const settled = time.Minute
	if desks := s.desks(); len(desks) == 1 && wasOpened(desks[0]) {
		if lock := claimDesk(desks[0]); lock != nil {
			err := inTurn(func() error { return s.settle(ctx) }, func() error { return s.removeNoted(desks[0]) })
			if _ = lock.Close(); err == nil {
				_ = s.store.removeAll(s.root)
			}
		}
	} else if info, err := os.Lstat(s.root); err == nil && time.Since(info.ModTime()) > settled {
		_ = s.store.removeAll(s.root)
	}
}
