package lanes

import (
	"math"
	"math/bits"
)

// blocks returns how many words of a test on n values are left to the assembly, which takes only whole ones.
func blocks(n int) int {
	if hasAVX2 {
		return n / 64
	}
	return 0
}

// Within tests low <= value <= high. low must not be above high.
func Within(dst []uint64, values []int64, low, high int64) {
	w := blocks(len(values))
	if w > 0 {
		withinAVX2(dst[:w], values, low, uint64(high-low))
	}
	withinGo(dst[w:], values[64*w:], low, uint64(high-low))
}

// Less tests a < b.
func Less(dst []uint64, a, b []int64) {
	w := blocks(len(a))
	if b = b[:len(a)]; w > 0 {
		lessAVX2(dst[:w], a, b)
	}
	lessGo(dst[w:], a[64*w:], b[64*w:])
}

// Equal tests a == b.
func Equal(dst []uint64, a, b []int64) {
	w := blocks(len(a))
	if b = b[:len(a)]; w > 0 {
		equalAVX2(dst[:w], a, b)
	}
	equalGo(dst[w:], a[64*w:], b[64*w:])
}

// Pack tests which flags are true.
func Pack(dst []uint64, flags []bool) {
	w := blocks(len(flags))
	if w > 0 {
		packAVX2(dst[:w], flags)
	}
	packGo(dst[w:], flags[64*w:])
}

// Lookup tests the bits of set that the codes name. All must be in range.
func Lookup(dst []uint64, codes []int32, set []uint64) {
	w := blocks(len(codes))
	if w > 0 && len(set) <= 4 {
		var small [4]uint64
		copy(small[:], set)
		lookupSmallAVX2(dst[:w], codes, &small)
	} else if w > 0 {
		lookupAVX2(dst[:w], codes, set)
	}
	lookupGo(dst[w:], codes[64*w:], set)
}

// MayContain passes every string that contains part, which is not empty, and some others.
func MayContain(dst []uint64, strs []string, part string) {
	w := blocks(len(strs))
	if w > 0 {
		mayContainAVX2(dst[:w], strs, part)
	}
	mayContainGo(dst[w:], strs[64*w:], part)
}

// bitPositions lists the set bits of each byte.
var bitPositions = func() (table [256][8]uint8) {
	for b := range table {
		for i, rest := 0, uint8(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[b][i] = uint8(bits.TrailingZeros8(rest))
		}
	}
	return table
}()

// Positions writes the positions of the set bits to dst, which has room for every bit, and returns their number.
func Positions(dst []int32, words []uint64) int {
	// The assembly takes as long for an empty word as for a full one.
	if hasAVX2 && len(words) > 0 && words[0]|words[len(words)/2] != 0 {
		return positionsAVX2(dst[:64*len(words)], words, &bitPositions)
	}
	return positionsGo(dst, words)
}

// Linear writes a×timesA + b×timesB to dst, wrapping on overflow.
// A spread is the bitwise OR of an operand's magnitudes, from which the caller can tell that nothing wrapped.
func Linear(dst, a, b []int64, timesA, timesB int64) (spreadA, spreadB uint64) {
	n := narrowBlocks(a[:len(dst)], b, magnitude(timesA)|magnitude(timesB))
	if n > 0 {
		if spreadA, spreadB = linearAVX2(dst[:n], a[:n], b[:n], timesA, timesB); spreadA|spreadB > math.MaxInt32 {
			n = 0
		}
	}
	restA, restB := linearGo(dst[n:], a[n:], b[n:], timesA, timesB)
	return spreadA | restA, spreadB | restB
}

// Product is Linear for a×b.
func Product(dst, a, b []int64) (spreadA, spreadB uint64) {
	n := narrowBlocks(a[:len(dst)], b, 0)
	if n > 0 {
		if spreadA, spreadB = productAVX2(dst[:n], a[:n], b[:n]); spreadA|spreadB > math.MaxInt32 {
			n = 0
		}
	}
	restA, restB := productGo(dst[n:], a[n:], b[n:])
	return spreadA | restA, spreadB | restB
}

// narrowBlocks returns how many values to try with 32-bit multiplications, judging by the first.
func narrowBlocks(a, b []int64, spread uint64) int {
	if len(a) == 0 || spread|magnitude(a[0])|magnitude(b[0]) > math.MaxInt32 {
		return 0
	}
	return 64 * blocks(len(a))
}
