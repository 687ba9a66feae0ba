package storage

import "golang.org/x/sys/unix"

// exchange swaps two folders, in one step if the file system can.
func exchange(staging, final string) error {
	if unix.Renameat2(unix.AT_FDCWD, staging, unix.AT_FDCWD, final, unix.RENAME_EXCHANGE) == nil {
		return nil
	}
	return exchangeByRenaming(staging, final)
}
