//go:build !unix

package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func tryLock(*os.File) error { return errors.ErrUnsupported }

// flushFolder has nothing to do: Windows cannot sync a folder, and NTFS logs renames in order.
func flushFolder(string) error { return nil }

func mayWriteIn(string) bool { return true }

// isUsersOwn trusts that the temporary folder is the user's, as it is on Windows.
func isUsersOwn(fs.FileInfo) bool { return true }

func volumeOf(path string) (volume, error) {
	_, err := os.Stat(path)
	return volume{drive: strings.ToLower(filepath.VolumeName(Resolved(path)))}, err
}
