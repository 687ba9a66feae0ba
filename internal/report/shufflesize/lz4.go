package shufflesize

import (
	"encoding/binary"
	"math/bits"
)

// lz4Size returns the size of a block of under 64 KiB in LZ4. It finds the matches that the C library does,
// which Spark calls. The Go library finds others, and on Spark's rows its sizes differ by up to two fifths.
func lz4Size(block []byte) int {
	const (
		shortestMatch = 4
		// The format wants no match to start, and none to end, this near the end.
		startMargin, endMargin = 12, 5
		// Each time that this many places in a row have no match, the search takes a longer stride.
		patience = 64
		// A match is written as a token and an offset.
		matchBytes = 3
	)
	var seen lz4Table
	size, written, lastStart := 0, 0, len(block)-startMargin
	for at, misses := 1, 0; at <= lastStart; {
		earlier := seen.swap(block, at)
		if binary.LittleEndian.Uint32(block[earlier:]) != binary.LittleEndian.Uint32(block[at:]) {
			at, misses = at+1+max(misses-1, 0)/patience, misses+1
			continue
		}
		end := at + shortestMatch + commonPrefix(block[at+shortestMatch:len(block)-endMargin], block[earlier+shortestMatch:])
		for at > written && earlier > 0 && block[at-1] == block[earlier-1] {
			at, earlier = at-1, earlier-1
		}
		size += matchBytes + at - written + lz4LengthBytes(at-written) + lz4LengthBytes(end-at-shortestMatch)
		seen.swap(block, end-2)
		at, written, misses = end, end, -1
	}
	return size + 1 + len(block) - written + lz4LengthBytes(len(block)-written)
}

const lz4TableBits = 13

// lz4Table holds the last place of each hash of four bytes.
type lz4Table [1 << lz4TableBits]uint16

func (t *lz4Table) swap(block []byte, at int) (earlier int) {
	const goldenRatio = 2654435761
	entry := &t[binary.LittleEndian.Uint32(block[at:])*goldenRatio>>(32-lz4TableBits)]
	earlier, *entry = int(*entry), uint16(at)
	return earlier
}

// lz4LengthBytes is what a length takes besides its half of a token.
func lz4LengthBytes(length int) int { return (length + 255 - 15) / 255 }

// commonPrefix needs b to be as long as a.
func commonPrefix(a, b []byte) (n int) {
	for ; n+word <= len(a); n += word {
		if differ := binary.LittleEndian.Uint64(a[n:]) ^ binary.LittleEndian.Uint64(b[n:]); differ != 0 {
			return n + bits.TrailingZeros64(differ)/8
		}
	}
	for n < len(a) && a[n] == b[n] {
		n++
	}
	return n
}
