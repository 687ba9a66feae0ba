//go:build !unix && !windows

package storage

import (
	"errors"
	"os"
)

func tryLockFile(*os.File, bool) error { return errors.ErrUnsupported }
