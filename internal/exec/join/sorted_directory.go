package join

import (
	"math"
	"math/bits"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

// mergeStride is how many codes one step of the merge looks at, without a branch between them.
const mergeStride = 4

// sortedDirectory is the held side of a sort merge join: its distinct codes in ascending order,
// and then mergeStride codes that stop any merge.
type sortedDirectory struct {
	codes []uint64
}

func newSortedDirectory(c *coder, codes []uint64) (directory, grouping, error) {
	var g grouping
	if slices.IsSorted(codes) {
		end, _ := slices.BinarySearch(codes, c.none)
		codes = codes[:end]
	} else {
		entries, err := sortEntries(c, codes)
		if err != nil {
			return nil, g, err
		}
		codes, g.order = codes[:len(entries)], memory.Make[int32](len(entries))
		for i, entry := range entries {
			codes[i], g.order[i] = entry>>(c.rowBits&63), int32(entry&(1<<(c.rowBits&63)-1))
		}
	}
	if repeats(codes) {
		g.starts = memory.Make[int32](len(codes) + 1)
		distinct := 1
		for i := 1; i < len(codes); i++ {
			code, previous := codes[i], codes[distinct-1]
			codes[distinct], g.starts[distinct] = code, int32(i)
			if code != previous {
				distinct++
			}
		}
		g.starts[distinct] = int32(len(codes))
		codes, g.starts = codes[:distinct], g.starts[:distinct+1]
	}
	for range mergeStride {
		codes = append(codes, math.MaxInt64)
	}
	return sortedDirectory{codes}, g, nil
}

func repeats(sorted []uint64) bool {
	for i := 1; i < len(sorted); i++ {
		if sorted[i] == sorted[i-1] {
			return true
		}
	}
	return false
}

// sortEntries splits the rows into ranges of codes, and sorts each range within the cache.
func sortEntries(c *coder, codes []uint64) ([]uint64, error) {
	lowBits := max(0, bits.Len64(c.none)-bucketBits)
	ranges, err := distribute(c, codes, func(codes []uint64, buckets []uint8) {
		for i, code := range codes {
			buckets[i] = uint8(code >> (lowBits & 63))
		}
	})
	if err != nil {
		return nil, err
	}
	spares := make([][]uint64, c.q.Workers)
	return ranges.entries, c.q.Share(bucketCount, func(worker, b int) error {
		entries := ranges.bucket(b)
		spares[worker] = memory.Resize(spares[worker], len(entries))
		copy(entries, radixSort(entries, spares[worker], c.rowBits, lowBits))
		return nil
	})
}

// lookup merges codes with the directory. It is right for any order, and fast for ascending codes.
func (d sortedDirectory) lookup(codes, _ []uint64, rows, groups []int32) int {
	held, groups := d.codes, groups[:len(rows)]
	found, at, previous := 0, 0, uint64(0)
	for i, code := range codes {
		if code < previous {
			at = 0
		}
		previous = code
		ahead := held[at : at+mergeStride]
		if ahead[3] < code {
			at = gallop(held, at+mergeStride, code)
		} else {
			// Codes are under 2^63, so the sign of a difference compares them.
			at += int((ahead[0]-code)>>63 + (ahead[1]-code)>>63 + (ahead[2]-code)>>63)
		}
		rows[found], groups[found] = int32(i), int32(at)
		if held[at] == code {
			found++
		}
	}
	return found
}

// gallop returns the first position, from at onwards, whose code is not below code. There must be one.
func gallop(held []uint64, at int, code uint64) int {
	step := 2 * mergeStride
	for at+step < len(held) && held[at+step-1] < code {
		at += step
		step *= 2
	}
	for length := min(step, len(held)-at); length > 1; length -= length / 2 {
		at += length / 2 * int((held[at+length/2-1]-code)>>63)
	}
	return at
}
