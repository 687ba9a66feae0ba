package keyfilter

import (
	"math/bits"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// keysPerBloomWord gives each key at least 16 bits, for about one false positive in a hundred.
const keysPerBloomWord = 4

// bloom is a Bloom filter that keeps all the bits of a key in one word, so a test is one load.
type bloom struct {
	words []uint64
	shift int
}

func newBloom(keys *vector.Vector) *bloom {
	width := bits.Len(uint(keys.Len/keysPerBloomWord + 1))
	f := &bloom{words: memory.Make[uint64](1 << width), shift: 64 - width}
	part, hashes := vector.New(keys.Type), make([]uint64, vector.BatchRows)
	for from := 0; from < keys.Len; from += len(hashes) {
		part.Slice(keys, from, min(from+len(hashes), keys.Len))
		vector.Hash([]*vector.Vector{part}, hashes)
		for _, hash := range hashes[:part.Len] {
			f.words[hash>>f.shift] |= pattern(hash)
		}
	}
	return f
}

func pattern(hash uint64) uint64 {
	return 1<<(hash>>8%64) | 1<<(hash>>14%64) | 1<<(hash>>20%64)
}

type bloomPredicate struct {
	bloom  *bloom
	hashes []uint64
	rows   []int32
}

func (p *bloomPredicate) Select(b *vector.Batch) ([]int32, error) {
	p.hashes, p.rows = memory.Resize(p.hashes, b.Len), memory.Resize(p.rows, b.Len)
	vector.Hash(b.Cols, p.hashes)
	p.bloom.missingBits(p.hashes)
	rows, found := p.rows, 0
	for i, missing := range p.hashes {
		rows[found] = int32(i)
		if missing == 0 {
			found++
		}
	}
	return dropNulls(b.Cols[0], rows[:found]), nil
}

// missingBits replaces each hash with those of its bits that the filter lacks. It is a loop of its own
// because a store whose address waits for one of these loads would hold up the loads after it.
func (f *bloom) missingBits(hashes []uint64) {
	words, shift := f.words, f.shift&63
	for i, hash := range hashes {
		hashes[i] = pattern(hash) &^ words[hash>>shift]
	}
}
