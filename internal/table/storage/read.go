package storage

import (
	"bufio"
	"context"
	"errors"
	"io"
)

// remoteStreamBytes is how much a stream asks of object storage at once: each request costs a round trip.
const remoteStreamBytes = 8 << 20

// Handle is an open file. Several goroutines may read it at once. Its errors name the file.
type Handle struct {
	file    File
	content content
}

// Open opens the file for ranged reads, which stop when ctx does. It fails if the file has changed since it was listed.
func (f File) Open(ctx context.Context) (*Handle, error) {
	h := &Handle{file: f}
	err := f.store.fault(OpOpen, f.Path)
	if err == nil {
		h.content, err = f.origin.open(ctx, &h.file)
	}
	if err != nil {
		return nil, failure("open", f.Path, err)
	}
	return h, nil
}

// ReadAt implements io.ReaderAt. It returns io.EOF only at the size that was listed; a file that ends sooner gives ErrChanged.
func (h *Handle) ReadAt(p []byte, offset int64) (int, error) {
	if err := h.file.store.fault(OpRead, h.file.Path); err != nil {
		return 0, failure("read", h.file.Path, err)
	}
	n := int(max(0, min(int64(len(p)), h.file.Size-offset)))
	if n > 0 {
		if read, err := h.content.ReadAt(p[:n], offset); read < n {
			if errors.Is(err, io.EOF) {
				err = ErrChanged
			}
			return read, failure("read", h.file.Path, err)
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

// Verify returns an error if the file has been written to since it was listed. Call it after the reads that it vouches for.
func (h *Handle) Verify() error { return failure("read", h.file.Path, h.content.verify()) }

// Close closes the file.
func (h *Handle) Close() error { return failure("close", h.file.Path, h.content.Close()) }

// Stream opens the file to be read from start to end. It reports io.EOF only if the file has not changed.
func (f File) Stream(ctx context.Context) (io.ReadCloser, error) {
	h, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	var reader io.Reader = io.NewSectionReader(h, 0, f.Size)
	if IsRemote(f.Path) {
		reader = bufio.NewReaderSize(reader, int(min(f.Size, remoteStreamBytes)))
	}
	return &stream{reader: reader, handle: h}, nil
}

type stream struct {
	reader io.Reader
	handle *Handle
}

func (s *stream) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	if errors.Is(err, io.EOF) {
		if changed := s.handle.Verify(); changed != nil {
			return n, changed
		}
	}
	return n, err
}

func (s *stream) Close() error { return s.handle.Close() }
