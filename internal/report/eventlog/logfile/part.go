package logfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	// bufferBytes holds two of the largest blocks, and is what one request asks of object storage.
	bufferBytes = 2 * maxBlockBytes
	// sniffBytes of a file, and of its text, are searched for a first event.
	sniffBytes = 256 << 10
	// openAttempts is how often a file may grow between being listed and being opened.
	openAttempts = 20
)

// part is one file of a log.
type part struct {
	store *storage.Store
	file  storage.File
	// entry is set if the part is inside the file, which is then a zip.
	entry *zipEntry
	// number is the N of events_N.
	number int64
}

func (p part) path() string {
	if p.entry != nil {
		return p.file.Path + "/" + p.entry.name
	}
	return storage.DisplayName(p.file.Path)
}

func (p part) base() string { return baseOf(p.path()) }

func baseOf(path string) string { return path[strings.LastIndex(filepath.ToSlash(path), "/")+1:] }

func (p part) folder() string {
	if folder := strings.TrimSuffix(p.path(), p.base()); folder != "" {
		return folder[:len(folder)-1]
	}
	return "."
}

// open takes a log that Spark is still writing as far as it goes now.
func (p part) open(ctx context.Context) (*opened, error) {
	file := p.file
	for attempt := 1; ; attempt++ {
		handle, err := file.Open(ctx)
		if err == nil {
			return &opened{handle: handle, size: file.Size}, nil
		}
		if !errors.Is(err, storage.ErrChanged) || p.entry != nil || attempt == openAttempts {
			return nil, err
		}
		again, listErr := p.store.List(ctx, file.Path)
		if listErr != nil || len(again) != 1 {
			return nil, err
		}
		file = again[0]
	}
}

// opened keeps a failure to read, which a codec would take for damage.
type opened struct {
	handle  *storage.Handle
	size    int64
	failure error
}

func (o *opened) ReadAt(p []byte, offset int64) (int, error) {
	if o.failure != nil {
		return 0, o.failure
	}
	n, err := o.handle.ReadAt(p, offset)
	if !errors.Is(err, io.EOF) {
		o.failure = err
	}
	return n, err
}

// decode gives out the text in the first limit bytes of the part.
func (p part) decode(ctx context.Context, limit int64, out sink) error {
	file, err := p.open(ctx)
	if err != nil {
		return err
	}
	offset, size := int64(0), file.size
	if p.entry != nil {
		offset, size = p.entry.offset, p.entry.size
	}
	size = min(size, limit)
	in := newSource(bufio.NewReaderSize(io.NewSectionReader(file, offset, size), int(min(size+1, bufferBytes))))
	if p.entry != nil && p.entry.deflated {
		err = decodeDeflated(ctx, in, p.entry, out)
	} else {
		err = decodeFile(ctx, in, p.base(), out)
	}
	return cmp.Or(file.failure, err, file.handle.Close())
}

func (p part) decodeWhole(ctx context.Context, out sink) error {
	return p.decode(ctx, math.MaxInt64, out)
}

// sniff reports whether the part starts as a log does, or else why not.
func (p part) sniff(ctx context.Context) (found bool, cause, err error) {
	var start opening
	if err := p.decode(ctx, sniffBytes, &start); err != nil && !errors.Is(err, errEnough) {
		return false, nil, err
	}
	cause = start.whyNoLog()
	return cause == nil, cause, nil
}
