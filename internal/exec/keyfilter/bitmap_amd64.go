package keyfilter

import (
	"math"

	"golang.org/x/sys/cpu"
)

const vectorKeys = 8

// selectAVX2 is selectPortable for a multiple of vectorKeys keys and a size that fits in 32 bits.
//
//go:noescape
func selectAVX2(keys []int64, low int64, size uint32, words *uint32, rows *int32, setBits *[256][vectorKeys]uint8) int

// setBits lists the positions of the bits that are set in each byte.
var setBits = func() (table [256][vectorKeys]uint8) {
	for mask := range table {
		found := 0
		for bit := range vectorKeys {
			table[mask][found] = uint8(bit)
			found += mask >> bit & 1
		}
	}
	return table
}()

func (b *bitmap) selectRows(keys []int64, rows []int32) int {
	whole := len(keys) / vectorKeys * vectorKeys
	if !cpu.X86.HasAVX2 || b.size > math.MaxUint32 || whole == 0 {
		return b.selectPortable(keys, 0, rows)
	}
	found := selectAVX2(keys[:whole], b.low, uint32(b.size), &b.words[0], &rows[:whole][0], &setBits)
	return found + b.selectPortable(keys[whole:], int32(whole), rows[found:])
}
