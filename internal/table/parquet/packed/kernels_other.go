//go:build !amd64

package packed

// Keep writes to dst the rows[i] for which codes[i] is in the set, and returns how many. dst may be rows.
func (s CodeSet) Keep(dst, rows, codes []int32) int { return keepPortable(dst, rows, codes, s) }

// Widen copies src to dst.
func Widen(dst []int64, src []int32) { widenPortable(dst, src) }

// Gather64 sets dst[i] to src[indexes[i]+shift].
func Gather64(dst, src []int64, indexes []int32, shift int) { gatherPortable(dst, src, indexes, shift) }

// Gather32 is Gather64 for 32 bits. dst may start where indexes does, or before.
func Gather32(dst, src, indexes []int32, shift int) { gatherPortable(dst, src, indexes, shift) }

func fill(dst []int32, value int32)                   { fillPortable(dst, value) }
func unpack(dst []int32, src []byte, from, width int) { unpackPortable(dst, src, from, width) }
func markNulls(dst []bool, words []uint64, row int)   { markNullsPortable(dst, words, row) }
func greatest(codes []int32) uint32                   { return greatestPortable(codes) }

func expandRuns(_ []int32, _ []byte, at, _ int) (written, next int) { return 0, at }

func spread32(dst, src []int32, words []uint64, row int, null int32) {
	spreadPortable(dst, src, words, row, null)
}

func spread64(dst, src []int64, words []uint64, row int) { spreadPortable(dst, src, words, row, 0) }
