package grouping

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

// cachedSlots is the size up to which an index is taken to stay in the cache.
const cachedSlots = 64 << 10

// index is an open-addressed table of numbers, at most half full. A slot holds a number plus one in the
// bits of mask, and more bits of the hash in the others, so that few keys are compared in vain.
type index struct {
	slots []uint32
	mask  uint32
	// touched keeps the compiler from dropping the loads of prefetch.
	touched uint64
}

func newIndex(capacity int) index {
	size := 2 << bits.Len(uint(capacity-1))
	return index{slots: memory.Make[uint32](size), mask: uint32(size - 1)}
}

// locate returns where the search for a hash starts, and the bits that mark its slots.
func (x *index) locate(hash uint64) (at, tag uint32) {
	return uint32(hash>>32) & x.mask, uint32(hash) &^ x.mask
}

// prefetch loads the first slot of each hash. The loads do not depend on each other, so their misses overlap.
func (x *index) prefetch(hashes []uint64) {
	if len(x.slots) <= cachedSlots {
		return
	}
	var sum uint32
	for _, hash := range hashes {
		at, _ := x.locate(hash)
		sum += x.slots[at]
	}
	x.touched += uint64(sum)
}

// addDistinct adds the numbers from first onwards, whose keys are known to be new.
func (x *index) addDistinct(hashes []uint64, first int) {
	x.prefetch(hashes)
	for i, hash := range hashes {
		at, tag := x.locate(hash)
		for x.slots[at] != 0 {
			at = (at + 1) & x.mask
		}
		x.slots[at] = tag | uint32(first+i+1)
	}
}
