package sqldriver

import (
	"cmp"
	"database/sql/driver"
	"io"
	"reflect"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon"
	"github.com/tenon-sql/tenon/internal/data/arrowconv"
	"github.com/tenon-sql/tenon/internal/data/spell"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

type rows struct {
	records array.RecordReader
	fields  []types.Field
	batch   *vector.Batch
	next    int
}

func newRows(records array.RecordReader) (driver.Rows, error) {
	fields, err := arrowconv.Fields(records.Schema())
	if err != nil {
		records.Release()
		return nil, err
	}
	return &rows{records: records, fields: fields, batch: &vector.Batch{}}, nil
}

func (r *rows) Columns() []string {
	names := make([]string, len(r.fields))
	for i, field := range r.fields {
		names[i] = field.Name
	}
	return names
}

func (r *rows) Close() error {
	r.records.Release()
	return nil
}

func (r *rows) Next(row []driver.Value) error {
	for r.next == r.batch.Len {
		if !r.records.Next() {
			return cmp.Or(r.records.Err(), io.EOF)
		}
		batch, err := arrowconv.Batch(r.fields, r.records.RecordBatch())
		if err != nil {
			return err
		}
		r.batch, r.next = batch, 0
	}
	for i, column := range r.batch.Cols {
		row[i] = valueAt(column, r.next)
	}
	r.next++
	return nil
}

// valueAt spells decimals, times of day, intervals and nested values as Spark prints them: database/sql has no types for them.
func valueAt(v *vector.Vector, row int) driver.Value {
	switch kind := v.Type.Kind; {
	case v.IsNull(row):
		return nil
	case kind == types.KindBool:
		return v.Ints[row] != 0
	case v.Type.IsIntegral():
		return v.Ints[row]
	case v.Type.IsFloating():
		return v.Floats()[row]
	case kind == types.KindString:
		return strings.Clone(v.StringAt(row))
	case kind == types.KindBinary:
		return []byte(v.StringAt(row))
	case kind == types.KindDate:
		return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Ints[row]))
	case kind == types.KindTimestamp || kind == types.KindTimestampNTZ:
		return time.UnixMicro(v.Ints[row]).UTC()
	}
	return string(spell.AppendResult(nil, v, row, time.UTC))
}

func (r *rows) ColumnTypeScanType(i int) reflect.Type {
	t := r.fields[i].Type
	if t.Layout() == types.LayoutStruct || t.Layout() == types.LayoutList {
		return reflect.TypeFor[string]()
	}
	return reflect.TypeOf(valueAt(vector.Of(t, types.Value{}), 0))
}

func (r *rows) ColumnTypeDatabaseTypeName(i int) string {
	name := r.fields[i].Type.String()
	if parameters := strings.IndexAny(name, "(<"); parameters >= 0 {
		name = name[:parameters]
	}
	return strings.ToUpper(name)
}

func (r *rows) ColumnTypeNullable(i int) (nullable, ok bool) {
	return tenon.Nullable(r.records, i), true
}

func (r *rows) ColumnTypePrecisionScale(i int) (precision, scale int64, ok bool) {
	t := r.fields[i].Type
	return int64(t.Precision), int64(t.Scale), t.Kind == types.KindDecimal
}
