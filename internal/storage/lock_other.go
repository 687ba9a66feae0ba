//go:build !unix

package storage

import "os"

func tryLock(*os.File) bool { return false }
