package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/table/parquet"
	"github.com/tenon-sql/tenon/internal/table/storage"
)

// WithFileColumns implements catalog.Filed.
func (t *Table) WithFileColumns() (catalog.Snapshot, int) { return t.PartitionedByFile() }

// NumbersRows implements catalog.Filed.
func (t *Table) NumbersRows() bool { return t.spec.NumbersRows() }

// NumbersRows reports whether the format can tell where a row is in its file.
func (s Spec) NumbersRows() bool { return strings.EqualFold(s.Format, "parquet") }

// PartitionedByFile makes each file a partition, with the catalog.FileColumns as further keys. It returns where those start.
func (t *Table) PartitionedByFile() (_ *Table, first int) {
	byFile, first, read := *t, len(t.data.Schema()), 0
	if files, ok := t.data.(*parquet.Table); ok { // the first of them is then no key
		byFile.data, read = files.WithRowIndex(catalog.FileColumns[catalog.RowIndexColumn]), 1
	}
	old, added := t.manifest, len(catalog.FileColumns)-read
	m := &Manifest{Files: old.Files, PartitionFields: slices.Concat(catalog.FileColumns[read:], old.PartitionFields)}
	m.Partitions = vector.NewBatch(types.Of(m.PartitionFields))
	m.Partitions.Len = len(old.Files)
	for i, file := range old.Files {
		m.PartitionOf = append(m.PartitionOf, int32(i))
		for key, value := range describe(file)[read:] {
			m.Partitions.Cols[key].AppendValue(value)
		}
		for key := range old.PartitionFields {
			m.Partitions.Cols[added+key].AppendValue(old.Partitions.Cols[key].Value(int(old.PartitionOf[i])))
		}
	}
	byFile.manifest, byFile.partitionColumns = m, nil
	byFile.schema = slices.Concat(t.schema[:first], catalog.FileColumns, t.schema[first:])
	for key := range added {
		byFile.partitionColumns = append(byFile.partitionColumns, first+read+key)
	}
	for _, column := range t.partitionColumns {
		if column >= first {
			column += read + added
		}
		byFile.partitionColumns = append(byFile.partitionColumns, column)
	}
	return &byFile, first
}

// describe returns the values of the catalog.FileColumns. Spark spells a local file's URI in two ways.
func describe(file storage.File) []types.Value {
	long := escapeURI(file.Path)
	short := long
	if !storage.IsRemote(file.Path) {
		absolute, err := filepath.Abs(file.Path)
		if err != nil {
			absolute = file.Path
		}
		escaped := escapeURI(strings.TrimPrefix(filepath.ToSlash(absolute), "/"))
		long, short = "file:///"+escaped, "file:/"+escaped
	}
	return []types.Value{{Int: 0}, {Str: long}, {Str: short}, {Str: path.Base(short)}, {Int: file.Size}, {Int: file.Modified.UnixMilli() * 1000}}
}

// escapeURI escapes what Java does in a URI's path, which leaves letters outside ASCII as they are.
func escapeURI(text string) string {
	const digits = "0123456789ABCDEF"
	var escaped []byte
	for _, c := range []byte(text) {
		if c <= ' ' || c == 0x7f || strings.IndexByte("\"#%<>?[\\]^`{|}", c) >= 0 {
			escaped = append(escaped, '%', digits[c>>4], digits[c&15])
		} else {
			escaped = append(escaped, c)
		}
	}
	return string(escaped)
}
