package join

import (
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

const (
	bucketBits  = 8
	bucketCount = 1 << bucketBits
)

// distribution holds an entry, a code above its row's number, for each row that has a code, bucket by bucket.
type distribution struct {
	entries []uint64
	starts  [bucketCount + 1]int32
}

func (d *distribution) bucket(b int) []uint64 { return d.entries[d.starts[b]:d.starts[b+1]] }

// distribute is one parallel and stable pass of a radix sort, with the buckets that choose gives.
func distribute(c *coder, codes []uint64, choose func(codes []uint64, buckets []uint8)) (*distribution, error) {
	buckets := memory.Make[uint8](len(codes))
	next := make([][bucketCount]int32, len(codes)/taskRows+1)
	err := eachRange(c.q, len(codes), func(_, from, to int) error {
		choose(codes[from:to], buckets[from:to])
		counts := &next[from/taskRows]
		for row := from; row < to; row++ {
			if codes[row] != c.none {
				counts[buckets[row]]++
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	d := &distribution{}
	var total int32
	for b := range bucketCount {
		for task := range next {
			next[task][b], total = total, total+next[task][b]
		}
		d.starts[b+1] = total
	}
	d.entries = memory.Make[uint64](int(total))
	return d, eachRange(c.q, len(codes), func(_, from, to int) error {
		places := &next[from/taskRows]
		for row := from; row < to; row++ {
			if code := codes[row]; code != c.none {
				d.entries[places[buckets[row]]] = code<<(c.rowBits&63) | uint64(row)
				places[buckets[row]]++
			}
		}
		return nil
	})
}

const (
	maxDigitBits = 11
	// fewestForRadix is the length under which clearing the counters costs more than comparing.
	fewestForRadix = 96
)

// radixSort orders entries by width bits, starting at bit low. It returns entries or spare, whichever holds the result.
func radixSort(entries, spare []uint64, low, width int) []uint64 {
	if len(entries) < fewestForRadix {
		slices.Sort(entries)
		return entries
	}
	const digitMask = 1<<maxDigitBits - 1
	var places [digitMask + 1]uint32
	spare = spare[:len(entries)]
	for passes := (width + maxDigitBits - 1) / maxDigitBits; passes > 0; passes-- {
		digitBits := (width + passes - 1) / passes
		shift, mask := low&63, uint64(1<<digitBits-1)&digitMask
		used := places[:mask+1]
		clear(used)
		for _, entry := range entries {
			places[entry>>shift&mask]++
		}
		var total uint32
		for digit, count := range used {
			used[digit], total = total, total+count
		}
		for _, entry := range entries {
			place := &places[entry>>shift&mask]
			spare[*place] = entry
			*place++
		}
		entries, spare = spare, entries
		low, width = low+digitBits, width-digitBits
	}
	return entries
}
