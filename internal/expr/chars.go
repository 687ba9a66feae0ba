package expr

import (
	"encoding/binary"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// Strings are counted in characters of UTF-8. A byte that continues no character counts as one.

const highBits = 0x8080808080808080

func isASCII(s string) bool {
	var seen uint64
	if len(s) < 8 {
		for i := range len(s) {
			seen |= uint64(s[i])
		}
		return seen&highBits == 0
	}
	for seen = binary.LittleEndian.Uint64(vector.ViewBytes(s[len(s)-8:])); len(s) > 8; s = s[8:] {
		seen |= binary.LittleEndian.Uint64(vector.ViewBytes(s))
	}
	return seen&highBits == 0
}

// flipLetters copies s to dst with the 26 letters from first in their other case, and reports whether s is ASCII, as it must be.
func flipLetters(dst []byte, s string, first byte) bool {
	const ones = highBits >> 7
	var seen uint64
	// Adding these sets the high bit of the bytes from the first letter on, and of those past the last.
	fromFirst, pastLast := uint64(0x80-first)*ones, uint64(0x80-first-26)*ones
	flip := func(word uint64) uint64 {
		seen |= word
		return word ^ ((word+fromFirst)&^(word+pastLast)&highBits)>>2
	}
	if len(s) < 8 {
		for i := range dst {
			dst[i] = byte(flip(uint64(s[i])))
		}
		return seen&highBits == 0
	}
	src := vector.ViewBytes(s)
	for next := 0; next < len(s); next += 8 {
		at := min(next, len(s)-8)
		binary.LittleEndian.PutUint64(dst[at:], flip(binary.LittleEndian.Uint64(src[at:])))
	}
	return seen&highBits == 0
}

// charWidth returns the length of the character that starts with a byte.
func charWidth(first byte) int {
	if first < 0xc2 || first > 0xf4 {
		return 1
	}
	return bits.LeadingZeros8(^first)
}

func countChars(s string) (n int) {
	if isASCII(s) {
		return len(s)
	}
	for at := 0; at < len(s); at += charWidth(s[at]) {
		n++
	}
	return n
}

// skipChars returns the offset after the first n characters, or the end.
func skipChars(s string, n int64) int {
	at := 0
	for ; n > 0 && at < len(s); n-- {
		at += charWidth(s[at])
	}
	return min(at, len(s))
}
