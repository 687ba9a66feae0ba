package spill

import (
	"io"
	"os"
)

// FS makes temporary files. Tests replace it to inject faults.
type FS interface {
	// CreateTemp makes a private file under parent, or under the system's temporary folder if parent is empty.
	CreateTemp(parent string) (Handle, error)
}

// Handle is an open temporary file, which disappears when it is closed. Goroutines may share it.
type Handle interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// OS is the operating system's file system. Its files vanish with the process, however that ends.
type OS struct{}

// CreateTemp implements FS.
func (OS) CreateTemp(parent string) (Handle, error) {
	file, err := os.CreateTemp(parent, "tenon-spill-*")
	if err != nil {
		return nil, err
	}
	return makeEphemeral(file)
}
