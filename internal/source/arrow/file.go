package arrow

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tenon-sql/tenon/internal/arrowconv"
	"github.com/tenon-sql/tenon/internal/source/text"
	"github.com/tenon-sql/tenon/internal/storage"
	"github.com/tenon-sql/tenon/internal/types"
)

// fileStart is how the file format starts. A stream follows it, and then an index.
const fileStart = "ARROW1\x00\x00"

// file reads the record batches of one file in order. Its errors name the file.
type file struct {
	path    string
	fields  []types.Field
	records interface {
		Schema() *arrow.Schema
		Read() (arrow.RecordBatch, error)
	}
	stream *text.Stream
	// handle and batches are set if the file is read through its index.
	handle        *storage.Handle
	batches, read int
	size          int64
}

func openFile(ctx context.Context, stored storage.File) (*file, error) {
	f := &file{path: storage.DisplayName(stored.Path), size: stored.Size}
	var err error
	if f.stream, err = text.OpenStream(ctx, stored); err != nil {
		return nil, err
	}
	if err := f.guard(func() error { return f.readSchema(ctx, stored) }); err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *file) readSchema(ctx context.Context, stored storage.File) error {
	start, err := f.stream.Peek(len(fileStart))
	if err != nil {
		return err
	}
	limits := []ipc.Option{ipc.WithBodySizeLimit(maxRecordBytes), ipc.WithAllocator(&boundedAllocator{})}
	if start == fileStart && !f.stream.Compressed() {
		if f.handle, err = stored.Open(ctx); err != nil {
			return err
		}
		if err := f.checkFooter(); err != nil {
			return err
		}
		indexed, err := ipc.NewFileReader(io.NewSectionReader(f.handle, 0, stored.Size), limits...)
		if err != nil {
			return err
		}
		f.records, f.batches = indexed, indexed.NumRecords()
	} else {
		if start == fileStart {
			_, _ = f.stream.Read(make([]byte, len(start))) // it is buffered already
		}
		if err := f.checkFirstMessage(); err != nil {
			return err
		}
		if f.records, err = ipc.NewReader(f.stream, limits...); err != nil {
			return err
		}
	}
	f.fields, err = arrowconv.Fields(f.records.Schema())
	return err
}

// guard names the file in an error, and turns the panics that damage causes in the library into one.
func (f *file) guard(read func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged: %v", cause)
		}
		if err != nil {
			err = fmt.Errorf("cannot read %s as Arrow: %w", f.path, err)
		}
	}()
	return read()
}

// next returns the next record batch, which the caller owns, or nil at the end.
func (f *file) next() (record arrow.RecordBatch, err error) {
	err = f.guard(func() (err error) {
		if f.handle != nil && f.read == f.batches {
			return f.handle.Verify()
		}
		if record, err = f.records.Read(); err == nil {
			record.Retain()
			f.read++
		} else if f.handle == nil && errors.Is(err, io.EOF) {
			// Reading to the very end checks a compressed file's checksum, and that the file has not changed.
			_, err = io.Copy(io.Discard, f.stream)
		}
		return err
	})
	return record, err
}

// consumed returns about how many of the stored bytes have been read.
func (f *file) consumed() int64 {
	if f.handle != nil {
		return f.size * int64(f.read) / int64(max(1, f.batches))
	}
	return f.stream.Consumed()
}

func (f *file) close() error {
	if f.handle != nil {
		return errors.Join(f.handle.Close(), f.stream.Close())
	}
	return f.stream.Close()
}
