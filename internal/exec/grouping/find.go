package grouping

import (
	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

func (t *Table) findAscending() {
	keys, found, packed := t.batchKeys, t.found[:len(t.batchKeys)], t.packed
	group, last := t.groups-1, ^keys[0]
	if t.groups > 0 {
		last = packed[group]
	}
	for i, key := range keys {
		group += int(bit(key != last))
		packed[group], found[i], last = key, int32(group), key
	}
	t.groups = group + 1
}

func (t *Table) findDirect() {
	keys, found, direct := t.batchKeys, t.found[:len(t.batchKeys)], t.direct
	var signs int32
	for i, key := range keys {
		group := direct[key] - 1
		found[i] = group
		signs |= group
	}
	if signs >= 0 {
		return
	}
	// New keys and old ones mix at random, so this loop has no branch.
	packed, groups := t.packed, int32(t.groups)
	for i, key := range keys {
		packed[groups] = key
		slot := direct[key]
		isNew := int32(bit(slot == 0))
		groups += isNew
		slot |= groups & -isNew
		direct[key], found[i] = slot, slot-1
	}
	t.groups = int(groups)
}

// hash returns the hashes of packed keys. They last until the next call.
func (t *Table) hash(keys []uint64) []uint64 {
	t.hashes = memory.Resize(t.hashes, len(keys)/t.words)
	hashes, words := t.hashes, t.words
	clear(hashes)
	if t.constantHash {
		return hashes
	}
	for word := range words {
		for i, hash := range hashes {
			hashes[i] = vector.Mix(hash, keys[i*words+word])
		}
	}
	return hashes
}

// prefetch brings the slots of a batch into the cache, and then the keys that they are likely to match.
func (t *Table) prefetch(hashes []uint64) {
	x := &t.index
	if len(x.slots) <= cachedSlots {
		return
	}
	x.prefetch(hashes)
	var sum uint64
	for _, hash := range hashes {
		at, tag := x.locate(hash)
		group := (x.slots[at] ^ tag) - 1
		group &= -uint32(bit(group < uint32(t.groups)))
		sum += t.packed[int(group)*t.words]
	}
	x.touched += sum
}

func (t *Table) findNarrow() {
	hashes := t.hash(t.batchKeys)
	t.prefetch(hashes)
	x, keys, found, packed := t.index, t.batchKeys[:len(hashes)], t.found[:len(hashes)], t.packed
	for i, hash := range hashes {
		for at, tag := x.locate(hash); ; at = (at + 1) & x.mask {
			slot := x.slots[at]
			if slot == 0 {
				packed[t.groups], found[i] = keys[i], int32(t.groups)
				t.groups++
				x.slots[at] = tag | uint32(t.groups)
				break
			}
			if slot ^= tag; slot <= x.mask && packed[slot-1] == keys[i] {
				found[i] = int32(slot - 1)
				break
			}
		}
	}
}

func (t *Table) findWide() {
	hashes := t.hash(t.batchKeys)
	t.prefetch(hashes)
	x, found, words := t.index, t.found[:len(hashes)], t.words
	for i, hash := range hashes {
		key := t.batchKeys[i*words:][:words]
		for at, tag := x.locate(hash); ; at = (at + 1) & x.mask {
			slot := x.slots[at]
			if slot == 0 {
				copy(t.packed[t.groups*words:], key)
				found[i] = int32(t.groups)
				t.groups++
				x.slots[at] = tag | uint32(t.groups)
				break
			}
			if slot ^= tag; slot <= x.mask && startsWith(t.packed[int(slot-1)*words:], key) {
				found[i] = int32(slot - 1)
				break
			}
		}
	}
}

func startsWith(words, key []uint64) bool {
	var difference uint64
	for i, word := range words[:len(key)] {
		difference |= word ^ key[i]
	}
	return difference == 0
}
