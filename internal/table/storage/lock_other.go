//go:build !unix

package storage

import (
	"errors"
	"os"
)

func tryLock(*os.File) error { return errors.ErrUnsupported }
