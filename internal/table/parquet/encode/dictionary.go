package encode

import (
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

const (
	fewestSlots = 16
	// golden spreads consecutive numbers evenly over the slots.
	golden = 0x9e3779b97f4a7c15
)

// dictionary gives each distinct value of a chunk a code, counting from 0. It holds either numbers or strings.
type dictionary struct {
	// keys has each entry's bits, or the hash of its string.
	keys []int64
	// text has the strings as a page holds them, and ends says where each ends.
	text []byte
	ends []int
	// slots is an open table of codes plus one, at most half full.
	slots []int32
	shift uint
}

func (d *dictionary) len() int { return len(d.keys) }

func (d *dictionary) held() int { return 8*len(d.keys) + len(d.text) + 8*len(d.ends) + 4*len(d.slots) }

// reset leaves room for as many entries as there were, since the next chunk is likely to have them too.
func (d *dictionary) reset() {
	entries := d.len()
	d.keys, d.ends, d.text = d.keys[:0], d.ends[:0], reuse(d.text)
	d.resize(2 * entries)
}

func (d *dictionary) resize(least int) {
	power := bits.Len(uint(max(least, fewestSlots) - 1))
	d.slots, d.shift = memory.Resize(d.slots, 1<<power), uint(64-power)
	clear(d.slots)
	for code, key := range d.keys {
		at := d.home(key)
		for d.slots[at] != 0 {
			at = (at + 1) & (len(d.slots) - 1)
		}
		d.slots[at] = int32(code + 1)
	}
}

func (d *dictionary) home(key int64) int { return int(uint64(key) * golden >> (d.shift & 63)) }

func (d *dictionary) insert(slot int, key int64) int32 {
	d.keys = append(d.keys, key)
	if d.slots[slot] = int32(len(d.keys)); 2*len(d.keys) > len(d.slots) {
		d.resize(4 * len(d.slots))
	}
	return int32(len(d.keys) - 1)
}

func (d *dictionary) codeNumbers(codes []int32, numbers []int64) {
	codes = codes[:len(numbers)]
	slots, keys, shift := d.slots, d.keys, d.shift&63
	for i, n := range numbers {
		for at := int(uint64(n) * golden >> shift); ; at = (at + 1) & (len(slots) - 1) {
			code := slots[at] - 1
			if code < 0 {
				code = d.insert(at, n)
				slots, keys, shift = d.slots, d.keys, d.shift&63
			} else if keys[code] != n {
				continue
			}
			codes[i] = code
			break
		}
	}
}

// codeStrings returns the sum of their lengths. Strings from a scan's dictionary repeat at one address, which spares hashing them.
func (d *dictionary) codeStrings(codes []int32, strs []string) (bytes int) {
	const recentBits = 6
	var recent [1 << recentBits]int32 // rows plus one
	for i, s := range strs {
		bytes += len(s)
		seen := &recent[uint64(uintptr(unsafe.Pointer(unsafe.StringData(s))))*golden>>(64-recentBits)]
		if row := *seen - 1; row >= 0 && unsafe.StringData(strs[row]) == unsafe.StringData(s) && len(strs[row]) == len(s) {
			codes[i] = codes[row]
		} else {
			codes[i], *seen = d.codeString(s), int32(i+1)
		}
	}
	return bytes
}

func (d *dictionary) codeString(s string) int32 {
	key := int64(xxh3.HashString(s))
	for at := d.home(key); ; at = (at + 1) & (len(d.slots) - 1) {
		code := d.slots[at] - 1
		if code < 0 {
			d.text = appendSized(d.text, s)
			d.ends = append(d.ends, len(d.text))
			return d.insert(at, key)
		}
		if d.keys[code] == key && d.stringAt(code) == s {
			return code
		}
	}
}

func (d *dictionary) stringAt(code int32) string {
	start := lengthBytes
	if code > 0 {
		start += d.ends[code-1]
	}
	return vector.View(d.text[start:d.ends[code]])
}

// lengthBytes is the size of the length before a plain string.
const lengthBytes = 4

func appendSized(dst []byte, s string) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(len(s))), s...)
}

// reuse empties a buffer, and lets go of one that a very long value has grown.
func reuse(buffer []byte) []byte {
	if cap(buffer) > 4*pageBytes {
		return nil
	}
	return buffer[:0]
}
