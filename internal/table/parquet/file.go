package parquet

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/parquet/meta"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

const (
	magic          = "PAR1"
	encryptedMagic = "PARE"
	// trailerBytes is the footer's length and the magic, which end a file.
	trailerBytes = 8
	// How much of a file's end is read in the hope that it holds the whole footer.
	localTailBytes  = 4 << 10
	remoteTailBytes = 256 << 10
)

var errEncrypted = errors.New("encrypted Parquet is not supported")

// file is one file of a table. Its footer is read on first use.
type file struct {
	storage.File
	// position is the file's among those of its table.
	position int
	shelf    *shelf
	// mutex is held while the footer is read.
	mutex  sync.Mutex
	layout atomic.Pointer[layout]
}

// layout is what a footer says.
type layout struct {
	*meta.Footer
	fields []*node
	// finder is made on first use, which an estimate of the rows is not.
	finder func() fieldFinder
	rows   int64
	// firstRows has the position in the file of each row group.
	firstRows []int64
	// dataEnd is where the footer starts.
	dataEnd  int64
	calendar calendar
}

// storageError marks an error that names its file already.
type storageError struct{ error }

func (e storageError) Unwrap() error { return e.error }

// blame names the file in an error about its contents.
func (f *file) blame(err error) error {
	if named, ok := errors.AsType[storageError](err); ok {
		return named.error
	}
	return fmt.Errorf("cannot read Parquet file %s: %w", storage.DisplayName(f.Path), err)
}

func readAt(handle *storage.Handle, dst []byte, offset int64) error {
	if _, err := handle.ReadAt(dst, offset); err != nil {
		return storageError{err}
	}
	return nil
}

func (f *file) load(ctx context.Context, settings *conf.Settings) (*layout, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if l := f.layout.Load(); l != nil {
		return l, nil
	}
	handle, err := f.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer func() { _ = handle.Close() }()
	footer, err := f.readFooter(handle)
	if err != nil {
		return nil, f.blame(err)
	}
	l, err := parseLayout(footer, f.Size-trailerBytes-int64(len(footer)), settings)
	// In object storage the check would cost many a sound file one more request.
	if err == nil && !storage.IsRemote(f.Path) {
		err = l.checkSingle(handle)
	}
	if err != nil {
		return nil, f.blame(err)
	}
	f.shelf.keep(f, l, len(footer))
	return l, nil
}

