package storage

import (
	"context"
	"errors"
	"io"
	"os"
)

// tempFile is a private file that has no name if the system allows it, so that a killed process leaves nothing.
type tempFile struct {
	*os.File
	// linked says that the file still has a name, because the system cannot remove an open file.
	linked bool
}

func newTempFile(dir string) (tempFile, error) {
	file, err := os.CreateTemp(dir, "tenon-copy-")
	if err != nil {
		return tempFile{}, failure("make", "a temporary copy", err)
	}
	return tempFile{File: file, linked: os.Remove(file.Name()) != nil}, nil
}

func (t tempFile) discard() error {
	err := t.Close()
	if t.linked {
		err = errors.Join(err, os.Remove(t.Name()))
	}
	return err
}

// spool is a private copy of a pipe. A query may read its input twice, and needs its size to plan.
type spool struct {
	file tempFile
	done chan struct{} // closed once size and err are set
	size int64
	err  error
}

func (s *Store) listPipe(ctx context.Context, path string) ([]File, error) {
	copied, err := s.spoolOf(path)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-copied.done:
		return []File{{Path: path, Size: copied.size, origin: copied}}, copied.err
	}
}

// spoolOf starts to copy a pipe, once. The copy runs apart from the caller, because a read of a pipe cannot be cancelled.
func (s *Store) spoolOf(path string) (*spool, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if copied, ok := s.spools[path]; ok {
		return copied, nil
	}
	file, err := newTempFile(s.TempDir)
	if err != nil {
		return nil, err
	}
	copied := &spool{file: file, done: make(chan struct{})}
	go func() {
		defer close(copied.done)
		copied.size, copied.err = s.copyPipe(file.File, path)
	}()
	if s.spools == nil {
		s.spools = map[string]*spool{}
	}
	s.spools[path] = copied
	return copied, nil
}

func (s *Store) copyPipe(file *os.File, path string) (int64, error) {
	// Hiding ReadFrom keeps the copy from holding the file's lock while it waits, which would block Close.
	to := struct{ io.Writer }{file}
	switch {
	case path == Stdin && s.Stdin != nil:
		return io.Copy(to, s.Stdin)
	case path == Stdin:
		return io.Copy(to, os.Stdin)
	}
	pipe, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	size, err := io.Copy(to, pipe)
	return size, errors.Join(err, pipe.Close())
}

func (s *spool) open(context.Context, *File) (content, error) { return spoolContent{s.file}, nil }

type spoolContent struct{ io.ReaderAt }

func (spoolContent) verify() error { return nil }
func (spoolContent) Close() error  { return nil }
