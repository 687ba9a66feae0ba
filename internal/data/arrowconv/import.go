package arrowconv

import (
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tenon-sql/tenon/internal/data/datetime"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	nanosPerMicro  = 1000
	microsPerMilli = 1000
	millisPerDay   = 24 * 60 * 60 * 1000
)

// Batch returns a flat copy of a record whose schema Fields turned into fields.
func Batch(fields []types.Field, record arrow.RecordBatch) (*vector.Batch, error) {
	b := vector.NewBatch(types.Of(fields))
	b.Len = int(record.NumRows())
	for i, col := range b.Cols {
		if err := Fill(col, record.Column(i)); err != nil {
			return nil, fmt.Errorf("column %q: %w", fields[i].Name, err)
		}
	}
	return b.Clone(), nil
}

// Fill resets v to the values of a. Its strings point into a's buffers.
func Fill(v *vector.Vector, a arrow.Array) error {
	switch a := a.(type) {
	case array.ExtensionArray:
		return Fill(v, a.Storage())
	case *array.Null:
		v.ResetNull(a.Len())
		return nil
	case *array.Dictionary:
		return fillEncoded(v, a, a.Dictionary(), a.GetValueIndex)
	case *array.RunEndEncoded:
		return fillEncoded(v, a, a.Values(), a.GetPhysicalIndex)
	}
	v.Reset(a.Len())
	if a.NullN() > 0 {
		nulls := v.EnsureNulls()
		for row := range nulls {
			nulls[row] = a.IsNull(row)
		}
	}
	switch a := a.(type) {
	case *array.Struct:
		if v.Type.Kind == types.KindVariant {
			return fillVariants(v, a)
		}
		return fillStruct(v, a)
	case array.ListLike:
		return fillList(v, a)
	case interface{ Value(int) string }:
		strs := v.Strings()
		for row := range strs {
			strs[row] = a.Value(row)
		}
		return nil
	case interface{ Value(int) []byte }:
		strs := v.Strings()
		for row := range strs {
			strs[row] = vector.View(a.Value(row))
		}
		return nil
	}
	if v.Type.IsNumeric() {
		fillNumbers(v, a)
		return nil
	}
	return fillOthers(v, a)
}

// fillEncoded decodes a column whose row i is values[index(i)]. Only the span of values in use is converted.
func fillEncoded(v *vector.Vector, a, values arrow.Array, index func(int) int) error {
	rows, first, end := make([]int32, a.Len()), values.Len(), 0
	for row := range rows {
		rows[row] = -1
		if a.IsValid(row) {
			at := index(row)
			rows[row], first, end = int32(at), min(first, at), max(end, at+1)
		}
	}
	if end == 0 {
		v.ResetNull(a.Len())
		return nil
	}
	span, err := spanOf(v.Type, values, first, end)
	if err != nil {
		return err
	}
	span.AppendValue(types.NullValue)
	for i, at := range rows {
		if at < 0 {
			at = int32(end)
		}
		rows[i] = at - int32(first)
	}
	v.Gather(span, rows)
	return nil
}

// spanOf converts a's rows from first to end.
func spanOf(t types.Type, a arrow.Array, first, end int) (*vector.Vector, error) {
	if first < 0 || end > a.Len() {
		return nil, errors.New("an offset points outside its Arrow array")
	}
	slice := array.NewSlice(a, int64(first), int64(end))
	defer slice.Release()
	span := vector.New(t)
	return span, Fill(span, slice)
}

func fillStruct(v *vector.Vector, a *array.Struct) error {
	for i, child := range v.Children {
		if err := Fill(child, a.Field(i)); err != nil {
			return err
		}
		for row, isNull := range v.Nulls {
			if isNull {
				child.SetNull(row)
			}
		}
	}
	return nil
}

func fillList(v *vector.Vector, a array.ListLike) error {
	var rows []int32
	first, end := a.ListValues().Len(), 0
	for row := range v.Len {
		if from, to := a.ValueOffsets(row); from < to && !v.IsNull(row) {
			first, end = min(first, int(from)), max(end, int(to))
			for at := from; at < min(to, int64(a.ListValues().Len())); at++ {
				rows = append(rows, int32(at))
			}
		}
		v.Offsets[row+1] = int32(len(rows))
	}
	if end == 0 {
		return nil
	}
	for i := range rows {
		rows[i] -= int32(first)
	}
	items := []arrow.Array{a.ListValues()}
	if entries, isMap := a.(*array.Map); isMap {
		items = []arrow.Array{entries.Keys(), entries.Items()}
	}
	for i, child := range v.Children {
		span, err := spanOf(child.Type, items[i], first, end)
		if err != nil {
			return err
		}
		child.AppendRows(span, rows)
	}
	return nil
}

func widen[To int64 | float64, From arrow.NumericType](dst []To, src []From) {
	for i, value := range src {
		dst[i] = To(value)
	}
}

