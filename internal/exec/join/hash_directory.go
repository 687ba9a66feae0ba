package join

import (
	"math/bits"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	// shuffledPartitionBits gives a shuffled hash join at least 16 tables.
	shuffledPartitionBits = 4
	// partitionRowBits aims at partitions whose tables are filled within the cache.
	partitionRowBits = 14
)

// hashDirectory has a table with linear probing for each hash partition, all in one array. A slot holds
// a code above the number, plus one, of the first row that has it. That row's number names the group.
type hashDirectory struct {
	slots         []uint64
	tables        [bucketCount]struct{ first, size uint32 }
	partitionMask uint64
	rowBits       int
}

func newHashDirectory(c *coder, codes []uint64, partitionBits int) (directory, grouping, error) {
	partitionBits = min(max(partitionBits, bits.Len(uint(len(codes)>>partitionRowBits))), bucketBits)
	d := &hashDirectory{partitionMask: 1<<partitionBits - 1, rowBits: c.rowBits}
	partitions, err := distribute(c, codes, func(codes []uint64, buckets []uint8) {
		for i, code := range codes {
			buckets[i] = d.partition(vector.Mix(0, code))
		}
	})
	if err != nil {
		return nil, grouping{}, err
	}
	var slots uint32
	for p := range d.partitionMask + 1 {
		// Two slots in five are used, which keeps most lookups to one.
		d.tables[p].first, d.tables[p].size = slots, uint32(len(partitions.bucket(int(p)))*5/2+1)
		slots += d.tables[p].size
	}
	d.slots = memory.Make[uint64](int(slots))

	var groups []int32
	groupsForWriting := sync.OnceValue(func() []int32 {
		groups = memory.Make[int32](len(codes))
		for row, code := range codes {
			if groups[row] = int32(row); code == c.none {
				groups[row] = int32(len(codes))
			}
		}
		return groups
	})
	err = c.q.Share(int(d.partitionMask+1), func(_, p int) error {
		d.insert(partitions.bucket(p), groupsForWriting)
		return nil
	})
	if err != nil || groups == nil {
		return d, grouping{}, err
	}
	return d, groupRows(groups, len(codes)), nil
}

func (d *hashDirectory) partition(hash uint64) uint8 { return uint8(hash >> 24 & d.partitionMask) }

func (d *hashDirectory) home(code uint64) uint32 {
	hash := vector.Mix(0, code)
	table := d.tables[d.partition(hash)]
	return table.first + uint32(hash>>32*uint64(table.size)>>32)
}

// after returns the slot to try next for code.
func (d *hashDirectory) after(at uint32, code uint64) uint32 {
	if table := d.tables[d.partition(vector.Mix(0, code))]; at+1 == table.first+table.size {
		return table.first
	}
	return at + 1
}

// insert adds one partition's entries. Only a repeated key makes it ask for the rows' groups.
func (d *hashDirectory) insert(entries []uint64, allGroups func() []int32) {
	var groups []int32
	slots, rowBits := d.slots, d.rowBits&63
	rowMask := uint64(1)<<rowBits - 1
	for _, entry := range entries {
		at := d.home(entry >> rowBits)
		for min(slots[at], (slots[at]^entry)>>rowBits) != 0 {
			at = d.after(at, entry>>rowBits)
		}
		if slots[at] == 0 {
			slots[at] = entry + 1
			continue
		}
		if groups == nil {
			groups = allGroups()
		}
		groups[entry&rowMask] = int32(slots[at]&rowMask) - 1
	}
}

// lookup works in passes with no branch that depends on a slot, so that cache misses overlap and none is waited for twice.
func (d *hashDirectory) lookup(codes, scratch []uint64, rows, groups []int32) int {
	slots, rowBits := d.slots, d.rowBits&63
	scratch, places := scratch[:len(codes)], groups[:len(codes)]
	for i, code := range codes {
		places[i] = int32(d.home(code))
	}
	for i, at := range places {
		scratch[i] = slots[at]
	}
	for pending := takenByOthers(vector.AllRows(len(codes)), codes, scratch, rowBits, rows); len(pending) > 0; {
		for _, i := range pending {
			places[i] = int32(d.after(uint32(places[i]), codes[i]))
		}
		for _, i := range pending {
			scratch[i] = slots[places[i]]
		}
		pending = takenByOthers(pending, codes, scratch, rowBits, rows)
	}
	found, rowMask := 0, uint64(1)<<rowBits-1
	for i, slot := range scratch {
		rows[found], groups[found] = int32(i), int32(slot&rowMask)-1
		if slot != 0 {
			found++
		}
	}
	return found
}

// takenByOthers lists in out those of the positions whose slot holds another code.
func takenByOthers(positions []int32, codes, slots []uint64, rowBits int, out []int32) []int32 {
	n := 0
	for _, i := range positions {
		slot := slots[i]
		out[n] = i
		if min(slot, slot>>(rowBits&63)^codes[i]) != 0 {
			n++
		}
	}
	return out[:n]
}
