// Package source opens files, folders and globs as tables.
package source

import (
	"context"
	"fmt"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// Spec says where a table's files are and how to read them.
type Spec struct {
	Store *storage.Store
	// Path is a file, a folder, a glob or storage.Stdin.
	Path string
	// Format is empty to go by the files' names and contents.
	Format string
	// Options carry Spark's names.
	Options map[string]string
	// Schema is nil to have it inferred.
	Schema []types.Field
	// Memory is what the buffers of one scan may take. Zero means no limit.
	Memory int64
	// Warn, if set, is told what the user should know, such as an option that has no effect.
	Warn func(message string)
}

// Table is a catalog.Snapshot of files as they were when it was opened. A scan of one that has changed since then fails.
// It holds nothing that needs closing.
type Table struct {
	spec Spec
	// listed is all that the path gave, and files is what is read of it.
	listed, files []storage.File
	input         format.Input
	data          format.Table
	partitions    *partitions
	schema        []types.Field
}

// Open lists a table's files and finds its schema.
func Open(ctx context.Context, spec Spec, settings *conf.Settings) (*Table, error) {
	if spec.Warn == nil {
		spec.Warn = func(string) {}
	}
	t := &Table{spec: spec}
	err := t.findFiles(ctx, settings)
	if err != nil {
		return nil, err
	}
	if len(t.files) == 0 && (spec.Schema == nil || t.spec.Format == "") {
		return nil, fmt.Errorf("[UNABLE_TO_INFER_SCHEMA] %s holds no data files, or none that the options pick; "+
			"with a schema and a format it is an empty table", spec.Path)
	}
	if t.data, err = t.openFormat(ctx, settings); err != nil {
		return nil, err
	}
	t.arrangeColumns(settings)
	return t, nil
}

func (t *Table) findFiles(ctx context.Context, settings *conf.Settings) error {
	settings, err := zoned(settings, t.spec.Options)
	if err != nil {
		return err
	}
	if t.listed, err = t.spec.Store.List(ctx, t.spec.Path); err != nil {
		return err
	}
	named, err := pickByName(t.listed, t.spec.Options)
	if err != nil {
		return err
	}
	if err := refuseLogs(ctx, t.spec.Store, t.spec.Path, named); err != nil {
		return err
	}
	files, err := placeFiles(named, t.spec)
	if err != nil {
		return err
	}
	for _, file := range files {
		t.files = append(t.files, file.File)
	}
	if t.partitions, err = findPartitions(files, t.spec, settings); err != nil {
		return err
	}
	ofAnyTime := slices.Clone(t.files)
	if err := t.pickByTime(settings); err != nil {
		return err
	}
	// A job that reads only new files finds none on a quiet day, and the old ones still tell the format.
	if len(t.files) == 0 && len(ofAnyTime) > 0 && t.spec.Format == "" {
		t.spec.Format, err = detectFormat(ctx, ofAnyTime)
	}
	return err
}

func (t *Table) openFormat(ctx context.Context, settings *conf.Settings) (format.Table, error) {
	name := t.spec.Format
	if name == "" {
		var err error
		if name, err = detectFormat(ctx, t.files); err != nil {
			return nil, err
		}
	}
	r, err := readerNamed(name)
	if err != nil {
		return nil, err
	}
	t.spec.Format = r.name
	options := format.Options(t.spec.Options).Without()
	if err := fileOptions.And(r.options).Check(options, r.name, t.spec.Warn); err != nil {
		return nil, err
	}
	if _, ok := options.Get("sep", "delimiter"); !ok && name == "tsv" {
		options["sep"] = "\t"
	}
	schema := slices.DeleteFunc(slices.Clone(t.spec.Schema), func(f types.Field) bool {
		return format.IndexOf(t.partitions.fields, f.Name, settings) >= 0
	})
	t.input = format.Input{Files: t.files, Options: options, Schema: schema, Settings: settings, Memory: t.spec.Memory, Warn: t.spec.Warn}
	if t.input.IgnoreMissing, err = options.Bool(optionIgnoreMissing, settings.IgnoreMissingFiles); err != nil {
		return nil, err
	}
	return r.open(ctx, t.input)
}

// arrangeColumns puts the partition columns last. As in Spark, one that the files hold too keeps its place,
// and takes its values from the folders.
func (t *Table) arrangeColumns(settings *conf.Settings) {
	t.schema = slices.Clone(t.data.Schema())
	for _, field := range t.partitions.fields {
		column := format.IndexOf(t.schema, field.Name, settings)
		if column < 0 {
			column, t.schema = len(t.schema), append(t.schema, field)
		}
		t.schema[column] = field
		t.partitions.columns = append(t.partitions.columns, column)
	}
}

// Resolved returns the spec with the format, the options and the schema that were found.
func (t *Table) Resolved() Spec {
	spec := t.spec
	spec.Options, spec.Schema = t.data.Options(), t.schema
	return spec
}

// Files returns the data files, ordered by path.
func (t *Table) Files() []storage.File { return t.files }

// isCurrent reports whether opening the table again would find the same files, unchanged.
func (t *Table) isCurrent(ctx context.Context) bool {
	files, err := t.spec.Store.List(ctx, t.spec.Path)
	return err == nil && slices.EqualFunc(files, t.listed, storage.File.Same)
}

// Schema implements catalog.Snapshot.
func (t *Table) Schema() []types.Field { return t.schema }

// Bytes implements catalog.Snapshot.
func (t *Table) Bytes() int64 {
	var bytes int64
	for _, file := range t.files {
		bytes += file.Size
	}
	return bytes
}

// Rows implements catalog.Snapshot.
func (t *Table) Rows(ctx context.Context) (int64, error) {
	rows, err := t.data.Rows(ctx)
	if t.input.Ignores(err) {
		return t.Bytes(), nil // only an estimate is asked for
	}
	return rows, err
}

// Statistics implements catalog.Snapshot.
func (t *Table) Statistics(ctx context.Context, column int) (catalog.Statistics, error) {
	if key := slices.Index(t.partitions.columns, column); key >= 0 {
		return t.partitions.statistics(key), nil
	}
	return t.data.Statistics(ctx, column)
}
