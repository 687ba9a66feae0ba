//go:build unix

package storage

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// tryLock locks a file or folder until it is closed, or returns errLocked if it is locked already.
func tryLock(file *os.File) error { return tryLockFile(file, true) }

// tryLockFile is tryLock for a file, with a choice of lock.
func tryLockFile(file *os.File, exclusive bool) error {
	how := unix.LOCK_SH
	if exclusive {
		how = unix.LOCK_EX
	}
	err := unix.Flock(int(file.Fd()), how|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) || errors.Is(err, unix.EINTR) {
		return errLocked
	}
	return err
}

// flushFolder makes a folder's entries outlast a loss of power, if its file system and its permissions allow.
func flushFolder(path string) error {
	folder, err := os.Open(path)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, unix.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

func mayWriteIn(folder string) bool { return unix.Access(folder, unix.W_OK) == nil }

func isUsersOwn(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}

func volumeOf(path string) (volume, error) {
	var stat unix.Stat_t
	err := unix.Stat(path, &stat)
	return volume{device: uint64(stat.Dev), mount: mountOf(path)}, err //nolint:unconvert // its type differs between systems
}