func fillNumbers(v *vector.Vector, a arrow.Array) {
	switch a := a.(type) {
	case *array.Int8:
		widen(v.Ints, a.Values())
	case *array.Int16:
		widen(v.Ints, a.Values())
	case *array.Int32:
		widen(v.Ints, a.Values())
	case *array.Int64:
		copy(v.Ints, a.Values())
	case *array.Uint8:
		widen(v.Ints, a.Values())
	case *array.Uint16:
		widen(v.Ints, a.Values())
	case *array.Uint32:
		widen(v.Ints, a.Values())
	case *array.Float16:
		for row, value := range a.Values() {
			v.Floats()[row] = float64(value.Float32())
		}
	case *array.Float32:
		widen(v.Floats(), a.Values())
	case *array.Float64:
		copy(v.Floats(), a.Values())
	default:
		fillDecimals(v, a)
	}
}

func fillDecimals(v *vector.Vector, a arrow.Array) {
	set := func(row int, n types.Int128) {
		if v.Type.IsWide() {
			v.SetDecimal(row, n)
		} else {
			v.Ints[row] = int64(n.Lo)
		}
	}
	switch a := a.(type) {
	case *array.Decimal32:
		widen(v.Ints, a.Values())
	case *array.Decimal64:
		widen(v.Ints, a.Values())
	case *array.Uint64:
		for row, n := range a.Values() {
			set(row, types.Int128{Lo: n})
		}
	case *array.Decimal128:
		for row, n := range a.Values() {
			set(row, types.Int128{Hi: n.HighBits(), Lo: n.LowBits()})
		}
	case *array.Decimal256:
		for row, n := range a.Values() {
			set(row, types.Int128{Hi: int64(n.Array()[1]), Lo: n.Array()[0]})
		}
	}
}

func fillOthers(v *vector.Vector, a arrow.Array) error {
	switch a := a.(type) {
	case *array.Boolean:
		for row := range v.Ints {
			v.Ints[row] = types.BoolValue(a.Value(row)).Int
		}
	case *array.Date32:
		widen(v.Ints, a.Values())
	case *array.Date64:
		for row, millis := range a.Values() {
			v.Ints[row] = datetime.FloorDiv(int64(millis), millisPerDay)
		}
	case *array.Timestamp:
		widen(v.Ints, a.Values())
		return toMicros(v, a.DataType().(*arrow.TimestampType).Unit)
	case *array.Duration:
		widen(v.Ints, a.Values())
		return toMicros(v, a.DataType().(*arrow.DurationType).Unit)
	case *array.Time32:
		widen(v.Ints, a.Values())
		return toTimes(v, a.DataType().(*arrow.Time32Type).Unit)
	case *array.Time64:
		widen(v.Ints, a.Values())
		return toTimes(v, a.DataType().(*arrow.Time64Type).Unit)
	case *array.MonthInterval:
		widen(v.Ints, a.MonthIntervalValues())
	case *array.DayTimeInterval:
		for row, value := range a.DayTimeIntervalValues() {
			setCalendar(v, row, 0, value.Days, int64(value.Milliseconds)*microsPerMilli)
		}
	case *array.MonthDayNanoInterval:
		for row, value := range a.MonthDayNanoIntervalValues() {
			setCalendar(v, row, value.Months, value.Days, value.Nanoseconds/nanosPerMicro)
		}
	default:
		return fmt.Errorf("the Arrow type %s is not supported", a.DataType())
	}
	return nil
}

func setCalendar(v *vector.Vector, row int, months, days int32, micros int64) {
	v.Children[0].Ints[row], v.Children[1].Ints[row], v.Children[2].Ints[row] = int64(months), int64(days), micros
}

// toMicros converts times in place. Nanoseconds are rounded down.
func toMicros(v *vector.Vector, unit arrow.TimeUnit) error {
	factor := int64(unit.Multiplier()) / nanosPerMicro
	for row, n := range v.Ints {
		if unit == arrow.Nanosecond {
			v.Ints[row] = datetime.FloorDiv(n, nanosPerMicro)
		} else if micros, fits := scale(n, factor); fits || v.IsNull(row) {
			v.Ints[row] = micros
		} else {
			return fmt.Errorf("%d%s is out of range for %s", n, unit, v.Type)
		}
	}
	return nil
}

// toTimes converts times of day to nanoseconds in place.
func toTimes(v *vector.Vector, unit arrow.TimeUnit) error {
	factor := int64(unit.Multiplier())
	for row, n := range v.Ints {
		if (n < 0 || n >= datetime.Day*nanosPerMicro/factor) && !v.IsNull(row) {
			return fmt.Errorf("%d%s is not a time of day", n, unit)
		}
		v.Ints[row] = n * factor
	}
	return nil
}

func scale(n, factor int64) (product int64, fits bool) { return n * factor, n*factor/factor == n }
