package variant

import (
	"math"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func (b *Builder) primitive(id byte, n int64) {
	b.scalars = appendLittle(append(b.scalars, id<<2), n, primitives[id].size)
}

// Null adds the variant null.
func (b *Builder) Null() { b.primitive(idNull, 0) }

// Bool adds a boolean.
func (b *Builder) Bool(truth bool) {
	if truth {
		b.primitive(idTrue, 0)
	} else {
		b.primitive(idFalse, 0)
	}
}

// Int adds an integer, in the fewest bytes that hold it.
func (b *Builder) Int(n int64) {
	switch n {
	case int64(int8(n)):
		b.primitive(idInt8, n)
	case int64(int16(n)):
		b.primitive(idInt16, n)
	case int64(int32(n)):
		b.primitive(idInt32, n)
	default:
		b.primitive(idInt64, n)
	}
}

// Double adds a double.
func (b *Builder) Double(f float64) { b.primitive(idDouble, int64(math.Float64bits(f))) }

// Decimal adds a decimal of at most 38 digits.
func (b *Builder) Decimal(unscaled types.Int128, scale int) {
	switch digits := max(decimal.Digits(unscaled), scale); {
	case digits <= 9:
		b.scalars = appendLittle(append(b.scalars, idDecimal4<<2, byte(scale)), int64(unscaled.Lo), 4)
	case digits <= types.MaxNarrowPrecision:
		b.scalars = appendLittle(append(b.scalars, idDecimal8<<2, byte(scale)), int64(unscaled.Lo), 8)
	default:
		b.scalars = appendLittle(appendLittle(append(b.scalars, idDecimal16<<2, byte(scale)), int64(unscaled.Lo), 8), unscaled.Hi, 8)
	}
}

// Text adds a string.
func (b *Builder) Text(s string) {
	if len(s) < 1<<6 {
		b.scalars = append(append(b.scalars, byte(len(s))<<2|basicShortString), s...)
	} else {
		b.long(idString, s)
	}
}

func (b *Builder) long(id byte, s string) {
	if b.fits(len(s)) {
		b.primitive(id, int64(len(s)))
		b.scalars = append(b.scalars, s...)
	}
}

// UUID adds a UUID, given as its 16 bytes.
func (b *Builder) UUID(bytes string) { b.scalars = append(append(b.scalars, idUUID<<2), bytes...) }

// Gives reports whether a variant can be cast to t. An object gives a struct, or a map from strings.
func Gives(t types.Type) bool {
	return !t.Holds(func(t types.Type) bool {
		switch t.Kind {
		case types.KindNull, types.KindYearMonth, types.KindDayTime, types.KindCalendar:
			return true
		}
		return t.Kind == types.KindMap && t.Fields[0].Type.Kind != types.KindString
	})
}

// Holds reports whether a variant can be made of a value of t.
func Holds(t types.Type) bool {
	return Gives(t) && !t.Holds(func(t types.Type) bool { return t.Kind == types.KindTime })
}

// Row adds a row of a vector whose type a variant Holds. NULL is the variant null.
func (b *Builder) Row(v *vector.Vector, row int) {
	if v.IsNull(row) {
		b.Null()
		return
	}
	switch v.Type.Kind {
	case types.KindBool:
		b.Bool(v.Ints[row] != 0)
	case types.KindInt8, types.KindInt16, types.KindInt32, types.KindInt64:
		b.Int(v.Ints[row])
	case types.KindFloat32:
		b.primitive(idFloat, int64(math.Float32bits(float32(v.Floats()[row]))))
	case types.KindFloat64:
		b.Double(v.Floats()[row])
	case types.KindDecimal:
		b.Decimal(v.Decimal(row), v.Type.Scale)
	case types.KindString:
		b.Text(v.StringAt(row))
	case types.KindBinary:
		b.long(idBinary, v.StringAt(row))
	case types.KindDate:
		b.primitive(idDate, v.Ints[row])
	case types.KindTimestamp:
		b.primitive(idTimestamp, v.Ints[row])
	case types.KindTimestampNTZ:
		b.primitive(idTimestampNTZ, v.Ints[row])
	case types.KindVariant:
		b.Copy(Open(v.StringAt(row)))
	case types.KindArray, types.KindMap, types.KindStruct:
		b.nestedRow(v, row)
	default:
		b.Null()
	}
}

func (b *Builder) nestedRow(v *vector.Vector, row int) {
	b.Begin()
	switch v.Type.Kind {
	case types.KindArray:
		for span := v.Span(row); span.From < span.To; span.From++ {
			b.Element()
			b.Row(v.Children[0], int(span.From))
		}
		b.EndArray()
		return
	case types.KindMap:
		for span := v.Span(row); span.From < span.To; span.From++ {
			b.Key(v.Children[0].StringAt(int(span.From)))
			b.Row(v.Children[1], int(span.From))
		}
	default:
		for i, child := range v.Children {
			b.Key(v.Type.Fields[i].Name)
			b.Row(child, row)
		}
	}
	b.EndObject()
}
