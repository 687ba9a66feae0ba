// Package source opens files, folders and globs as tables. Listing them gives a Manifest, and a Table scans any manifest.
package source

import (
	"context"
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
	// Declared is set, with Schema, if a catalog describes the table.
	Declared *format.Declared
	// Memory is what the buffers of one scan may take. Zero means no limit.
	Memory int64
	// Warn, if set, is told what the user should know, such as an option that has no effect.
	Warn func(message string)
}

// Table is a catalog.Snapshot of files as they were when it was opened. A scan of one that has changed since then fails.
// It holds nothing that needs closing.
type Table struct {
	spec     Spec
	manifest *Manifest
	input    format.Input
	data     format.Table
	schema   []types.Field
	// partitionColumns gives the position in schema of each of the manifest's partition fields.
	partitionColumns []int
}

// Open lists a table's files and finds its schema.
func Open(ctx context.Context, spec Spec, settings *conf.Settings) (*Table, error) {
	listed, err := spec.Store.List(ctx, spec.Path)
	if err != nil {
		return nil, err
	}
	return openListed(ctx, spec, listed, settings)
}

// New returns the table of a manifest's files. The spec has a Format and a Warn.
func New(ctx context.Context, spec Spec, manifest *Manifest, settings *conf.Settings) (_ *Table, err error) {
	t := &Table{spec: spec, manifest: manifest}
	if t.data, err = t.openFormat(ctx, settings); err != nil {
		return nil, err
	}
	t.arrangeColumns(settings)
	return t, nil
}

func (t *Table) openFormat(ctx context.Context, settings *conf.Settings) (format.Table, error) {
	name := t.spec.Format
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
		return format.IndexOf(t.manifest.PartitionFields, f.Name, settings) >= 0
	})
	t.input = format.Input{Files: t.manifest.Files, Options: options, Schema: schema, Declared: t.spec.Declared, Settings: settings, Memory: t.spec.Memory, Warn: t.spec.Warn}
	if t.input.IgnoreMissing, err = options.Bool(optionIgnoreMissing, settings.IgnoreMissingFiles); err != nil {
		return nil, err
	}
	return r.open(ctx, t.input)
}

// arrangeColumns puts the partition columns last. As in Spark, one that the files hold too keeps its place,
// and takes its values from the folders.
func (t *Table) arrangeColumns(settings *conf.Settings) {
	t.schema = slices.Clone(t.data.Schema())
	for _, field := range t.manifest.PartitionFields {
		column := format.IndexOf(t.schema, field.Name, settings)
		if column < 0 {
			column, t.schema = len(t.schema), append(t.schema, field)
		}
		t.schema[column] = field
		t.partitionColumns = append(t.partitionColumns, column)
	}
}

// Resolved returns the spec with the format, the options and the schema that were found.
func (t *Table) Resolved() Spec {
	spec := t.spec
	spec.Options, spec.Schema = t.data.Options(), t.schema
	return spec
}

// Files returns the data files, ordered by path.
func (t *Table) Files() []storage.File { return t.manifest.Files }

// Schema implements catalog.Snapshot.
func (t *Table) Schema() []types.Field { return t.schema }

// Bytes implements catalog.Snapshot.
func (t *Table) Bytes() int64 {
	var bytes int64
	for _, file := range t.manifest.Files {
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
	if key := slices.Index(t.partitionColumns, column); key >= 0 {
		return t.manifest.statistics(key), nil
	}
	return t.data.Statistics(ctx, column)
}
