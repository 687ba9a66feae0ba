package arrowconv

import (
	"errors"
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/decimal128"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Record returns a copy of b with the given schema, which Schema made. Its memory is the garbage collector's.
func Record(schema *arrow.Schema, b *vector.Batch) (arrow.RecordBatch, error) {
	columns := make([]arrow.Array, len(b.Cols))
	for i, col := range b.Cols {
		data, err := export(schema.Field(i).Type, col)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", schema.Field(i).Name, err)
		}
		columns[i] = array.MakeFromData(data)
	}
	return array.NewRecordBatch(schema, columns, int64(b.Len)), nil
}

func export(t arrow.DataType, v *vector.Vector) (arrow.ArrayData, error) {
	if v.Type.Kind == types.KindNull {
		return array.NewData(t, v.Len, []*memory.Buffer{nil}, nil, v.Len, 0), nil
	}
	var values []*memory.Buffer
	var children []arrow.ArrayData
	var err error
	switch v.Type.Kind {
	case types.KindString, types.KindBinary:
		values, err = stringBuffers(v)
	case types.KindCalendar:
		values, err = calendarBuffers(v)
	case types.KindVariant:
		children, err = exportVariants(t.(*arrow.StructType), v)
	case types.KindStruct:
		children, err = exportFields(t.(*arrow.StructType), v.Children)
	case types.KindArray, types.KindMap:
		values, children, err = exportList(t.(arrow.ListLikeType), v)
	default:
		values = []*memory.Buffer{fixedBuffer(v)}
	}
	if err != nil {
		return nil, err
	}
	validity, nulls := validityBuffer(v)
	return array.NewData(t, v.Len, append([]*memory.Buffer{validity}, values...), children, nulls, 0), nil
}

func validityBuffer(v *vector.Vector) (*memory.Buffer, int) {
	if v.Nulls == nil {
		return nil, 0
	}
	bits, nulls := make([]byte, bitutil.BytesForBits(int64(v.Len))), 0
	for row, isNull := range v.Nulls {
		if isNull {
			nulls++
		} else {
			bitutil.SetBit(bits, row)
		}
	}
	return memory.NewBufferBytes(bits), nulls
}

func buffer[T arrow.FixedWidthType](values []T) *memory.Buffer {
	return memory.NewBufferBytes(arrow.GetBytes(values))
}

func narrowed[To arrow.NumericType, From int64 | float64](values []From) *memory.Buffer {
	converted := make([]To, len(values))
	for i, value := range values {
		converted[i] = To(value)
	}
	return buffer(converted)
}

func fixedBuffer(v *vector.Vector) *memory.Buffer {
	switch v.Type.Kind {
	case types.KindBool:
		bits := make([]byte, bitutil.BytesForBits(int64(v.Len)))
		for row, n := range v.Ints {
			bitutil.SetBitTo(bits, row, n != 0)
		}
		return memory.NewBufferBytes(bits)
	case types.KindInt8:
		return narrowed[int8](v.Ints)
	case types.KindInt16:
		return narrowed[int16](v.Ints)
	case types.KindInt32, types.KindDate, types.KindYearMonth:
		return narrowed[int32](v.Ints)
	case types.KindFloat32:
		return narrowed[float32](v.Floats())
	case types.KindDecimal:
		values := make([]decimal128.Num, v.Len)
		for row := range values {
			n := v.Decimal(row)
			values[row] = decimal128.New(n.Hi, n.Lo)
		}
		return buffer(values)
	}
	return narrowed[int64](v.Ints)
}

func stringBuffers(v *vector.Vector) ([]*memory.Buffer, error) {
	strs, offsets, total := v.Strings(), make([]int32, v.Len+1), 0
	for row, s := range strs {
		if !v.IsNull(row) {
			total += len(s)
		}
		if total > math.MaxInt32 {
			return nil, errors.New("the strings of one batch pass Arrow's limit of 2 GiB")
		}
		offsets[row+1] = int32(total)
	}
	bytes := make([]byte, total)
	for row, s := range strs {
		copy(bytes[offsets[row]:offsets[row+1]], s)
	}
	return []*memory.Buffer{buffer(offsets), memory.NewBufferBytes(bytes)}, nil
}

func calendarBuffers(v *vector.Vector) ([]*memory.Buffer, error) {
	values := make([]arrow.MonthDayNanoInterval, v.Len)
	for row := range values {
		nanos, fits := scale(v.Children[2].Ints[row], nanosPerMicro)
		if !fits && !v.IsNull(row) {
			return nil, errors.New("an interval is too long for Arrow's nanoseconds")
		}
		values[row] = arrow.MonthDayNanoInterval{
			Months: int32(v.Children[0].Ints[row]), Days: int32(v.Children[1].Ints[row]), Nanoseconds: nanos,
		}
	}
	return []*memory.Buffer{buffer(values)}, nil
}

func exportFields(t *arrow.StructType, fields []*vector.Vector) ([]arrow.ArrayData, error) {
	children := make([]arrow.ArrayData, len(fields))
	for i, field := range fields {
		var err error
		if children[i], err = export(t.Field(i).Type, field); err != nil {
			return nil, err
		}
	}
	return children, nil
}

func exportList(t arrow.ListLikeType, v *vector.Vector) ([]*memory.Buffer, []arrow.ArrayData, error) {
	first, end := v.Offsets[0], v.Offsets[v.Len]
	offsets := make([]int32, v.Len+1)
	for i := range offsets {
		offsets[i] = v.Offsets[i] - first
	}
	items := &vector.Vector{Type: types.Struct(v.Type.Fields...), Len: int(end - first)}
	for _, child := range v.Children {
		view := vector.New(child.Type)
		view.Slice(child, int(first), int(end))
		items.Children = append(items.Children, view)
	}
	if v.Type.Kind == types.KindArray {
		items = items.Children[0]
	}
	child, err := export(t.Elem(), items)
	return []*memory.Buffer{buffer(offsets)}, []arrow.ArrayData{child}, err
}
