// Package arrow reads Arrow IPC files and streams.
package arrow

import (
	"context"
	"errors"
	"fmt"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/source/format"
	"github.com/tenon-sql/tenon/internal/types"
)

// countedBytes is about how much of the first file is read to estimate the number of rows.
const countedBytes = 1 << 20

type table struct {
	in     format.Input
	fields []types.Field
}

// Open opens Arrow files as a table, with the first one's columns unless there is a schema.
func Open(ctx context.Context, in format.Input) (format.Table, error) {
	if in.Schema != nil {
		return &table{in: in, fields: in.Schema}, nil
	}
	first, err := openFile(ctx, in.Files[0])
	if err != nil {
		return nil, err
	}
	return &table{in: in, fields: first.fields}, first.close()
}

func (t *table) Schema() []types.Field { return t.fields }

func (t *table) Options() format.Options { return t.in.Options }

func (t *table) Rows(ctx context.Context) (rows int64, err error) {
	if len(t.in.Files) == 0 {
		return 0, nil
	}
	first, err := openFile(ctx, t.in.Files[0])
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, first.close()) }()
	for rows == 0 || first.consumed() < countedBytes {
		record, err := first.next()
		if err != nil {
			return 0, err
		}
		if record == nil {
			break
		}
		rows += record.NumRows()
	}
	var total int64
	for _, f := range t.in.Files {
		total += f.Size
	}
	return int64(float64(rows) * (float64(total) / float64(max(1, first.consumed())))), nil
}

func (t *table) Statistics(context.Context, int) (catalog.Statistics, error) {
	return catalog.Statistics{Min: types.NullValue, Max: types.NullValue}, nil
}

// positionIn returns where a file has one of the table's columns. It is -1 for one of the user's that the file lacks.
func (t *table) positionIn(f *file, column int) (int, error) {
	want, at := t.fields[column], column
	if at >= len(f.fields) || f.fields[at].Name != want.Name {
		at = format.IndexOf(f.fields, want.Name, t.in.Settings)
	}
	switch {
	case at < 0 && t.in.Schema == nil:
		return 0, fmt.Errorf("%s has no column %q, which the first file has; with a schema it is read as NULL", f.path, want.Name)
	case at >= 0 && f.fields[at].Type.String() != want.Type.String():
		return 0, fmt.Errorf("column %q is %s in %s, but %s in the table", want.Name, f.fields[at].Type, f.path, want.Type)
	}
	return at, nil
}
