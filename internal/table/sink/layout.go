package sink

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tenon-sql/tenon/internal/base/diag"
	"github.com/tenon-sql/tenon/internal/catalog"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// layout is what the files of a folder must share to be read as one table.
type layout struct {
	partitionBy []string
	// columns are those in the files.
	columns []types.Field
}

func (l layout) equal(other layout) bool {
	return slices.Equal(l.partitionBy, other.partitionBy) && types.Struct(l.columns...).Equal(types.Struct(other.columns...))
}

// Check refuses columns that the files cannot hold or be arranged by. It passes options that are only good for reading.
func (o Options) Check(schema []types.Field) error {
	_, err := o.split(schema)
	return err
}

// CheckWriting is Check that also refuses options with which nothing can be written.
func (o Options) CheckWriting(schema []types.Field) error {
	_, err := o.layoutOf(schema)
	return err
}

// layoutOf returns the layout of a folder of rows. What the format cannot hold is refused now, not when a partition fills.
func (o Options) layoutOf(schema []types.Field) (layout, error) {
	l, err := o.split(schema)
	if err == nil {
		_, err = newStream(io.Discard, l.columns, o)
	}
	return l, err
}

func (o Options) split(schema []types.Field) (l layout, err error) {
	if err := o.checkDistinct(schema); err != nil {
		return l, err
	}
	keys, err := findColumns(schema, o.PartitionBy, "partition")
	if err != nil {
		return l, err
	}
	for _, key := range keys {
		if err := o.checkPartitionColumn(schema[key]); err != nil {
			return l, err
		}
		l.partitionBy = append(l.partitionBy, schema[key].Name)
	}
	for i, f := range schema {
		if !slices.Contains(keys, i) {
			l.columns = append(l.columns, f)
		}
	}
	if len(l.columns) == 0 && len(keys) > 0 {
		return l, diag.AllPartitionColumnsNotAllowed.With().Errorf("cannot partition by every column: the files would hold none")
	}
	if _, _, err := findBuckets(o.Buckets, l.columns); err != nil {
		return l, err
	}
	return l, o.checkTableColumns(l.columns)
}

func (o Options) checkPartitionColumn(f types.Field) error {
	// Only a table's schema can say that a folder's name is binary, or that its NULL is of no type.
	switch kind := f.Type.Kind; {
	case len(f.Type.Fields) > 0 || kind == types.KindStruct || kind == types.KindVariant, f.Type.HasCollation(), kind == types.KindBinary && !o.ofTable, kind == types.KindNull && o.ofTable:
		return diag.InvalidPartitionColumnDataType.With(f.Type).Errorf("partitioning by %q, of type %s, is not supported", f.Name, f.Type)
	}
	return checkPartitionName(f.Name)
}

// findBuckets returns the positions of the columns to hash and to sort by.
func findBuckets(b catalog.Buckets, columns []types.Field) (hashed, sorted []int, err error) {
	if b.Count < 0 || (b.Count == 0) != (len(b.Columns) == 0) {
		return nil, nil, fmt.Errorf("cannot make %d buckets by %d columns", b.Count, len(b.Columns))
	}
	if hashed, err = findColumns(columns, b.Columns, "bucket"); err != nil {
		return nil, nil, err
	}
	for _, at := range hashed {
		if f := columns[at]; f.Type.HasCollation() {
			return nil, nil, diag.InvalidBucketColumnDataType.With(f.Type).Errorf("%s is %s, and a column with a collation cannot decide buckets", f.Name, f.Type)
		}
	}
	sorted, err = findColumns(columns, b.SortedBy, "sort")
	for _, at := range slices.Concat(hashed, sorted) {
		if f := columns[at]; f.Type.HasVariant() {
			return nil, nil, fmt.Errorf("cannot bucket or sort by %q, of type %s: as in Spark, a variant has no hash and no order", f.Name, f.Type)
		}
	}
	return hashed, sorted, err
}

func findColumns(schema []types.Field, names []string, verb string) (positions []int, err error) {
	for _, name := range names {
		at := slices.Index(types.Names(schema), name)
		if at < 0 {
			at = slices.IndexFunc(schema, func(f types.Field) bool { return strings.EqualFold(f.Name, name) })
		}
		if at < 0 {
			return nil, fmt.Errorf("cannot %s by %q: the result has no such column", verb, name)
		}
		if slices.Contains(positions, at) {
			return nil, fmt.Errorf("cannot %s by %q: the name occurs twice", verb, name)
		}
		positions = append(positions, at)
	}
	return positions, nil
}

func holdsMap(t types.Type) bool {
	return t.Kind == types.KindMap || slices.ContainsFunc(types.Of(t.Fields), holdsMap)
}
