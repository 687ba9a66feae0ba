package shufflesize

import (
	"cmp"
	"math"
	"slices"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// mostOpenSamples bounds the memory, at a block for each.
	mostOpenSamples = 512
	// mostFirstSamples is how many partitions are sampled from their first row. The others wait until they
	// have filled a block, so that there is a sample left for a hot key however many partitions there are.
	mostFirstSamples = mostOpenSamples / 2
	// unbrokenBytes are sampled with no gaps, since that takes just some hundredths of a second.
	// After them the gaps grow with a partition, up to longestGap.
	unbrokenBytes = 8 << 20
	longestGap    = 16 * blockBytes
)

// sampler estimates the compressed size of each partition. A sample is a block of rows that follow each other in
// one partition, since it is their likeness that decides how well they compress.
type sampler struct {
	codec      codec
	partitions []partition
	open       int
	spare      [][]byte
	sampled    int64
	// firstRatios adds up the ratios of the firstSamples, whose mean stands in where a partition has no sample.
	firstSamples int
	firstRatios  float64
}

// partition counts in bytes before compression, but for compressed.
type partition struct {
	bytes int64
	// due is where the next sample starts, and sample holds its rows so far.
	due    int64
	sample []byte
	// compressed is the estimate for the settled bytes, and ratio that of the last whole sample or else 0.
	settled           int64
	compressed, ratio float64
}

// add puts a row of the given size into a partition.
func (s *sampler) add(p *partition, cols []*vector.Vector, row int, size int64) {
	sampled := p.bytes >= p.due && (p.sample != nil || s.openSample(p))
	if p.bytes += lengthBytes + size; !sampled {
		return
	}
	if p.sample = appendRecord(p.sample, cols, row); len(p.sample) >= blockBytes {
		s.closeSample(p)
	}
}

func (s *sampler) openSample(p *partition) bool {
	switch {
	case p.bytes == 0 && s.firstSamples == mostFirstSamples:
		p.due = blockBytes
		return false
	case s.open == mostOpenSamples:
		return false
	case p.bytes == 0:
		s.firstSamples++
	}
	s.open, p.sample = s.open+1, []byte{}
	if last := len(s.spare) - 1; last >= 0 {
		p.sample, s.spare = s.spare[last], s.spare[:last]
	}
	return true
}

// closeSample settles the sample and the gap before it. Part of a block, at a partition's end,
// compresses worse than a whole one and so speaks only for itself.
func (s *sampler) closeSample(p *partition) {
	size, ratio := int64(len(p.sample)), s.ratioOf(p.sample)
	if size == p.bytes {
		s.firstRatios += ratio
	}
	p.compressed, p.settled = p.compressed+ratio*float64(size), p.settled+size
	if size >= blockBytes {
		p.compressed += (cmp.Or(p.ratio, ratio) + ratio) / 2 * float64(p.bytes-p.settled)
		p.settled, p.ratio = p.bytes, ratio
	}
	if cap(p.sample) <= 2*blockBytes {
		s.spare = append(s.spare, p.sample[:0])
	}
	p.due, p.sample = p.bytes, nil
	if s.open, s.sampled = s.open-1, s.sampled+size; s.sampled > unbrokenBytes {
		p.due += min(p.bytes, longestGap)
	}
}

// ratioOf leaves out what runs over the last whole block, which in the file would start another.
func (s *sampler) ratioOf(sample []byte) float64 {
	if len(sample) > blockBytes {
		sample = sample[:len(sample)/blockBytes*blockBytes]
	}
	compressed := 0
	for block := range slices.Chunk(sample, blockBytes) {
		compressed += s.codec.compress(block)
	}
	return float64(compressed) / float64(len(sample))
}

// sizes returns the size of each partition in the shuffle's file.
func (s *sampler) sizes() []int64 {
	for i := range s.partitions {
		if p := &s.partitions[i]; p.sample != nil {
			s.closeSample(p)
		}
	}
	sizes := make([]int64, len(s.partitions))
	for i, p := range s.partitions {
		if p.bytes == 0 {
			continue
		}
		if p.ratio == 0 {
			p.ratio = s.firstRatios / float64(s.firstSamples)
		}
		blocks := (p.bytes + blockBytes - 1) / blockBytes
		sizes[i] = int64(math.Round(p.compressed+p.ratio*float64(p.bytes-p.settled))) + blocks*s.codec.blockHeader + s.codec.frame
	}
	return sizes
}
