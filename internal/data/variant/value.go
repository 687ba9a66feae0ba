// Package variant reads and builds values of the VARIANT type.
//
// A vector holds one as a string: its metadata and then its value, in Parquet's variant encoding. Each such string is
// well formed, with its objects' fields in Spark's order, since all come from a Builder. So reading one cannot fail.
//
// Builder.ParseJSON makes one from JSON, and spell.AppendVariant spells one as JSON.
package variant

import (
	"cmp"
	"math"

	"github.com/tenon-sql/tenon/internal/data/decimal"
	"github.com/tenon-sql/tenon/internal/data/types"
)

// Kind is what a variant holds.
type Kind uint8

// The kinds. Int is an integer of any width.
const (
	Null Kind = iota
	Bool
	Int
	Double
	Decimal
	Date
	Timestamp
	TimestampNTZ
	Float
	Binary
	String
	UUID
	Object
	Array
	unknown
)

// The low two bits of a value's first byte.
const (
	basicPrimitive = iota
	basicShortString
	basicObject
	basicArray
)

// The other six bits of a primitive's.
const (
	idNull = iota
	idTrue
	idFalse
	idInt8
	idInt16
	idInt32
	idInt64
	idDouble
	idDecimal4
	idDecimal8
	idDecimal16
	idDate
	idTimestamp
	idTimestampNTZ
	idFloat
	idBinary
	idString
	idUUID = 20
)

// primitives gives the bytes that follow the first, apart from those of a text.
var primitives = [...]struct {
	kind Kind
	size int
}{
	{Null, 0}, {Bool, 0}, {Bool, 0}, {Int, 1}, {Int, 2}, {Int, 4}, {Int, 8}, {Double, 8}, {Decimal, 5}, {Decimal, 9}, {Decimal, 17},
	{Date, 4}, {Timestamp, 8}, {TimestampNTZ, 8}, {Float, 4}, {Binary, 4}, {String, 4}, {unknown, 0}, {unknown, 0}, {unknown, 0}, {UUID, 16},
}

// StoredNull is the variant null as a vector holds it.
const StoredNull = "\x01\x00\x00\x00"

// Value is a variant or a part of one. Its data may run on past its end.
type Value struct{ metadata, data string }

// IsMissing reports whether v is the zero Value, which stands for a part that is not there.
func (v Value) IsMissing() bool { return v.data == "" }

// Type returns the SQL type of a kind from Bool to String. The scale is for a Decimal.
func (k Kind) Type(scale int) types.Type {
	if k == Decimal {
		return types.Decimal(types.MaxPrecision, scale)
	}
	return types.Type{Kind: [...]types.Kind{
		Bool: types.KindBool, Int: types.KindInt64, Double: types.KindFloat64, Date: types.KindDate, Timestamp: types.KindTimestamp,
		TimestampNTZ: types.KindTimestampNTZ, Float: types.KindFloat32, Binary: types.KindBinary, String: types.KindString,
	}[k]}
}

// Open reads what a vector holds.
func Open(stored string) Value {
	metadata, data := Split(stored)
	return Value{metadata, data}
}

// Split returns the metadata and the value in what a vector holds. The empty string, which may lie under a NULL, is the variant null.
func Split(stored string) (metadata, value string) {
	if stored == "" {
		stored = StoredNull
	}
	width := offsetWidth(stored)
	count := unsigned(stored[1:], width)
	end := 1 + (count+2)*width + unsigned(stored[1+(count+1)*width:], width)
	return stored[:end], stored[end:]
}

// Part returns what Split gives for ValueField or MetadataField.
func Part(stored, field string) string {
	metadata, value := Split(stored)
	if field == MetadataField {
		return metadata
	}
	return value
}

func offsetWidth(metadata string) int { return int(metadata[0]>>6) + 1 }

func keyOf(metadata string, id int) string {
	width := offsetWidth(metadata)
	keys, offsets := metadata[1+(unsigned(metadata[1:], width)+2)*width:], metadata[1+(id+1)*width:]
	return keys[unsigned(offsets, width):unsigned(offsets[width:], width)]
}

func unsigned(s string, width int) int {
	n := int(s[0])
	for i := 1; i < width; i++ {
		n |= int(s[i]) << (8 * i)
	}
	return n
}

func signed(s string, width int) int64 {
	n := int64(int8(s[width-1]))
	for i := width - 2; i >= 0; i-- {
		n = n<<8 | int64(s[i])
	}
	return n
}

// Kind returns what v holds.
func (v Value) Kind() Kind {
	switch first := v.data[0]; {
	case first&3 == basicShortString:
		return String
	case first&3 == basicObject:
		return Object
	case first&3 == basicArray:
		return Array
	case int(first>>2) < len(primitives):
		return primitives[first>>2].kind
	}
	return unknown
}

// Bool reads a Bool.
func (v Value) Bool() bool { return v.data[0]>>2 == idTrue }

// Int reads an Int, the days of a Date or the microseconds of a timestamp.
func (v Value) Int() int64 { return signed(v.data[1:], primitives[v.data[0]>>2].size) }

// Float reads a Double or a Float.
func (v Value) Float() float64 {
	if v.data[0]>>2 == idFloat {
		return float64(math.Float32frombits(uint32(v.Int())))
	}
	return math.Float64frombits(uint64(v.Int()))
}

func (v Value) storedDecimal() (unscaled types.Int128, scale int) {
	if id := v.data[0] >> 2; id != idDecimal16 {
		return types.Widen(signed(v.data[2:], primitives[id].size-1)), int(v.data[1])
	}
	return types.Int128{Lo: uint64(signed(v.data[2:], 8)), Hi: signed(v.data[10:], 8)}, int(v.data[1])
}

// Decimal reads a Decimal, without the zeros that end its fraction.
func (v Value) Decimal() (unscaled types.Int128, scale int) {
	for unscaled, scale = v.storedDecimal(); scale > 0; scale-- {
		tenth, last := decimal.DivMod(decimal.Abs(unscaled), 10)
		if last != 0 {
			break
		}
		if unscaled.Hi < 0 {
			tenth = tenth.Neg()
		}
		unscaled = tenth
	}
	return unscaled, scale
}

// Text reads a String, a Binary or the 16 bytes of a UUID.
func (v Value) Text() string {
	switch first := v.data[0]; {
	case first&3 == basicShortString:
		return v.data[1 : 1+first>>2]
	case first>>2 == idUUID:
		return v.data[1:17]
	}
	return v.data[5 : 5+unsigned(v.data[1:], 4)]
}

// scalarSize returns the bytes of a value that is neither an Object nor an Array.
func (v Value) scalarSize() int {
	first := v.data[0]
	switch id := first >> 2; {
	case first&3 == basicShortString:
		return 1 + int(id)
	case id == idString || id == idBinary:
		return 5 + unsigned(v.data[1:], 4)
	default:
		return 1 + primitives[id].size
	}
}

// CompareKeys orders the fields of an object as Spark does: by UTF-16, where U+E000 to U+FFFF come after all else.
func CompareKeys(a, b string) int {
	for i := range min(len(a), len(b)) {
		if x, y := a[i], b[i]; x != y {
			if x >= 0xEE && y >= 0xEE && (x < 0xF0) != (y < 0xF0) {
				x, y = y, x
			}
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}
