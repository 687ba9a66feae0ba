package types

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Value is one SQL value, for literals, statistics and other places off the hot path.
// Its type is kept beside it, and the type's layout says which fields count.
type Value struct {
	Null bool
	// Int holds LayoutInt. For a decimal it is the low word of High<<64 | uint64(Int),
	// so build one with DecimalValue and read it with Decimal.
	Int, High int64
	Float     float64
	Str       string
	// Items holds a struct's fields, an array's elements, or a map's keys and values in turn.
	Items []Value
}

// NullValue is NULL of any type.
var NullValue = Value{Null: true}

// IntValue returns a value of any type with LayoutInt, a decimal that fits in 64 bits included.
func IntValue(n int64) Value { return Value{Int: n, High: n >> 63} }

// BoolValue returns a boolean.
func BoolValue(b bool) Value {
	if b {
		return IntValue(1)
	}
	return IntValue(0)
}

// DecimalValue returns the decimal with the given unscaled value.
func DecimalValue(n Int128) Value { return Value{Int: int64(n.Lo), High: n.Hi} }

// Decimal returns the unscaled value of a decimal.
func (v Value) Decimal() Int128 { return Int128{Hi: v.High, Lo: uint64(v.Int)} }

// Compare orders two values of t as Spark does, with NULL first.
func (t Type) Compare(a, b Value) int {
	if a.Null || b.Null {
		return CompareNulls(a.Null, b.Null)
	}
	switch t.Layout() {
	case LayoutInt:
		if t.IsWide() {
			return a.Decimal().Cmp(b.Decimal())
		}
		return cmp.Compare(a.Int, b.Int)
	case LayoutFloat:
		return cmp.Compare(FloatKey(a.Float), FloatKey(b.Float))
	case LayoutBytes:
		return strings.Compare(a.Str, b.Str)
	}
	for i := range min(len(a.Items), len(b.Items)) {
		if order := t.Fields[i%len(t.Fields)].Type.Compare(a.Items[i], b.Items[i]); order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a.Items), len(b.Items))
}

// Identical reports whether two values are the same in every bit: -0.0 is not 0.0.
func (v Value) Identical(o Value) bool {
	return v.Null == o.Null && v.Int == o.Int && v.High == o.High && v.Str == o.Str &&
		math.Float64bits(v.Float) == math.Float64bits(o.Float) && slices.EqualFunc(v.Items, o.Items, Value.Identical)
}

// CompareNulls orders two values by whether they are NULL, which comes first.
func CompareNulls(aIsNull, bIsNull bool) int {
	switch {
	case aIsNull == bIsNull:
		return 0
	case aIsNull:
		return -1
	}
	return 1
}

// FloatKey maps f to an integer with Spark's order and equality:
// -0.0 equals 0.0, and NaN equals itself and is above everything else.
func FloatKey(f float64) int64 {
	if math.IsNaN(f) {
		return math.MaxInt64
	}
	bits := int64(math.Float64bits(f))
	if bits < 0 {
		return math.MinInt64 - bits
	}
	return bits
}
