// Package lanes holds the few loops that most of a query's expression time is spent in.
// Each is written in Go here, and most again in assembly for processors with vector instructions.
//
// A test writes one bit for each value to dst, which has just enough words.
package lanes

import "math/bits"

// Bit returns 1 for true and 0 for false, without a branch.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// block returns the values that word w of a mask stands for.
func block[T any](values []T, w int) []T { return values[64*w : min(64*w+64, len(values))] }

func withinGo(dst []uint64, values []int64, low int64, span uint64) {
	for w := range dst {
		var word uint64
		for i, v := range block(values, w) {
			word |= Bit(uint64(v-low) <= span) << (i & 63)
		}
		dst[w] = word
	}
}

func lessGo(dst []uint64, a, b []int64) {
	for w := range dst {
		var word uint64
		others := block(b, w)
		for i, v := range block(a, w) {
			word |= Bit(v < others[i]) << (i & 63)
		}
		dst[w] = word
	}
}

func equalGo(dst []uint64, a, b []int64) {
	for w := range dst {
		var word uint64
		others := block(b, w)
		for i, v := range block(a, w) {
			word |= Bit(v == others[i]) << (i & 63)
		}
		dst[w] = word
	}
}

func packGo(dst []uint64, flags []bool) {
	for w := range dst {
		var word uint64
		for i, flag := range block(flags, w) {
			word |= Bit(flag) << (i & 63)
		}
		dst[w] = word
	}
}

func lookupGo(dst []uint64, codes []int32, set []uint64) {
	for w := range dst {
		var word uint64
		for i, code := range block(codes, w) {
			word |= set[code>>6] >> (code & 63) & 1 << (i & 63)
		}
		dst[w] = word
	}
}

// Member tests bit value-low of set, which is not empty. A value outside it fails.
func Member(dst []uint64, values []int64, low int64, set []uint64) {
	last := uint64(64*len(set) - 1)
	for w := range dst {
		var word uint64
		for i, v := range block(values, w) {
			at := uint64(v - low)
			inside := Bit(at <= last)
			word |= set[at>>6&-inside] >> (at & 63) & inside << (i & 63)
		}
		dst[w] = word
	}
}

func mayContainGo(dst []uint64, strs []string, part string) {
	for w := range dst {
		var word uint64
		for i, s := range block(strs, w) {
			word |= Bit(len(s) >= len(part)) << (i & 63)
		}
		dst[w] = word
	}
}

func positionsGo(dst []int32, words []uint64) (n int) {
	for w, word := range words {
		for ; word != 0; word &= word - 1 {
			dst[n] = int32(w<<6 + bits.TrailingZeros64(word))
			n++
		}
	}
	return n
}

func magnitude(n int64) uint64 { return uint64(n ^ n>>63 - n>>63) }

func linearGo(dst, a, b []int64, timesA, timesB int64) (spreadA, spreadB uint64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		x, y := a[i], b[i]
		dst[i] = x*timesA + y*timesB
		spreadA, spreadB = spreadA|magnitude(x), spreadB|magnitude(y)
	}
	return spreadA, spreadB
}

func productGo(dst, a, b []int64) (spreadA, spreadB uint64) {
	a, b = a[:len(dst)], b[:len(dst)]
	for i := range dst {
		x, y := a[i], b[i]
		dst[i] = x * y
		spreadA, spreadB = spreadA|magnitude(x), spreadB|magnitude(y)
	}
	return spreadA, spreadB
}
