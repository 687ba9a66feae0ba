package arrow

import (
	"cmp"
	"errors"
	"fmt"
	"io"
)

// fault is what is wrong with a file, in words for its user. The library's errors and panics speak of its own workings.
type fault string

func (f fault) Error() string { return string(f) }

const (
	errDamagedSchema fault = "the schema is damaged, or nests too deeply"
	errDamagedBatch  fault = "a record batch is damaged"
	errCutShort      fault = "the stream is cut short"
	errBadEnd        fault = "its end is missing or damaged, so it may be cut short, or be several files joined into one"
)

// guard names the file in an error, and replaces the library's errors and panics with a fault.
func (f *file) guard(otherwise fault, use func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = otherwise
		}
		if err != nil {
			own, _ := errors.AsType[fault](err)
			err = fmt.Errorf("cannot read %s as Arrow: %w", f.path, cmp.Or(own, otherwise))
		}
	}()
	return use()
}

// guardRead is guard for the one goroutine that reads the file's bytes.
func (f *file) guardRead(otherwise fault, read func() error) error {
	err := f.guard(otherwise, func() error {
		err := read()
		if errors.Is(err, io.ErrUnexpectedEOF) && f.handle == nil {
			return errCutShort
		}
		return err
	})
	if err == nil {
		return nil
	}
	if f.allocator.refused {
		return fmt.Errorf("cannot read %s as Arrow: %w", f.path, tooLarge(f.allocator.limit))
	}
	return cmp.Or(f.readFailure, f.stream.Failure(), err)
}

// tooLarge says that a record batch passes a limit of so many bytes.
type tooLarge int64

func (limit tooLarge) Error() string {
	advice := "write the file in smaller batches"
	if limit < maxRecordBytes {
		advice += ", or raise --memory"
	}
	return fmt.Sprintf("a record batch, which is held whole, passes the limit of %d MiB, or its size is damaged; %s", limit>>20, advice)
}
