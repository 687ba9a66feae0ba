package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/conf"
	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/table/format"
	"github.com/tenon-sql/tenon/internal/table/sink"
	"github.com/tenon-sql/tenon/internal/table/source"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// filesOf describes a table's files as a plain folder, whose layout is yet to be found.
func (w *Warehouse) filesOf(t *catalog.Table) source.Spec {
	spec := source.Spec{
		Store: w.Store(), Path: t.Location, Format: t.Format, Options: t.Options, Schema: types.Plain(t.Columns),
		Memory: w.options.Memory, Warn: w.options.Warn,
	}
	if spec.Warn == nil {
		spec.Warn = func(string) {}
	}
	return spec
}

// Survey completes a new external table from its files: its format, columns and partition columns, where it has none.
// One that says USING csv has Spark's defaults: commas, no header, and only strings.
func (w *Warehouse) Survey(ctx context.Context, t *catalog.Table, settings *conf.Settings) (err error) {
	if t.PartitionColumns > 0 {
		return source.CheckPath(ctx, w.filesOf(t))
	}
	var partitions []types.Field
	namesCSV := t.Format == "csv"
	if t.Format, partitions, err = source.Survey(ctx, w.filesOf(t), settings); err != nil {
		return err
	}
	if t.Columns == nil {
		t.PartitionColumns = len(partitions) // Spark tracks no partitions for a table that lists its columns
		spec := w.filesOf(t)
		spec.Warn = nil // Survey has warned of the folders, and CheckStorage will of the options
		infers := true
		if namesCSV {
			if infers, err = format.Options(t.Options).Bool("inferSchema", false); err != nil {
				return err
			}
			spec.Declared, spec.Options = &format.Declared{}, format.Options(t.Options).With("inferSchema", strconv.FormatBool(infers))
		}
		files, err := source.Open(ctx, spec, settings)
		if diag.Is(err, diag.PathNotFound) {
			return diag.UnableToInferSchema.With(t.Format).Errorf("the table lists no columns, and there is nothing at %s to find them in", t.Location)
		} else if err != nil {
			return err
		}
		if t.Columns = types.Nullable(files.Schema()); infers {
			t.Options = files.Resolved().Options
		}
	}
	t.Columns = slices.Clone(t.Columns)
	for _, column := range partitions {
		if at := format.IndexOf(t.Columns, column.Name, settings); at >= 0 {
			column = t.Columns[at]
			t.Columns = slices.Delete(t.Columns, at, at+1)
		}
		if column.Type.Kind == types.KindNull {
			column.Type = types.String
		}
		t.Columns = append(t.Columns, column)
	}
	return nil
}

// AsLaidOut returns the table as a write must see it. One that tracks no partitions may still be over their folders,
// and is then written in them.
func (w *Warehouse) AsLaidOut(ctx context.Context, t *catalog.Table, settings *conf.Settings) (*catalog.Table, error) {
	if t.Kind != catalog.KindExternal || t.PartitionColumns > 0 || !w.HasPartitionFolders(ctx, t) {
		return t, nil
	}
	_, found, err := source.Survey(ctx, w.filesOf(t), settings)
	if err != nil {
		return nil, err
	}
	for i, column := range found {
		if at := format.IndexOf(t.Columns, column.Name, settings); at < 0 || at != len(t.Columns)-len(found)+i {
			return nil, fmt.Errorf("the folders in %s are partitioned by %s, which are not the last columns of %s: create the table again",
				t.Location, strings.Join(types.Names(found), ", "), t.Name)
		}
	}
	laidOut := *t
	laidOut.PartitionColumns = len(found)
	return &laidOut, nil
}

// CheckStorage refuses a table whose format cannot hold its columns or obey its options. An external table may have
// options with which it can only be read.
func (w *Warehouse) CheckStorage(ctx context.Context, t *catalog.Table, settings *conf.Settings) error {
	options, err := sink.TableOptions(t.Format, t.Options, settings, w.Store())
	if err != nil {
		return err
	}
	if options.PartitionBy = types.Names(t.PartitionFields()); t.Buckets != nil {
		options.Buckets = *t.Buckets
	}
	check := options.Check
	if t.Kind == catalog.KindManaged {
		check = options.CheckWriting
	}
	if err := check(types.Plain(t.Columns)); err != nil {
		return err
	}
	spec := w.filesOf(t)
	spec.Schema, spec.Declared = types.Plain(t.DataFields()), &format.Declared{}
	return source.CheckOptions(ctx, spec, settings)
}

// RecoverPartitions returns those that a table's folder holds, in order.
func (w *Warehouse) RecoverPartitions(ctx context.Context, t *catalog.Table, settings *conf.Settings) ([]catalog.Partition, error) {
	spec := w.filesOf(t)
	if err := source.CheckPath(ctx, spec); err != nil {
		return nil, err
	}
	return source.RecoverPartitions(ctx, spec, t.PartitionFields(), settings)
}

// PartitionsWithoutFolders returns those of a table whose folders are gone.
func (w *Warehouse) PartitionsWithoutFolders(ctx context.Context, t *catalog.Table) (gone []catalog.Partition, err error) {
	for _, p := range t.Partitions {
		found, err := w.Store().OccupancyOf(ctx, t.FolderOf(p))
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		} else if found == storage.Absent {
			gone = append(gone, p)
		}
	}
	return gone, nil
}

// HasPartitionFolders reports whether a folder that is directly in a table's is named like one of its partitions.
func (w *Warehouse) HasPartitionFolders(ctx context.Context, t *catalog.Table) bool {
	entries, _ := w.Store().Children(ctx, t.Location)
	for _, entry := range entries {
		if entry.IsFolder && strings.Contains(entry.Name, "=") {
			return true
		}
	}
	return false
}

// FormatPackage may come before the name of a format.
const FormatPackage = "org.apache.spark.sql."

// The formats of USING. Tenon reads and writes the first; Spark has the others too.
var (
	tableFormats = []string{"parquet", "csv", "tsv", "json", "jsonl", "ndjson", "arrow", "arrows", "feather", "ipc"}
	otherFormats = []string{"orc", "avro", "xml", "text", "binaryfile", "hive", "hudi", "jdbc"}
)

// TableFormat returns the format that a lower-case name after USING stands for.
func TableFormat(using string) (string, error) {
	switch name := strings.TrimPrefix(using, FormatPackage); {
	case slices.Contains(tableFormats, name), using == catalog.Delta, using == catalog.Iceberg:
		return name, nil
	case slices.Contains(otherFormats, name):
		return "", fmt.Errorf("a table USING %s is not supported: the formats are parquet, csv, json, arrow, delta and iceberg", name)
	}
	return "", diag.DataSourceNotFound.With(using).Errorf("there is no format named %s", cmp.Or(using, "''"))
}
