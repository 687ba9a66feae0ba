package text

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	// chunkBytesPerRow times the rows of a batch gives the size of a chunk: 512 KiB, which stays in a core's cache.
	chunkBytesPerRow = 256
	// shortFieldBytes sizes the chunks of a table so wide that the usual ones would not fill a batch.
	shortFieldBytes = 3
	// MaxRecordBytes is the size of the longest record that is read.
	MaxRecordBytes = 64 << 20
	// headBytes is how much of a file tells how it is laid out.
	headBytes = 1 << 20
)

// Files are text files and the way to cut them.
type Files struct {
	List []storage.File
	// Encoding is nil for UTF-8.
	Encoding encoding.Encoding
	// LineEnd is the byte that line numbers count.
	LineEnd byte
	// AnyBytes lets bytes through that are not UTF-8.
	AnyBytes bool
	// Memory and Ignores are those of format.Input.
	Memory  int64
	Ignores func(error) bool
	// NewFramer returns the framer for one file.
	NewFramer func() Framer
}

// Framer finds where one file's records end.
type Framer interface {
	// Frame returns the span of whole records in a chunk, whose text follows the previous span. If the span ends at
	// zero, it is called again with more text. The span of the file's last chunk must reach its end.
	Frame(c *Chunk) (from, to int, err error)
}

// Chunk is a piece of one file.
type Chunk struct {
	Text string
	// Last says that the file ends with this chunk.
	Last   bool
	Framer Framer

	files *Files
	file  int
	line  int64
	// markedUTF16 is set only in a head.
	markedUTF16 bool
}

// WithEncoding adds to options the encoding that the byte-order mark of a head gave, which Spark has to be told.
func (c *Chunk) WithEncoding(options format.Options) format.Options {
	if !c.markedUTF16 {
		return options
	}
	return options.Without("charset").With("encoding", "UTF-16")
}

// Path returns the name of the chunk's file, for messages.
func (c *Chunk) Path() string { return storage.DisplayName(c.files.List[c.file].Path) }

func (c *Chunk) linesBefore(offset int) int64 {
	return int64(strings.Count(c.Text[:min(offset, len(c.Text))], string(c.files.LineEnd)))
}

// Place names the file and the line that hold a byte of the chunk.
func (c *Chunk) Place(offset int) string {
	return fmt.Sprintf("%s, line %d", c.Path(), c.line+c.linesBefore(offset))
}

// Errorf returns an error at a byte of the chunk. The format is that of fmt.Errorf.
func (c *Chunk) Errorf(offset int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", c.Place(offset), fmt.Errorf(format, args...))
}

const encodingAdvice = "set option encoding to the file's, such as windows-1252 or utf-16le"

func (c *Chunk) checkEncoding() error {
	if c.files.AnyBytes || utf8.ValidString(c.Text) {
		return nil
	}
	for at, r := range c.Text {
		if r == utf8.RuneError && !strings.HasPrefix(c.Text[at:], string(utf8.RuneError)) {
			return c.Errorf(at, "the byte 0x%02X is not UTF-8; %s", c.Text[at], encodingAdvice)
		}
	}
	return nil
}

// otherFiles are those that people take for text, and for which option encoding would be bad advice.
var otherFiles = [...]struct{ magic, what string }{
	{"PK\x03\x04", "a ZIP archive or a spreadsheet's workbook, which is not supported; unpack it, or save the sheet as CSV"},
	{"\xd0\xcf\x11\xe0", "an Excel workbook, which is not supported; save the sheet as CSV"},
	{"BZh91AY&SY", "compressed with bzip2, which is not supported; use gzip or zstd"},
	{"\xfd7zXZ", "compressed with xz, which is not supported; use gzip or zstd"},
	{"PAR1\x15", "a Parquet file, not text"},
}

