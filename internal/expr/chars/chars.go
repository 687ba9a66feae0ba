// Package chars counts and cuts strings in characters of UTF-8, as Spark does.
// A byte that continues no character counts as one.
package chars

import (
	"encoding/binary"
	"math/bits"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

const highBits = 0x8080808080808080

// IsASCII reports whether every byte of s is a character.
func IsASCII(s string) bool {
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

// FlipLetters copies s to dst with the 26 letters from first in their other case, and reports whether s is ASCII, as it must be.
func FlipLetters(dst []byte, s string, first byte) bool {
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

// Width returns the length of the character that starts with a byte.
func Width(first byte) int {
	if first < 0xc2 || first > 0xf4 {
		return 1
	}
	return bits.LeadingZeros8(^first)
}

// Count returns the number of characters.
func Count(s string) (n int) {
	if IsASCII(s) {
		return len(s)
	}
	for at := 0; at < len(s); at += Width(s[at]) {
		n++
	}
	return n
}

// Skip returns the offset after the first n characters, or the end.
func Skip(s string, n int64) int {
	at := 0
	for ; n > 0 && at < len(s); n-- {
		at += Width(s[at])
	}
	return min(at, len(s))
}

// Substring returns characters, or bytes, counted from 1 or back from -1.
func Substring(s string, from, count int64, bytes bool) string {
	bytes = bytes || IsASCII(s)
	start := max(from-1, 0)
	if from < 0 && bytes {
		start = int64(len(s)) + from
	} else if from < 0 {
		start = int64(Count(s)) + from
	}
	end := start + count
	if start = max(start, 0); start >= min(end, int64(len(s))) {
		return ""
	}
	if bytes {
		return s[start:min(end, int64(len(s)))]
	}
	s = s[Skip(s, start):]
	return s[:Skip(s, end-start)]
}

// Capitalised changes ASCII letters in place.
func Capitalised(text []byte) []byte {
	for i, c := range text {
		if c-'a' < 26 {
			text[i] = c &^ 0x20
		}
	}
	return text
}
