package spill

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// makeEphemeral opens the file again with the flag that makes the system delete it when it is closed.
func makeEphemeral(file *os.File) (Handle, error) {
	if err := file.Close(); err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	reopened, err := os.OpenFile(file.Name(), os.O_RDWR|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0)
	if err != nil {
		return nil, errors.Join(err, os.Remove(file.Name()))
	}
	return reopened, nil
}