// Head returns the start of the first file that is not blank, up to a line's end if it can. It is empty if there is none.
func (f *Files) Head(ctx context.Context) (*Chunk, error) {
	head := &Chunk{files: f, line: 1, Last: true}
	for i, file := range f.List {
		stream, err := openText(ctx, file, f.Encoding)
		if err != nil {
			return nil, err
		}
		text, last, err := fill(make([]byte, 0, headBytes), stream, headBytes)
		if err := errors.Join(err, stream.Close()); err != nil {
			return nil, err
		}
		head.Text, head.Last, head.file, head.markedUTF16 = vector.View(text), last, i, stream.markedUTF16
		if strings.TrimSpace(head.Text) != "" {
			break
		}
	}
	for _, other := range otherFiles {
		if strings.HasPrefix(head.Text, other.magic) {
			return nil, fmt.Errorf("%s is %s", head.Path(), other.what)
		}
	}
	if strings.Contains(head.Text[:min(2, len(head.Text))], "\x00") && !f.AnyBytes {
		return nil, head.Errorf(0, "the file starts with a NUL byte, so it is not UTF-8 text; %s", encodingAdvice)
	}
	if !head.Last {
		end := strings.LastIndexAny(head.Text, "\r\n") + 1
		if end == 0 {
			return head, nil // it may end inside a character
		}
		head.Text = head.Text[:end]
	}
	return head, head.checkEncoding()
}

// fill reads until text has the wanted length or the stream ends.
func fill(text []byte, stream *Stream, want int) (filled []byte, ended bool, err error) {
	have := len(text)
	text = memory.Extend(text, want)
	for have < want && err == nil {
		var n int
		n, err = stream.Read(text[have:])
		have += n
	}
	if errors.Is(err, io.EOF) {
		return text[:have], true, nil
	}
	return text[:have], false, err
}

// cutter reads files one after another and cuts them into chunks. It serves one goroutine at a time.
type cutter struct {
	files      *Files
	queue      []int
	chunkBytes int

	stream *Stream // nil between files
	next   Chunk   // the place where the next chunk starts
	rest   []byte  // what was read beyond the last chunk
	done   int64   // the stored bytes read from the files that are closed
}

// cut returns the next chunk that is not empty, in the given buffer, or nil at the end.
func (c *cutter) cut(ctx context.Context, buffer *[]byte) (*Chunk, error) {
	for c.stream != nil || len(c.queue) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if c.stream == nil {
			if err := c.openNext(ctx); err != nil && c.files.Ignores(err) {
				continue
			} else if err != nil {
				return nil, err
			}
		}
		chunk, err := c.frame(buffer)
		if err == nil && chunk.Last {
			err = c.closeFile()
		}
		if err != nil || chunk.Text != "" {
			return chunk, err
		}
	}
	return nil, nil
}

func (c *cutter) openNext(ctx context.Context) (err error) {
	c.next = Chunk{Framer: c.files.NewFramer(), files: c.files, file: c.queue[0], line: 1}
	c.queue, c.rest = c.queue[1:], c.rest[:0]
	c.stream, err = openText(ctx, c.files.List[c.next.file], c.files.Encoding)
	return err
}

func (c *cutter) frame(buffer *[]byte) (*Chunk, error) {
	chunk := c.next
	*buffer = append((*buffer)[:0], c.rest...)
	for want := len(c.rest) + c.chunkBytes; ; want = min(2*want, MaxRecordBytes) {
		var err error
		if *buffer, chunk.Last, err = fill(*buffer, c.stream, want); err != nil {
			return nil, err
		}
		chunk.Text = vector.View(*buffer)
		from, to, err := chunk.Framer.Frame(&chunk)
		if err != nil {
			return nil, err
		}
		if to > 0 || chunk.Last {
			c.rest = append(c.rest[:0], (*buffer)[to:]...)
			c.next.line += chunk.linesBefore(to)
			chunk.line += chunk.linesBefore(from)
			chunk.Text = chunk.Text[from:to]
			return &chunk, nil
		}
		if want >= MaxRecordBytes {
			return nil, chunk.Errorf(0, "a record passes the limit of %d MiB; a quote may have been left open", MaxRecordBytes>>20)
		}
	}
}

// consumed returns how many stored bytes have been read.
func (c *cutter) consumed() int64 {
	if c.stream == nil {
		return c.done
	}
	return c.done + c.stream.Consumed()
}

func (c *cutter) closeFile() error {
	stream := c.stream
	if stream == nil {
		return nil
	}
	c.done, c.stream = c.consumed(), nil
	return stream.Close()
}

func (f *Files) storedBytes(positions []int) (bytes int64) {
	for _, i := range positions {
		bytes += f.List[i].Size
	}
	return bytes
}
