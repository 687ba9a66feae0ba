package spill

import (
	"slices"
	"unsafe"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// mostRepeated is how many strings a byte can tell apart, with 0 for NULL.
const mostRepeated = 255

// encodeRepeated writes a few strings once and then a byte for each row, or reports false if there are too many.
// It knows a repeat by its address, as values from a dictionary have one, and so reads no bytes.
func encodeRepeated(out []byte, v *vector.Vector, from, to int) (_ []byte, ok bool) {
	const slotBits, spread = 10, 0x9e3779b97f4a7c15
	var slots [1 << slotBits]uint8
	var distinct [1 + mostRepeated]string
	start, count := len(out), 0
	out = slices.Grow(out, to-from)[:start+to-from]
	for i := range to - from {
		if v.IsNull(from + i) {
			out[start+i] = 0
			continue
		}
		s := v.StringAt(from + i)
		slot := &slots[uint64(uintptr(unsafe.Pointer(unsafe.StringData(s))))*spread>>(64-slotBits)]
		if known := distinct[*slot]; unsafe.StringData(known) != unsafe.StringData(s) || len(known) != len(s) {
			if count++; count > min(mostRepeated, 32+i/4) {
				return out[:start], false
			}
			*slot, distinct[count] = uint8(count), s
		}
		out[start+i] = *slot
	}
	out = append(out, byte(count))
	for _, s := range distinct[1 : 1+count] {
		out = appendString(out, s)
	}
	return out, true
}

func decodeRepeated(in []byte, strs []string) []byte {
	var distinct [1 + mostRepeated]string
	codes, count := in[:len(strs)], int(in[len(strs)])
	in = decodeEach(in[len(strs)+1:], distinct[1:1+count])
	for i, code := range codes {
		strs[i] = distinct[code]
	}
	return in
}
