package encode

import (
	"bufio"
	"io"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// rowGroupRows is large enough that dictionaries cost little more than in Spark's groups of 128 MiB, and small
	// enough to share a scan, as a group is what one worker reads.
	rowGroupRows = 512 << 10
	// leastShared is the fewest values that repay starting other goroutines.
	leastShared = 32 << 10

	magic       = "PAR1"
	bufferBytes = 64 << 10
)

// Share runs tasks 0 to tasks-1, perhaps at the same time, and returns an error of one of them.
type Share func(tasks int, work func(task int) error) error

// File is a Parquet file under way. Its methods are for one goroutine at a time.
type File struct {
	schema     *Schema
	share      Share
	groupBytes int
	columns    []column
	groupRows  int

	out          *bufio.Writer
	offset, rows int64
	groups       []rowGroup
	totals       []total
}

// NewFile starts a file on w. It holds a row group in memory until that takes groupBytes.
func (s *Schema) NewFile(w io.Writer, groupBytes int, share Share) *File {
	f, ok := s.idle.Get().(*File)
	if !ok {
		f = &File{schema: s, columns: make([]column, len(s.leaves)), out: bufio.NewWriterSize(w, bufferBytes)}
		for i := range f.columns {
			f.columns[i].leaf = &s.leaves[i]
			f.columns[i].reset()
		}
	}
	f.out.Reset(w)
	f.share, f.groupBytes, f.offset, f.rows = share, groupBytes, 0, 0
	if s.options.Summarise {
		f.totals = make([]total, len(s.leaves))
	}
	f.emit([]byte(magic))
	return f
}

// isWide reports whether there are too many leaves to keep buffers and a page index for each from group to group.
func (f *File) isWide() bool { return len(f.columns) > 128 }

// emit leaves a failure for Flush to report.
func (f *File) emit(data []byte) {
	_, _ = f.out.Write(data)
	f.offset += int64(len(data))
}

// each does the work for each top-level column.
func (f *File) each(rows int, work func(column int) error) error {
	if rows*len(f.columns) >= leastShared {
		return f.share(len(f.schema.columns), work)
	}
	for i := range f.schema.columns {
		if err := work(i); err != nil {
			return err
		}
	}
	return nil
}

// Write adds rows whose lists are not shared.
func (f *File) Write(b *vector.Batch) error {
	for _, col := range b.Cols {
		col.Strings() // Two columns may be one vector, which only one goroutine may decode.
	}
	if err := f.each(b.Len, func(i int) error { return f.writeColumn(f.schema.columns[i], b.Cols[i]) }); err != nil {
		return err
	}
	held := 0
	for i := range f.columns {
		held += f.columns[i].held()
	}
	if f.groupRows += b.Len; f.groupRows < rowGroupRows && held < f.groupBytes {
		return nil
	}
	if err := f.endGroup(); err != nil {
		return err
	}
	return f.out.Flush()
}

func (f *File) endGroup() error {
	if f.groupRows == 0 {
		return nil
	}
	err := f.each(f.groupRows, func(i int) (err error) {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		for leaf := f.schema.columns[i].firstLeaf; leaf < f.schema.columns[i].endLeaf && err == nil; leaf++ {
			c := &f.columns[leaf]
			if err = c.endChunk(f.schema.options.Codec, s); f.isWide() {
				c.dictionary, c.open = dictionary{}, staged{}
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	f.groups = append(f.groups, f.describeGroup())
	for i := range f.totals {
		f.totals[i].add(&f.columns[i])
	}
	for i := range f.columns {
		c := &f.columns[i]
		f.emit(c.dictionaryPage.data)
		for j := range c.pages {
			f.emit(c.pages[j].data)
		}
		c.reset()
	}
	f.rows, f.groupRows = f.rows+int64(f.groupRows), 0
	return nil
}

// Written returns the bytes of the finished row groups.
func (f *File) Written() int64 { return f.offset }

// Close ends the file, which must not be used again. It does not close the writer.
func (f *File) Close() (Summary, error) {
	if err := f.endGroup(); err != nil {
		return Summary{}, err
	}
	if err := f.emitFooter(); err != nil {
		return Summary{}, err
	}
	summary, err := f.summary(), f.out.Flush()
	f.out.Reset(nil)
	f.groups, f.totals, f.share = nil, nil, nil
	f.schema.idle.Put(f)
	return summary, err
}
