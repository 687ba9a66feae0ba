// Package arrow reads Arrow IPC files and streams.
package arrow

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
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
	t := &table{in: in}
	for _, stored := range in.Files {
		f, err := t.open(ctx, stored)
		if err != nil {
			return nil, err
		}
		if t.fields == nil {
			t.fields = f.fields
		}
		t.fields = format.FillUntyped(t.fields, f.fields, in.Settings)
		if err := f.close(); err != nil || !format.HasUntyped(t.fields) {
			return t, err
		}
	}
	return t, nil
}

func (t *table) open(ctx context.Context, stored storage.File) (*file, error) {
	return openFile(ctx, stored, recordLimit(t.in.Memory))
}

func (t *table) Schema() []types.Field { return t.fields }

func (t *table) Options() format.Options { return t.in.Options }

func (t *table) Rows(ctx context.Context) (rows int64, err error) {
	if len(t.in.Files) == 0 {
		return 0, nil
	}
	first, err := t.open(ctx, t.in.Files[0])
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

// positionsIn returns where a file has some of the table's columns, with -1 for one of the user's that it lacks.
func (t *table) positionsIn(f *file, columns []int) ([]int, error) {
	names, positions := format.NamesOf(f.fields, t.in.Settings), make([]int, len(columns))
	for i, at := range columns {
		want := t.fields[at]
		if at >= len(f.fields) || f.fields[at].Name != want.Name {
			at = names.Index(want.Name)
		}
		switch positions[i] = at; {
		case at < 0 && t.in.Schema == nil:
			return nil, fmt.Errorf("%s has no column %q, which the first file has; with a schema it is read as NULL", f.path, want.Name)
		case at >= 0 && !readsAs(f.fields[at].Type, want.Type):
			return nil, fmt.Errorf("column %q is %s in %s, but %s in the table", want.Name, f.fields[at].Type, f.path, want.Type)
		}
	}
	return positions, nil
}

// readsAs reports whether a stored type is the wanted one, but for parts of the Null type.
func readsAs(stored, want types.Type) bool {
	if len(stored.Fields) == 0 {
		return stored.Kind == types.KindNull || stored.Kind == want.Kind && (stored.Layout() == types.LayoutBytes || stored.String() == want.String())
	}
	return stored.Kind == want.Kind && slices.EqualFunc(stored.Fields, want.Fields, func(a, b types.Field) bool {
		return a.Name == b.Name && readsAs(a.Type, b.Type)
	})
}