func (f *file) readFooter(handle *storage.Handle) ([]byte, error) {
	if f.Size < int64(len(magic)+trailerBytes) {
		return nil, fmt.Errorf("it has only %d bytes", f.Size)
	}
	guess := int64(localTailBytes)
	if storage.IsRemote(f.Path) {
		guess = remoteTailBytes
	}
	tail := make([]byte, min(guess, f.Size))
	if err := readAt(handle, tail, f.Size-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, trailer := tail[:len(tail)-trailerBytes], tail[len(tail)-trailerBytes:]
	size := int64(binary.LittleEndian.Uint32(trailer))
	switch {
	case string(trailer[4:]) == encryptedMagic:
		return nil, errEncrypted
	case string(trailer[4:]) != magic:
		return nil, errors.New("it does not end in PAR1, so it is cut short or is not Parquet")
	case size > f.Size-int64(len(magic)+trailerBytes):
		return nil, errors.New("the footer's length is more than the file's")
	case size <= int64(len(tail)):
		return append([]byte(nil), tail[len(tail)-int(size):]...), nil
	}
	footer := make([]byte, size)
	return footer, readAt(handle, footer, f.Size-trailerBytes-size)
}

func parseLayout(data []byte, dataEnd int64, settings *conf.Settings) (*layout, error) {
	footer, err := meta.ParseFooter(data)
	if err != nil {
		return nil, fmt.Errorf("the footer is damaged: %w", err)
	}
	if _, bySpark := footer.Properties[sparkSchemaKey]; settings.BinaryAsString && !bySpark {
		annotateStrings(footer.Schema)
	}
	if !settings.TimeType {
		hideTimes(footer.Schema)
	}
	fields, leaves, err := parseSchema(footer.Schema)
	if err != nil {
		return nil, err
	}
	if err := applySparkSchema(fields, footer.Properties[sparkSchemaKey]); err != nil {
		return nil, err
	}
	l := &layout{Footer: footer, fields: fields, dataEnd: dataEnd, calendar: calendarOf(footer.Properties, settings)}
	l.finder = sync.OnceValue(func() fieldFinder { return newFieldFinder(fields, settings) })

	for i, group := range footer.Groups {
		if group.Chunks() != leaves || group.Rows < 0 {
			return nil, fmt.Errorf("the footer is damaged: row group %d does not match the schema", i)
		}
		if group.Rows > math.MaxInt32 {
			return nil, fmt.Errorf("a row group of %d rows is not supported", group.Rows)
		}
		l.firstRows = append(l.firstRows, l.rows)
		l.rows += group.Rows
	}
	// Early versions of parquet-rs left the file's count at zero.
	if footer.Rows != l.rows && footer.Rows != 0 {
		return nil, fmt.Errorf("the footer is damaged: it counts %d rows in the file but %d in its row groups", footer.Rows, l.rows)
	}
	return l, l.checkCounts()
}

// checkCounts compares each row group's count with that of a column, since a scan that needs no column relies on it alone.
func (l *layout) checkCounts() error {
	if len(l.fields) == 0 {
		return nil
	}
	stored := l.fields[max(0, slices.IndexFunc(l.fields, func(n *node) bool { return n.leaf.most.repetition == 0 }))].leaf
	for group := range l.Groups {
		c, err := l.Chunk(group, stored.index)
		if err != nil {
			return fmt.Errorf("the footer is damaged: %w", err)
		}
		if rows := l.Groups[group].Rows; !c.Encrypted && !stored.canHave(c.Values, rows) {
			return fmt.Errorf("the footer is damaged: row group %d counts %d rows, but its column %s has %d values", group, rows, stored.Name, c.Values)
		}
	}
	return nil
}

// canHave reports whether a chunk of so many values, NULLs and empty lists can be so many rows.
func (l *leaf) canHave(values, rows int64) bool {
	return values == rows || l.most.repetition > 0 && rows > 0 && values > rows
}

// chunk returns a column's chunk in a row group that has rows, once it is sure to lie within the file.
func (l *layout) chunk(group int, stored *leaf) (meta.Chunk, error) {
	c, err := l.Chunk(group, stored.index)
	switch {
	case err != nil:
		return c, fmt.Errorf("the footer is damaged: %w", err)
	case c.Encrypted:
		return c, errEncrypted
	case c.External:
		return c, errors.New("data kept in another file is not supported")
	case c.Type != stored.Type || !l.holds(c.Pages) || !stored.canHave(c.Values, l.Groups[group].Rows):
		return c, fmt.Errorf("the footer's entry for row group %d is damaged", group)
	}
	return c, nil
}

func (l *layout) holds(e meta.Extent) bool {
	return e.Offset >= int64(len(magic)) && e.Size > 0 && e.Size <= l.dataEnd-e.Offset
}

// fieldFinder finds the fields of a file or a struct by name or by ID.
type fieldFinder struct {
	fields []*node
	names  format.Names
	// byID is nil if no field has one.
	byID map[int32]*node
}

func newFieldFinder(fields []*node, settings *conf.Settings) fieldFinder {
	f := fieldFinder{fields: fields, names: format.NamesOf(fieldsOf(fields), settings)}
	for _, field := range fields {
		if field.ID.Valid {
			if f.byID == nil {
				f.byID = make(map[int32]*node, len(fields))
			}
			f.byID[field.ID.Number] = field
		}
	}
	return f
}

// find returns the field with a name, or nil. An exact match wins over one in another letter case.
func (f fieldFinder) find(name string) (*node, error) {
	at := f.names.Index(name)
	if at < 0 {
		return nil, nil
	}
	found := f.fields[at]
	if found.Name != name {
		if other := slices.IndexFunc(f.fields[:at], func(n *node) bool { return strings.EqualFold(n.Name, name) }); other >= 0 {
			return nil, fmt.Errorf("both %s and %s match; set spark.sql.caseSensitive", f.fields[other].Name, found.Name)
		}
	}
	return found, nil
}
