//go:build !windows

package spill

import (
	"errors"
	"os"
)

// makeEphemeral removes the file's name, so that the system frees its space when it is closed.
func makeEphemeral(file *os.File) (Handle, error) {
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
