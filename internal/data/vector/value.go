package vector

import (
	"strings"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// Value returns a copy of one row. It allocates, so it is not for hot paths.
func (v *Vector) Value(row int) types.Value {
	if v.IsNull(row) {
		return types.NullValue
	}
	from, to := row, row+1
	switch v.Type.Layout() {
	case types.LayoutInt:
		return types.DecimalValue(v.Decimal(row))
	case types.LayoutFloat:
		return types.Value{Float: v.Floats()[row]}
	case types.LayoutBytes:
		return types.Value{Str: strings.Clone(v.StringAt(row))}
	case types.LayoutList:
		span := v.Span(row)
		from, to = int(span.From), int(span.To)
	}
	var value types.Value
	for i := from; i < to; i++ {
		for _, child := range v.Children {
			value.Items = append(value.Items, child.Value(i))
		}
	}
	return value
}

// AppendValue adds a row to v, which was made by New or Reset. Its strings are not copied.
func (v *Vector) AppendValue(value types.Value) {
	row := v.extend(1)
	if value.Null {
		value = types.NullValue
		v.SetNull(row)
	}
	switch v.Type.Layout() {
	case types.LayoutInt:
		if v.Type.IsWide() {
			v.SetDecimal(row, value.Decimal())
		} else {
			v.Ints[row] = value.Int
		}
	case types.LayoutFloat:
		v.Floats()[row] = value.Float
	case types.LayoutBytes:
		v.strs[row] = value.Str
	case types.LayoutStruct:
		for i, child := range v.Children {
			if value.Null {
				child.AppendValue(value)
			} else {
				child.AppendValue(value.Items[i])
			}
		}
	case types.LayoutList:
		for i, item := range value.Items {
			v.Children[i%len(v.Children)].AppendValue(item)
		}
		v.Offsets[row+1] = int32(v.Children[0].Len)
	}
}

// Of returns a vector of the given values.
func Of(t types.Type, values ...types.Value) *Vector {
	v := New(t)
	for _, value := range values {
		v.AppendValue(value)
	}
	return v
}

// Repeat returns a constant vector of n rows.
func Repeat(t types.Type, value types.Value, n int) *Vector {
	v := New(t)
	v.Gather(Of(t, value), make([]int32, n))
	v.Const = true
	return v
}
