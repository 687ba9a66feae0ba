package storage

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// temporaryPrefix names the machine, as a lock may not show on another.
func temporaryPrefix() string { return "tenon-warehouse-" + machineMark() + "-" }

// NewTemporarySite returns a private site in TempDir, which Close removes. Only what it changes elsewhere is synced.
func (s *Store) NewTemporarySite() *Site {
	site := s.siteAt(filepath.Join(Absolute(cmp.Or(s.TempDir, os.TempDir())), temporaryPrefix()+rand.Text()))
	site.temporary = true
	return site
}

// makeTemporary opens the desk at once, since its lock is what shows that the site is in use.
func (s *Site) makeTemporary(ctx context.Context) error {
	s.store.removeAbandonedSites(ctx, filepath.Dir(s.root))
	err := s.store.makeFolder(s.root, 0o700)
	if err == nil {
		_, err = s.openDesk()
	}
	if err != nil {
		_ = s.store.removeAll(s.root)
	}
	return err
}

// removeAbandonedSites removes the temporary sites of killed processes, after undoing what they left half done to
// files elsewhere. It is only tidying, so failure is ignored.
func (s *Store) removeAbandonedSites(ctx context.Context, folder string) {
	// A site that is younger and has no desk may be about to get one.
	const settled = time.Minute
	entries, _ := os.ReadDir(folder)
	prefix := temporaryPrefix()
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() {
			continue
		}
		// Another user's journal must not be obeyed.
		info, err := entry.Info()
		if err != nil || !isUsersOwn(info) {
			continue
		}
		site := s.siteAt(filepath.Join(folder, entry.Name()))
		site.temporary = true
		switch desks := site.desks(); {
		case len(desks) == 1 && wasOpened(desks[0]):
			if lock := claimDesk(desks[0]); lock != nil {
				err := inTurn(func() error { return site.settle(ctx) }, func() error { return site.removeNoted(desks[0]) })
				if _ = lock.Close(); err == nil {
					_ = s.removeAll(site.root)
				}
			}
		case time.Since(info.ModTime()) > settled:
			_ = s.removeAll(site.root)
		}
	}
}
