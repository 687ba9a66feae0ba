package parquet

import (
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/format"
)

// window is the rows of a row group, from up to to, that are being filtered and read.
type window struct{ from, to int }

// column reads one of a table's columns from one file.
type column interface {
	start(group *rowGroup) error
	// moveTo moves on to a later window of the row group. Vectors that were read before no longer hold.
	moveTo(w window)
	// read makes out some rows of the window, which ascend and count from its start. There is at least one.
	read(out *vector.Vector, rows []int32) error
	// chunks returns the stored columns that it reads.
	chunks() []*chunk
	close()
}

// openColumn returns a reader for one of the table's columns in a file.
func (t *Table) openColumn(f *file, l *layout, position int, scratch *scratch) (column, error) {
	if stored := t.storedAs(position); stored != nil && stored.IsRowID {
		return &rowIDColumn{file: f.position}, nil
	} else if stored != nil && stored.IsRowIndex || t.numbered && position == len(t.schema)-1 {
		return &rowIDColumn{}, nil
	}
	if t.logged.Constant != nil {
		if value, ok := t.logged.Constant(f.position, position); ok {
			return missingColumn{format.FillerOf(t.schema[position].Type, value)}, nil
		}
	}
	return t.openStored(l, position, scratch)
}

// openStored returns a reader for the field of a file that a column stands for.
func (t *Table) openStored(l *layout, position int, scratch *scratch) (column, error) {
	wanted, stored := t.schema[position], t.storedAs(position)
	field, err := l.finder().locate(wanted, stored)
	switch {
	case field == nil && l.finder().byID == nil && t.findsOnlyByID():
		return nil, errNoFieldIDs
	case err != nil:
		return nil, err
	case field == nil:
		return missingColumn{t.declared.Filler(wanted)}, nil
	case field.unsupported != nil:
		return nil, field.unsupported
	case len(field.children) > 0 || field.Type.Kind == types.KindNull:
		return openNested(field, wanted.Type, stored, l.calendar, &t.settings, scratch)
	}
	conv, err := newConversion(field, wanted.Type, stored, l.calendar)
	return &flatColumn{chunk: chunk{conversion: conv, scratch: scratch}}, err
}

// missingColumn is a column that a file lacks.
type missingColumn struct{ filler *format.Filler }

func (missingColumn) start(*rowGroup) error { return nil }
func (missingColumn) moveTo(window)         {}
func (missingColumn) chunks() []*chunk      { return nil }
func (missingColumn) close()                {}

func (c missingColumn) read(out *vector.Vector, rows []int32) error {
	c.filler.Fill(out, len(rows))
	return nil
}
