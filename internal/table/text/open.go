// Package text holds what the CSV and JSON readers share: it cuts files into chunks of whole records for
// workers to decode, samples them to infer types, and reads values.
package text

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	gzipMagic = "\x1f\x8b"
	zstdMagic = "\x28\xb5\x2f\xfd"
	// largestZstdWindow is the limit of the zstd tool too. A file could otherwise ask for any amount of memory.
	largestZstdWindow = 128 << 20
	readAheadBytes    = 32 << 10
)

// Stream is the content of a file, with any gzip or zstd compression undone. Its errors name the file.
type Stream struct {
	reader  io.Reader
	stored  counter
	file    io.Closer
	zstd    *zstd.Decoder
	failure error
	// compressed is the file's name if it is compressed.
	compressed string
	// markedUTF16 says that the text starts with the byte-order mark of UTF-16.
	markedUTF16 bool
}

type counter struct {
	io.Reader
	bytes int64
	// failure is why the file could not be read, as opposed to what is wrong with its bytes.
	failure error
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	if c.bytes += int64(n); err != nil && !errors.Is(err, io.EOF) {
		c.failure = err
	}
	return n, err
}

// OpenStream opens a file, which is compressed if its first bytes say so.
func OpenStream(ctx context.Context, file storage.File) (*Stream, error) {
	stored, err := file.Stream(ctx)
	if err != nil {
		return nil, err
	}
	s := &Stream{file: stored, stored: counter{Reader: stored}}
	start, err := s.Peek(len(zstdMagic))
	switch {
	case strings.HasPrefix(start, gzipMagic):
		s.compressed = storage.DisplayName(file.Path)
		s.reader, err = gzip.NewReader(s.reader)
	case start == zstdMagic:
		s.compressed = storage.DisplayName(file.Path)
		s.zstd, err = zstd.NewReader(s.reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestZstdWindow))
		s.reader = s.zstd
	}
	if err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	return s, nil
}

// Peek returns the next n bytes, or as many as are left, without consuming them.
func (s *Stream) Peek(n int) (string, error) {
	if s.reader == nil {
		s.reader = &s.stored
	}
	buffered := bufio.NewReaderSize(s.reader, max(n, readAheadBytes))
	s.reader = buffered
	start, err := buffered.Peek(n)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return string(start), s.explain(err)
}

// Read implements io.Reader.
func (s *Stream) Read(p []byte) (int, error) {
	n, err := s.reader.Read(p)
	return n, s.explain(err)
}

func (s *Stream) explain(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if s.failure = s.stored.failure; s.failure != nil {
		return s.failure
	}
	if s.failure = err; s.compressed != "" {
		s.failure = fmt.Errorf("cannot decompress %s: %s", s.compressed, describeDamage(err))
	}
	return s.failure
}

func describeDamage(err error) string {
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return "the file is cut short"
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zstd.ErrCRCMismatch):
		return "the file is damaged: it does not match its checksum"
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return fmt.Sprintf("the file is damaged, or its window passes the limit of %d MiB", largestZstdWindow>>20)
	}
	return "the file is damaged"
}

// Failure returns the error of the last read that failed, for a caller whose library has reworded it.
func (s *Stream) Failure() error { return s.failure }

// Compressed reports whether the file is compressed.
func (s *Stream) Compressed() bool { return s.compressed != "" }

// Consumed returns how many of the stored bytes have been read.
func (s *Stream) Consumed() int64 { return s.stored.bytes }

// Close closes the file.
func (s *Stream) Close() error {
	if s.zstd != nil {
		s.zstd.Close()
	}
	return s.file.Close()
}

// Encoding returns the character set that the options name. It is nil for UTF-8.
func Encoding(options format.Options) (encoding.Encoding, error) {
	name, ok := options.Get("encoding", "charset")
	if !ok {
		return nil, nil
	}
	set, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf("option encoding is %q, which is not supported; try windows-1252, iso-8859-15, utf-16le or shift_jis", name)
	}
	if set == unicode.UTF8 {
		return nil, nil
	}
	return set, nil
}

// openText opens a file as UTF-8 without a byte-order mark.
func openText(ctx context.Context, file storage.File, set encoding.Encoding) (*Stream, error) {
	s, err := OpenStream(ctx, file)
	if err != nil {
		return nil, err
	}
	start, err := s.Peek(2)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.markedUTF16 = start == "\xff\xfe" || start == "\xfe\xff"
	if set == nil {
		if start < "\xef" {
			return s, nil // no mark starts so, and the decoder would only cost a copy
		}
		set = encoding.Nop
	}
	s.reader = transform.NewReader(s.reader, unicode.BOMOverride(set.NewDecoder()))
	return s, nil
}
