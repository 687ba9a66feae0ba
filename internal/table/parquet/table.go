// Package parquet reads Parquet files straight into vectors.
//
// A reader takes a row group a window of rows at a time. The filters narrow the window to the rows that survive,
// on dictionaries and statistics where they can, and only those rows of the other columns are decoded.
package parquet

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
)

const (
	optionMergeSchema = "mergeSchema"
	// parallelReads is how many footers or remote chunks are read at once.
	parallelReads = 16
)

// Known sorts the options for reading Parquet.
var Known = format.Known{
	Obeyed:   []string{optionMergeSchema},
	Harmless: []string{"parquet.compression"},
	Fixed:    map[string][]string{"datetimeRebaseMode": {"CORRECTED"}, "int96RebaseMode": {"CORRECTED"}},
}

// Table is the format.Table of Parquet files.
type Table struct {
	files    []*file
	schema   []types.Field
	declared *format.Declared
	options  format.Options
	settings conf.Settings
	memory   int64
	ignores  func(error) bool
	logged   format.Logged
	planning *planning
	// numbered says that the last column is the position of each row in its file.
	numbered bool
}

func newTable(in format.Input) *Table {
	t := &Table{schema: in.Schema, declared: in.Declared, options: in.Options, settings: *in.Settings, memory: in.Memory, ignores: in.Ignores}
	footers := &shelf{room: in.Memory / 4}
	for position, listed := range in.Files {
		t.files = append(t.files, &file{File: listed, position: position, shelf: footers})
	}
	t.planning = &planning{files: t.files}
	return t
}

// Open returns Parquet files as a table. Unless a schema is given or merged, it is the first file's.
func Open(ctx context.Context, in format.Input) (format.Table, error) {
	t := newTable(in)
	merge, err := in.Options.Bool(optionMergeSchema, in.Settings.MergeSchema)
	if err != nil {
		return nil, err
	}
	switch {
	case in.Schema != nil:
	case merge:
		err = t.inferSchema(ctx, t.files)
	default:
		err = t.inferSchema(ctx, t.files[:1])
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

// WithRowIndex returns the table with one more column, the position of each row in its file.
func (t *Table) WithRowIndex(field types.Field) *Table {
	wider := *t
	wider.schema, wider.numbered = append(slices.Clone(t.schema), field), true
	return &wider
}

func (t *Table) inferSchema(ctx context.Context, files []*file) error {
	layouts, err := t.loadAll(ctx, files)
	if err != nil {
		return err
	}
	t.schema = fieldsOf(layouts[0].fields)
	for i, field := range t.schema {
		if layouts[0].finder().names.Last(field.Name) != i {
			return files[0].blame(diag.ColumnAlreadyExists.With(field.Name).Errorf("it has two columns named %s", field.Name))
		}
	}
	for i, l := range layouts[1:] {
		earlier, fields := t.schema, fieldsOf(l.fields)
		if t.schema, err = mergeFields(earlier, fields, &t.settings); err != nil {
			return files[1+i].blame(diag.CannotMergeSchemas.With(types.Struct(earlier...), types.Struct(fields...)).Errorf("column %w", err))
		}
	}
	for later := range slices.Chunk(t.files[len(files):], parallelReads) {
		if !format.HasUntyped(t.schema) {
			break
		}
		if layouts, err = t.loadAll(ctx, later); err != nil {
			return err
		}
		for _, l := range layouts {
			t.schema = format.FillUntyped(t.schema, fieldsOf(l.fields), &t.settings)
		}
	}
	t.schema = untypedAsInt(t.schema)
	return nil
}

// untypedAsInt gives what has no values in any file the type that it is stored as, which is the one that Spark reads.
func untypedAsInt(fields []types.Field) []types.Field {
	fields = slices.Clone(fields)
	for i, f := range fields {
		if fields[i].Type.Fields = untypedAsInt(f.Type.Fields); f.Type.Kind == types.KindNull {
			fields[i].Type = types.Int32
		}
	}
	return fields
}

func (t *Table) loadAll(ctx context.Context, files []*file) ([]*layout, error) {
	layouts := make([]*layout, len(files))
	if len(files) == 1 {
		var err error
		layouts[0], err = files[0].load(ctx, &t.settings)
		return layouts, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for i, f := range files {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				layouts[i], err = f.load(ctx, &t.settings)
			}
			return err
		})
	}
	return layouts, group.Wait()
}

// Schema implements format.Table.
func (t *Table) Schema() []types.Field { return t.schema }

// Options implements format.Table.
func (t *Table) Options() format.Options { return t.options }
