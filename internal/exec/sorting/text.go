package sorting

import "math/bits"

// lengthBits holds how many of a text digit's bytes are in the string.
const lengthBits = 3

// text is a column of strings that is read a few bytes at a time. A NULL reads as empty.
type text struct {
	strs  []string
	nulls []bool
	flip  uint64
}

func (t *text) at(row uint64) string {
	if t.nulls != nil && t.nulls[row] {
		return ""
	}
	return t.strs[row]
}

// fill skips the bytes from depth on that all the entries' strings share, and puts the next few above the row
// numbers. It returns the depth after those, or false if the strings are all equal.
func (t *text) fill(entries []uint64, rowBits uint, depth int) (int, bool) {
	rowMask := uint64(1)<<rowBits - 1
	depth, differ := t.firstDifference(entries, rowMask, depth)
	if !differ {
		return 0, false
	}
	size := int(64-rowBits-lengthBits) / 8
	for i, entry := range entries {
		rest := t.at(entry & rowMask)[depth:]
		length := min(len(rest), size)
		var word uint64
		for k := range length {
			word |= uint64(rest[k]) << (8 * k)
		}
		word = bits.ReverseBytes64(word) | uint64(length)<<rowBits
		entries[i] = (word^t.flip)&^rowMask | entry&rowMask
	}
	return depth + size, true
}

func (t *text) firstDifference(entries []uint64, rowMask uint64, depth int) (int, bool) {
	first := t.at(entries[0] & rowMask)
	if len(first) < depth {
		return 0, false
	}
	shared, differ := first[depth:], false
	for _, entry := range entries[1:] {
		rest := t.at(entry & rowMask)[depth:]
		if len(rest) >= len(shared) && rest[:len(shared)] == shared {
			differ = differ || len(rest) > len(shared)
			continue
		}
		n := 0
		for n < len(rest) && rest[n] == shared[n] {
			n++
		}
		if shared, differ = shared[:n], true; n == 0 {
			break
		}
	}
	return depth + len(shared), differ
}
