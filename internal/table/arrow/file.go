package arrow

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/storage"
	"github.com/tenon-sql/tenon/internal/table/text"
)

const (
	// fileStart is how the file format starts. A stream follows it, and then an index, its length and fileEnd.
	fileStart = "ARROW1\x00\x00"
	fileEnd   = "ARROW1"
	// messageStart is how each message of a stream starts.
	messageStart = "\xff\xff\xff\xff"
)

// file reads the record batches of one file in order. Its errors name the file.
type file struct {
	path string
	// fields are those of the current stream. A file may hold several, one after another.
	fields  []types.Field
	records interface {
		Schema() *arrow.Schema
		Read() (arrow.RecordBatch, error)
	}
	allocator boundedAllocator
	stream    *text.Stream
	// unreadIndex says that the file is compressed, and so is read as a stream though it has an index.
	unreadIndex bool
	// handle and batches are set if the file is read through its index.
	handle        *storage.Handle
	batches, read int
	size          int64
	// readFailure is why the handle could not be read, which the library may reword.
	readFailure error
}

// openFile opens a file whose record batches may each take so many bytes.
func openFile(ctx context.Context, stored storage.File, recordBytes int64) (*file, error) {
	f := &file{path: storage.DisplayName(stored.Path), size: stored.Size, allocator: boundedAllocator{limit: recordBytes}}
	var err error
	if f.stream, err = text.OpenStream(ctx, stored); err != nil {
		return nil, err
	}
	if err := f.guardRead(errDamagedSchema, func() error { return f.readSchema(ctx, stored) }); err != nil {
		return nil, errors.Join(err, f.close())
	}
	return f, nil
}

func (f *file) readSchema(ctx context.Context, stored storage.File) error {
	start, err := f.stream.Peek(len(fileStart))
	if err != nil {
		return err
	}
	if start != fileStart || f.stream.Compressed() {
		if f.unreadIndex = start == fileStart; f.unreadIndex {
			_, _ = f.stream.Read(make([]byte, len(start))) // it is buffered already
		}
		return f.startStream()
	}
	if f.handle, f.readFailure = stored.Open(ctx); f.readFailure != nil {
		return f.readFailure
	}
	if err := f.checkFooter(); err != nil {
		return err
	}
	indexed, err := ipc.NewFileReader(io.NewSectionReader(f, 0, stored.Size), f.limits()...)
	if err != nil {
		return err
	}
	f.records, f.batches = indexed, indexed.NumRecords()
	return f.readFields()
}

// ReadAt implements io.ReaderAt for a file that is read through its index.
func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.handle.ReadAt(p, offset)
	if err != nil && !errors.Is(err, io.EOF) {
		f.readFailure = err
	}
	return n, err
}

func (f *file) startStream() (err error) {
	if err := f.checkFirstMessage(); err != nil {
		return err
	}
	if f.records, err = ipc.NewReader(f.stream, f.limits()...); err != nil {
		return err
	}
	return f.readFields()
}

func (f *file) readFields() (err error) {
	if f.fields, err = arrowconv.Fields(f.records.Schema()); err != nil {
		return fault(err.Error())
	}
	return nil
}

// next returns the next record batch, which the caller owns, or nil at the end.
func (f *file) next() (record arrow.RecordBatch, err error) {
	if f.handle != nil && f.read == f.batches {
		return nil, f.handle.Verify()
	}
	f.allocator.used = 0
	err = f.guardRead(errDamagedBatch, func() (err error) {
		for record, err = f.records.Read(); f.handle == nil && errors.Is(err, io.EOF); record, err = f.records.Read() {
			if more, err := f.nextStream(); !more {
				return err
			}
		}
		if err != nil {
			return err
		}
		record.Retain()
		f.read++
		for _, column := range record.Columns() {
			if int64(column.Len()) != record.NumRows() {
				return fault(fmt.Sprintf("a record batch is damaged: it counts %d rows, but a column has %d", record.NumRows(), column.Len()))
			}
		}
		return nil
	})
	return record, err
}

// nextStream starts the stream that follows one which has ended, or reports false at the file's end.
// Reading to the very end checks a compressed file's checksum, and that the file has not changed.
func (f *file) nextStream() (more bool, err error) {
	if f.unreadIndex {
		rest, err := io.ReadAll(io.LimitReader(f.stream, 2*maxSchemaBytes))
		length := len(rest) - trailerBytes
		if err == nil && (length < 0 || string(rest[length+4:]) != fileEnd || length-int(binary.LittleEndian.Uint32(rest[length:])) > paddingBytes) {
			err = errBadEnd
		}
		return false, err
	}
	for {
		switch start, err := f.stream.Peek(len(messageStart)); {
		case err != nil || start == "":
			return false, err
		case start == messageStart:
			err := f.startStream()
			return err == nil, err
		case start[0] != 0:
			return false, fault("its stream is followed by bytes that are no other stream")
		}
		_, _ = f.stream.Read(make([]byte, 1)) // padding
	}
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
