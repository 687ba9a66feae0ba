package shufflesize

import (
	"math/bits"
	"sync"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
	"github.com/tenon-sql/tenon/internal/expr"
	"github.com/tenon-sql/tenon/internal/logical"
)

// Spark's UnsafeRow is made of words: a bit for each field that is NULL, a word for each field, and then the values
// that do not fit in theirs. An array has its length, the bits, a slot for each element, and then such values.
const (
	word = 8
	// reservedBytes is the room that a row keeps for a wide decimal or a calendar interval, even a NULL one.
	reservedBytes = 2 * word
)

func padded(bytes int) int { return (bytes + word - 1) &^ (word - 1) }

func nullBitsBytes(values int) int { return (values + 63) / 64 * word }

func isReserved(t types.Type) bool { return t.IsWide() || t.Kind == types.KindCalendar }

func fitsInSlot(t types.Type) bool { return t.Layout() <= types.LayoutFloat && !t.IsWide() }

func varies(field types.Type) bool { return !fitsInSlot(field) && !isReserved(field) }

// fieldBytes is what a field takes whatever its value.
func fieldBytes(t types.Type) int {
	if isReserved(t) {
		return word + reservedBytes
	}
	return word
}

// slotBytes is the size of an array's slot, and the part of a field's word that is used.
func slotBytes(t types.Type) int {
	switch t.Kind {
	case types.KindBool, types.KindInt8:
		return 1
	case types.KindInt16:
		return 2
	case types.KindInt32, types.KindFloat32, types.KindDate, types.KindYearMonth:
		return 4
	}
	return word
}

// RowBytes returns the size, in Spark's memory, of a row of the columns: a part that their types decide, and an expression
// for the rest. That is nil if no size varies, and otherwise uses no column whose size does not.
func RowBytes(columns []*logical.Column) (fixed int64, varying logical.Expr) {
	bytes, call := nullBitsBytes(len(columns)), &logical.Call{Function: varyingBytes(), Type: types.Int64}
	for _, column := range columns {
		if bytes += fieldBytes(column.Type); varies(column.Type) {
			call.Args, varying = append(call.Args, column), call
		}
	}
	return int64(bytes), varying
}

var varyingBytes = sync.OnceValue(func() *logical.Function {
	return expr.Scalar{Name: "varying_bytes", Traits: logical.TakesNulls | logical.NeverNull | logical.Safe,
		Kernel: expr.Always(func(out *vector.Vector, args []*vector.Vector, n int) error {
			out.Reset(n)
			clear(out.Ints)
			addVaryingBytes(args, out.Ints)
			return nil
		})}.Function()
})

// rowSizes writes the size of each row of cols into sizes.
func rowSizes(cols []*vector.Vector, sizes []int64) {
	fixed := int64(fixedBytes(cols))
	for row := range sizes {
		sizes[row] = fixed
	}
	addVaryingBytes(cols, sizes)
}

func addVaryingBytes(cols []*vector.Vector, sizes []int64) {
	for _, col := range cols {
		if !varies(col.Type) {
			continue
		}
		for row := range sizes {
			sizes[row] += int64(valueBytes(col, row))
		}
	}
}

// fixedBytes is the part of a row's size that its types decide.
func fixedBytes(fields []*vector.Vector) int {
	bytes := nullBitsBytes(len(fields))
	for _, field := range fields {
		bytes += fieldBytes(field.Type)
	}
	return bytes
}

// valueBytes is the padded size of a value that does not fit in its slot.
func valueBytes(v *vector.Vector, row int) int {
	if v.IsNull(row) {
		return 0
	}
	switch v.Type.Kind {
	case types.KindString, types.KindBinary:
		return padded(len(v.StringAt(row)))
	case types.KindVariant:
		return padded(word/2 + len(v.StringAt(row))) // after the length of its value
	case types.KindCalendar:
		return reservedBytes
	case types.KindArray:
		return arrayBytes(v.Children[0], v.Span(row))
	case types.KindMap:
		return word + arrayBytes(v.Children[0], v.Span(row)) + arrayBytes(v.Children[1], v.Span(row))
	case types.KindStruct:
		bytes := fixedBytes(v.Children)
		for _, field := range v.Children {
			if varies(field.Type) {
				bytes += valueBytes(field, row)
			}
		}
		return bytes
	}
	return padded(decimalBytes(v.Decimal(row)))
}

func arrayBytes(elements *vector.Vector, span vector.Span) int {
	from, to := int(span.From), int(span.To)
	bytes := word + nullBitsBytes(to-from) + padded((to-from)*slotBytes(elements.Type))
	if !fitsInSlot(elements.Type) {
		for i := from; i < to; i++ {
			bytes += valueBytes(elements, i)
		}
	}
	return bytes
}

// decimalBytes counts the fewest bytes that hold n and its sign.
func decimalBytes(n types.Int128) int {
	sign := uint64(n.Hi >> 63)
	if high := uint64(n.Hi) ^ sign; high != 0 {
		return word + bits.Len64(high)/8 + 1
	}
	return bits.Len64(n.Lo^sign)/8 + 1
}
