package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tenon-sql/tenon/internal/base/lazyregexp"
)

// A draft is locked while its writer lives, so an unlocked one was left by a killed process.

var errLocked = errors.New("it is locked")

var draftName = lazyregexp.New(`^\.tenon-[0-9a-f]{8}-`)

// isDraft reports whether a name is that of a draft from any machine.
func isDraft(name string) bool { return draftName().MatchString(name) }

// draftPrefix is hidden from readers of the folder. It names the machine, as a lock may not show on another.
func draftPrefix() string { return ".tenon-" + machineMark() + "-" }

func machineMark() string {
	host, _ := os.Hostname()
	return fmt.Sprintf("%08x", crc32.ChecksumIEEE([]byte(host)))
}

// draftBeside returns an unused name on path's file system.
func draftBeside(path string) string {
	return filepath.Join(filepath.Dir(path), draftPrefix()+rand.Text())
}

// removeAbandonedBeside removes the drafts that killed processes left in path's folder.
func removeAbandonedBeside(path string) { removeUnlocked(filepath.Dir(path), draftPrefix()) }

// removeUnlocked removes the entries with a prefix that no process holds. It is only tidying, so failure is ignored.
func removeUnlocked(folder, prefix string) {
	// A draft that is younger may be about to be locked.
	const settled = 2 * time.Second
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) || !entry.IsDir() && !entry.Type().IsRegular() {
			continue
		}
		draft, err := os.Open(filepath.Join(folder, entry.Name()))
		if err != nil {
			continue
		}
		if info, err := draft.Stat(); err == nil && time.Since(info.ModTime()) > settled && tryLock(draft) == nil {
			_ = os.RemoveAll(draft.Name())
		}
		_ = draft.Close()
	}
}
