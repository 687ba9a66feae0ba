package variant

import (
	"github.com/cespare/xxhash/v2"

	"github.com/tenon-sql/tenon/internal/data/vector"
)

// dictionary numbers the keys of one variant. Emptying it takes time only for the keys that it holds.
type dictionary struct {
	text []byte
	keys []dictionaryKey
	// slots is a hash table of IDs, each plus one.
	slots []int32
}

type dictionaryKey struct{ from, to, slot int32 }

func (d *dictionary) reset() {
	for _, key := range d.keys {
		d.slots[key.slot] = 0
	}
	d.text, d.keys = d.text[:0], d.keys[:0]
}

func (d *dictionary) key(id int32) string {
	return vector.View(d.text[d.keys[id].from:d.keys[id].to])
}

// slotOf returns the slot that has a key, or else the empty one where it belongs.
func (d *dictionary) slotOf(key string) int32 {
	mask := int32(len(d.slots) - 1)
	slot := int32(xxhash.Sum64String(key)) & mask
	for d.slots[slot] != 0 && d.key(d.slots[slot]-1) != key {
		slot = (slot + 1) & mask
	}
	return slot
}

func (d *dictionary) id(key string) int32 {
	if 2*len(d.keys) >= len(d.slots) {
		d.slots = make([]int32, max(64, 4*len(d.slots)))
		for id := range int32(len(d.keys)) {
			d.keys[id].slot = d.slotOf(d.key(id))
			d.slots[d.keys[id].slot] = id + 1
		}
	}
	slot := d.slotOf(key)
	if d.slots[slot] == 0 {
		d.keys = append(d.keys, dictionaryKey{int32(len(d.text)), int32(len(d.text) + len(key)), slot})
		d.text, d.slots[slot] = append(d.text, key...), int32(len(d.keys))
	}
	return d.slots[slot] - 1
}

func (d *dictionary) appendMetadata(dst []byte) []byte {
	width := widthOf(max(len(d.text), len(d.keys)))
	dst = appendLittle(append(dst, byte(version|(width-1)<<6)), int64(len(d.keys)), width)
	dst = appendLittle(dst, 0, width)
	for _, key := range d.keys {
		dst = appendLittle(dst, int64(key.to), width)
	}
	return append(dst, d.text...)
}

// widthOf returns the bytes that a size or an ID needs.
func widthOf(n int) int {
	width := 1
	for ; n > 0xFF; n >>= 8 {
		width++
	}
	return width
}

func appendLittle(dst []byte, n int64, width int) []byte {
	for ; width > 0; width, n = width-1, n>>8 {
		dst = append(dst, byte(n))
	}
	return dst
}
