package parquet

import (
	"errors"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

var (
	errNoFieldIDs = errors.New("the table knows its columns by their IDs, and the file has none")
	errRequired   = errors.New("the table requires it, and the file lacks it")
)

// OpenLogged returns the files of a table whose log gives their Schema. No file of such a table may be missing.
func OpenLogged(in format.Input, logged format.Logged) *Table {
	in.IgnoreMissing = false
	t := newTable(in)
	t.logged = logged
	return t
}

// Over returns the table with its estimates drawn from only some of its files. The two share the footers that they read.
func (t *Table) Over(files []int32) *Table {
	fewer := *t
	fewer.planning = &planning{files: make([]*file, len(files))}
	for i, position := range files {
		fewer.planning.files[i] = t.files[position]
	}
	return &fewer
}

// storedAs returns how the files know a column, or nil if that is by its name.
func (t *Table) storedAs(column int) *format.Stored {
	if t.logged.Stored == nil {
		return nil
	}
	return &t.logged.Stored[column]
}

// findsOnlyByID reports whether nothing can be found in a file without IDs.
func (t *Table) findsOnlyByID() bool {
	return len(t.logged.Stored) > 0 && !slices.ContainsFunc(t.logged.Stored, func(s format.Stored) bool { return len(s.Names) > 0 })
}

// partOf returns how a file knows one of the Fields of a type.
func partOf(stored *format.Stored, position int) *format.Stored {
	if stored == nil || position >= len(stored.Fields) {
		return nil
	}
	return &stored.Fields[position]
}

// locate returns the field that stores a wanted one, or nil.
func (f fieldFinder) locate(wanted types.Field, stored *format.Stored) (*node, error) {
	if stored == nil {
		return f.find(wanted.Name)
	} else if stored.Unreadable != nil {
		return nil, stored.Unreadable
	}
	field, err := f.findStored(stored)
	if field == nil && err == nil && stored.IsRequired {
		return nil, errRequired
	}
	return field, err
}

func (f fieldFinder) findStored(stored *format.Stored) (*node, error) {
	if stored.ID.Valid && f.byID != nil {
		return f.byID[stored.ID.Number], nil
	}
	for _, name := range stored.Names {
		if field, err := f.find(name); field != nil || err != nil {
			return field, err
		}
	}
	return nil, nil
}

// rowIDColumn numbers a file's rows.
type rowIDColumn struct {
	missingColumn
	file int
	// group and window are the positions in the file of their first rows.
	group, window int64
}

func (c *rowIDColumn) start(group *rowGroup) error {
	c.group = group.firstRows[group.index]
	return nil
}

func (c *rowIDColumn) moveTo(w window) { c.window = c.group + int64(w.from) }

func (c *rowIDColumn) read(out *vector.Vector, rows []int32) error {
	out.Reset(len(rows))
	first := format.RowID(c.file, c.window)
	for i, row := range rows {
		out.Ints[i] = first + int64(row)
	}
	return nil
}

// survivors takes a file's deleted rows out of its windows.
type survivors struct {
	rows []int32
}

// of returns the rows of a window that are not deleted. first is the position in the file of the window's first.
func (s *survivors) of(all []int32, first int64, deleted *roaring64.Bitmap) []int32 {
	if deleted == nil {
		return all
	}
	gone := deleted.Iterator()
	gone.AdvanceIfNeeded(uint64(first))
	s.rows = s.rows[:0]
	from := 0
	for gone.HasNext() && gone.PeekNext() < uint64(first)+uint64(len(all)) {
		row := int(gone.Next() - uint64(first))
		s.rows, from = append(s.rows, all[from:row]...), row+1
	}
	if from == 0 {
		return all
	}
	s.rows = append(s.rows, all[from:]...)
	return s.rows
}
