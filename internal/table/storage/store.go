// Package storage lists, reads and writes files on disk, on standard input and in S3. A Site commits edits of several files whole,
// and an overlay makes them only in its own eyes.
package storage

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
)

// Stdin is the path of standard input.
const Stdin = "-"

// ErrChanged says that a file is no longer as it was listed.
var ErrChanged = errors.New("the file changed while it was in use")

// Op is a kind of access, as Store.Fault sees it.
type Op uint8

// The kinds of access.
const (
	OpList Op = iota
	OpOpen
	OpRead
	OpCreate
	OpWrite
	OpCommit
	OpSync
	OpRename
	OpMakeFolder
	OpRemove
	OpLock
)

// Store reaches files by path. The zero value is ready, and its methods may be called from several goroutines.
type Store struct {
	// Stdin replaces the process's standard input.
	Stdin io.Reader
	// TempDir holds copies of pipes and folders on their way to S3. Empty means the system's.
	TempDir string
	// Fault, if set, is called before each access, which fails with the error that it returns.
	Fault func(op Op, path string) error

	overlay    *overlay
	past       *past
	mutex      sync.Mutex
	spools     map[string]*spool
	buckets    map[string]*bucket
	transports []*http.Transport
	history    history
}

// Close frees the copies of pipes and the connections. Files that were listed cannot be read afterwards.
func (s *Store) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	errs := []error{s.overlay.close()}
	for _, copied := range s.spools {
		errs = append(errs, copied.file.discard())
	}
	for _, transport := range s.transports {
		transport.CloseIdleConnections()
	}
	s.spools, s.buckets, s.transports = nil, nil, nil
	return errors.Join(errs...)
}

func (s *Store) fault(op Op, path string) error {
	if s.Fault == nil {
		return nil
	}
	return s.Fault(op, path)
}

// File is a file as it was when it was listed.
type File struct {
	Path string
	// Below is the path from the folder that was listed, with slashes. It is empty for a file that was named or matched itself.
	Below    string
	Size     int64
	Modified time.Time

	// version is an object's ETag.
	version string
	// edition says which edits have come since, and may have moved the file.
	edition Edition
	store   *Store
	origin  origin
}

// Same reports whether two listings show the same file, unchanged.
func (f File) Same(other File) bool {
	return f.Path == other.Path && f.Size == other.Size && f.Modified.Equal(other.Modified) && f.version == other.version
}

// origin is where a file's bytes come from.
type origin interface {
	open(ctx context.Context, file *File) (content, error)
}

// content is an open file.
type content interface {
	io.ReaderAt
	io.Closer
	// verify returns ErrChanged if what was read may be a mix of versions.
	verify() error
}

// IsRemote reports whether a path is in object storage.
func IsRemote(path string) bool {
	return strings.HasPrefix(path, "s3://") || strings.HasPrefix(path, "s3a://")
}

// failure says what could not be done to which path, without the system call's own copy of the path.
func failure(verb, path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s %s: %w", verb, DisplayName(path), plainCause(err))
}

// plainCause drops the name and the paths of the system call that failed.
func plainCause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		return linkErr.Err
	}
	return err
}

// DisplayName returns a path as messages spell it.
func DisplayName(path string) string {
	if path == Stdin {
		return "standard input"
	}
	return path
}
