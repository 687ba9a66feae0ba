// Package cachesize counts rows as Spark does when it caches them: value by value, before any compression.
package cachesize

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// A NULL costs its position, and a value of varying size its length too.
	positionBytes, lengthBytes = 4, 4
	word                       = 8
	// typicalPayload is what Spark elsewhere assumes of a string.
	typicalPayload = 20
)

// Of returns the bytes that Spark counts for a batch.
func Of(b *vector.Batch) (bytes int64) {
	for _, column := range b.Cols {
		bytes += columnBytes(column, b.Len)
	}
	return bytes
}

// typicalRow guesses at the bytes of a row that cannot be read.
func typicalRow(fields []types.Field) (bytes int64) {
	for _, field := range fields {
		switch width := fixedWidth(field.Type); {
		case width > 0:
			bytes += width
		case field.Type.Layout() == types.LayoutBytes:
			bytes += lengthBytes + typicalPayload
		default:
			bytes += lengthBytes + 2*word + typicalRow(field.Type.Fields)
		}
	}
	return bytes
}

func columnBytes(v *vector.Vector, rows int) (bytes int64) {
	width := fixedWidth(v.Type)
	if width > 0 && v.Nulls == nil {
		return width * int64(rows)
	}
	if v.Type.Layout() == types.LayoutBytes { // a NULL costs as much as an empty string
		for row := range rows {
			if !v.IsNull(row) {
				bytes += int64(len(v.StringAt(row)))
			}
		}
		return bytes + lengthBytes*int64(rows)
	}
	for row := range rows {
		switch {
		case v.IsNull(row):
			bytes += positionBytes
		case width > 0:
			bytes += width
		default:
			bytes += lengthBytes + payload(v, row)
		}
	}
	return bytes
}

// fixedWidth is 0 for a type whose values vary. Every decimal counts as a word, however wide.
func fixedWidth(t types.Type) int64 {
	switch t.Kind {
	case types.KindBool, types.KindInt8:
		return 1
	case types.KindInt16:
		return 2
	case types.KindNull, types.KindInt32, types.KindFloat32, types.KindDate, types.KindYearMonth:
		return 4
	case types.KindCalendar:
		return 2 * word
	case types.KindString, types.KindBinary, types.KindVariant, types.KindArray, types.KindMap, types.KindStruct:
		return 0
	}
	return word
}

// payload returns the bytes of a value, which is not NULL, beyond its slot in one of Spark's binary rows or arrays.
func payload(v *vector.Vector, row int) int64 {
	switch v.Type.Kind {
	case types.KindString, types.KindBinary:
		return int64(len(v.StringAt(row)))
	case types.KindVariant:
		return lengthBytes + int64(len(v.StringAt(row)))
	case types.KindCalendar:
		return 2 * word
	case types.KindArray:
		return arrayBytes(v.Children[0], v.Span(row))
	case types.KindMap:
		return word + arrayBytes(v.Children[0], v.Span(row)) + arrayBytes(v.Children[1], v.Span(row))
	case types.KindStruct:
		return structBytes(v.Children, row)
	}
	if v.Type.IsWide() {
		return signedBytes(v.Decimal(row))
	}
	return 0
}

func structBytes(fields []*vector.Vector, row int) int64 {
	bytes := nullMask(len(fields)) + word*int64(len(fields))
	for _, field := range fields {
		if field.Type.IsWide() || field.Type.Kind == types.KindCalendar { // their room is kept even for a NULL
			bytes += 2 * word
		} else if !field.IsNull(row) {
			bytes += inWords(payload(field, row))
		}
	}
	return bytes
}

func arrayBytes(elements *vector.Vector, span vector.Span) int64 {
	count, slot := int(span.To-span.From), fixedWidth(elements.Type)
	if slot == 0 || slot > word || elements.Type.Kind == types.KindNull {
		slot = word
	}
	bytes := word + nullMask(count) + inWords(slot*int64(count))
	if elements.Type.Layout() <= types.LayoutFloat && !elements.Type.IsWide() {
		return bytes
	}
	for row := int(span.From); row < int(span.To); row++ {
		if !elements.IsNull(row) {
			bytes += inWords(payload(elements, row))
		}
	}
	return bytes
}

// signedBytes counts the fewest bytes that hold a number with its sign.
func signedBytes(n types.Int128) int64 {
	sign := uint64(n.Hi >> 63)
	if high := uint64(n.Hi) ^ sign; high != 0 {
		return word + int64(bits.Len64(high))/8 + 1
	}
	return int64(bits.Len64(n.Lo^sign))/8 + 1
}

func nullMask(values int) int64 { return int64(values+63) / 64 * word }

func inWords(bytes int64) int64 { return (bytes + word - 1) / word * word }
