package spill

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// A block is read only by the process that wrote it, and only once its checksum has matched,
// so the format has no version and the decoder trusts it.

const (
	hasNulls = 1 << iota
	hasHigh
)

// The ways in which strings are stored.
const (
	eachString = iota
	repeatedStrings
)

const wordBytes = 8

var order = binary.LittleEndian

func encodeBatch(out []byte, b *vector.Batch) []byte {
	out = order.AppendUint32(out, uint32(b.Len))
	for _, col := range b.Cols {
		out = encodeRows(out, col, 0, b.Len)
	}
	// Packed integers are read a word at a time, so a word of padding follows the last.
	return order.AppendUint64(out, 0)
}

func encodeRows(out []byte, v *vector.Vector, from, to int) []byte {
	if from == to {
		return out
	}
	var flags byte
	if v.Nulls != nil && slices.Contains(v.Nulls[from:to], true) {
		flags |= hasNulls
	}
	if v.High != nil {
		flags |= hasHigh
	}
	out = append(out, flags)
	if flags&hasNulls != 0 {
		out = append(out, asBytes(v.Nulls[from:to])...)
	}
	switch v.Type.Layout() {
	case types.LayoutInt, types.LayoutFloat:
		out = packInts(out, v.Ints[from:to])
		if v.High != nil {
			out = packInts(out, v.High[from:to])
		}
	case types.LayoutBytes:
		out = encodeStrings(out, v, from, to)
	case types.LayoutList:
		out = append(out, asBytes(v.Offsets[from:to+1])...)
		from, to = int(v.Offsets[from]), int(v.Offsets[to])
	}
	for _, child := range v.Children {
		out = encodeRows(out, child, from, to)
	}
	return out
}

func encodeStrings(out []byte, v *vector.Vector, from, to int) []byte {
	const fewestRepeated = 64
	if to-from >= fewestRepeated {
		if coded, ok := encodeRepeated(append(out, repeatedStrings), v, from, to); ok {
			return coded
		}
	}
	out = append(out, eachString)
	for row := from; row < to; row++ {
		var s string
		if !v.IsNull(row) {
			s = v.StringAt(row)
		}
		out = appendString(out, s)
	}
	return out
}

func appendString(out []byte, s string) []byte {
	return append(binary.AppendUvarint(out, uint64(len(s))), s...)
}

// packInts writes the least value and then each value's distance from it, in as few bytes as the largest needs.
func packInts(out []byte, values []int64) []byte {
	least, most := values[0], values[0]
	for _, n := range values {
		least, most = min(least, n), max(most, n)
	}
	width := (bits.Len64(uint64(most-least)) + 7) / 8
	out = append(order.AppendUint64(out, uint64(least)), byte(width))
	at, end := len(out), len(out)+width*len(values)
	out = slices.Grow(out, end-at+wordBytes)[:end+wordBytes]
	for _, n := range values {
		order.PutUint64(out[at:], uint64(n-least))
		at += width
	}
	return out[:end]
}

func unpackInts(in []byte, values []int64) []byte {
	least, width := int64(order.Uint64(in)), int(in[wordBytes])
	mask := uint64(1)<<(8*width) - 1
	at := wordBytes + 1
	for i := range values {
		values[i] = least + int64(order.Uint64(in[at:])&mask)
		at += width
	}
	return in[at:]
}

// decodeBatch fills b, whose strings then point into in.
func decodeBatch(in []byte, b *vector.Batch) {
	b.Len, in = int(order.Uint32(in)), in[4:]
	for _, col := range b.Cols {
		in = decodeRows(in, col, b.Len)
	}
}

func decodeRows(in []byte, v *vector.Vector, n int) []byte {
	v.Reset(n)
	if n == 0 {
		return in
	}
	flags, in := in[0], in[1:]
	if flags&hasNulls != 0 {
		in = in[copy(asBytes(v.EnsureNulls()), in):]
	}
	switch v.Type.Layout() {
	case types.LayoutInt, types.LayoutFloat:
		in = unpackInts(in, v.Ints)
		if flags&hasHigh != 0 {
			in = unpackInts(in, v.EnsureHigh())
		}
	case types.LayoutBytes:
		in = decodeStrings(in, v.Strings())
	case types.LayoutList:
		in = in[copy(asBytes(v.Offsets), in):]
		first := v.Offsets[0]
		for i := range v.Offsets {
			v.Offsets[i] -= first
		}
		n = int(v.Offsets[n])
	}
	for _, child := range v.Children {
		in = decodeRows(in, child, n)
	}
	return in
}

func decodeStrings(in []byte, strs []string) []byte {
	if in[0] == repeatedStrings {
		return decodeRepeated(in[1:], strs)
	}
	return decodeEach(in[1:], strs)
}

func decodeEach(in []byte, strs []string) []byte {
	for i := range strs {
		length, at := binary.Uvarint(in)
		end := at + int(length)
		strs[i], in = vector.View(in[at:end]), in[end:]
	}
	return in
}

func asBytes[T bool | int32](s []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), len(s)*int(unsafe.Sizeof(element)))
}
