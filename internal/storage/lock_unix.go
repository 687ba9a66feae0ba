//go:build unix

package storage

import (
	"os"

	"golang.org/x/sys/unix"
)

// tryLock locks a file or folder until it is closed, unless it is locked already.
func tryLock(file *os.File) bool { return unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }
