package shufflesize

import (
	"encoding/binary"
	"math"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/variant"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// lengthBytes come before each row in a shuffle file.
const lengthBytes = 4

// appendRecord appends a row as a shuffle writes it, before compression.
func appendRecord(b []byte, cols []*vector.Vector, row int) []byte {
	start := len(b) + lengthBytes
	b = appendRow(appendZeros(b, lengthBytes), cols, row)
	binary.BigEndian.PutUint32(b[start-lengthBytes:], uint32(len(b)-start))
	return b
}

func appendZeros(b []byte, n int) []byte { return append(b, make([]byte, n)...) }

func appendRow(b []byte, fields []*vector.Vector, row int) []byte {
	start := len(b)
	slots := start + nullBitsBytes(len(fields))
	b = appendZeros(b, slots-start+word*len(fields))
	for i, field := range fields {
		end := len(b)
		var slot uint64
		if field.IsNull(row) {
			if b[start+i/8] |= 1 << (i % 8); field.Type.Kind == types.KindCalendar {
				slot = reservedBytes
			}
		} else {
			b, slot = appendValue(b, start, field, row)
		}
		if isReserved(field.Type) {
			b, slot = appendZeros(b, end+reservedBytes-len(b)), slot|uint64(end-start)<<32
		}
		binary.LittleEndian.PutUint64(b[slots+word*i:], slot)
	}
	return b
}

func appendArray(b []byte, elements *vector.Vector, span vector.Span) []byte {
	start, length, width := len(b), int(span.To-span.From), slotBytes(elements.Type)
	slots := start + word + nullBitsBytes(length)
	b = appendZeros(binary.LittleEndian.AppendUint64(b, uint64(length)), nullBitsBytes(length)+padded(length*width))
	for i := range length {
		row := int(span.From) + i
		if elements.IsNull(row) {
			b[start+word+i/8] |= 1 << (i % 8)
			continue
		}
		var slot uint64
		b, slot = appendValue(b, start, elements, row)
		for k := range width {
			b[slots+i*width+k] = byte(slot >> (8 * k))
		}
	}
	return b
}

// appendValue returns what goes in the slot of a value that is not NULL. That is the value, if it fits.
// Otherwise it is appended, and the slot has its size and its offset from the start of its row or array.
func appendValue(b []byte, start int, v *vector.Vector, row int) (_ []byte, slot uint64) {
	if v.Type.Kind == types.KindFloat32 {
		return b, uint64(math.Float32bits(float32(v.Floats()[row])))
	} else if fitsInSlot(v.Type) {
		return b, uint64(v.Ints[row]) & (math.MaxUint64 >> (64 - 8*slotBytes(v.Type)))
	}
	from := len(b)
	switch v.Type.Kind {
	case types.KindString, types.KindBinary:
		b = append(b, v.StringAt(row)...)
	case types.KindVariant:
		metadata, value := variant.Split(v.StringAt(row))
		b = append(append(binary.LittleEndian.AppendUint32(b, uint32(len(value))), value...), metadata...)
	case types.KindCalendar:
		b = binary.LittleEndian.AppendUint32(b, uint32(v.Children[0].Ints[row]))
		b = binary.LittleEndian.AppendUint32(b, uint32(v.Children[1].Ints[row]))
		b = binary.LittleEndian.AppendUint64(b, uint64(v.Children[2].Ints[row]))
	case types.KindArray:
		b = appendArray(b, v.Children[0], v.Span(row))
	case types.KindMap:
		b = appendArray(appendZeros(b, word), v.Children[0], v.Span(row))
		binary.LittleEndian.PutUint64(b[from:], uint64(len(b)-from-word))
		b = appendArray(b, v.Children[1], v.Span(row))
	case types.KindStruct:
		b = appendRow(b, v.Children, row)
	default:
		var whole [2 * word]byte
		n := v.Decimal(row)
		binary.BigEndian.PutUint64(whole[:], uint64(n.Hi))
		binary.BigEndian.PutUint64(whole[word:], n.Lo)
		b = append(b, whole[len(whole)-decimalBytes(n):]...)
	}
	size := len(b) - from
	return appendZeros(b, padded(size)-size), uint64(from-start)<<32 | uint64(size)
}
