package packed

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

const (
	lanes = 8
	// widestInLane is the most bits of a number that lie within four bytes wherever it starts.
	widestInLane = 25
)

// whole returns how many of n elements a kernel takes, step at a time.
func whole(n, step int) int {
	if !hasAVX2 {
		return 0
	}
	return n &^ (step - 1)
}

// For each mask of lanes, packing lists the lanes that are set. spreading gives each of those its rank, and the others -1.
var packing, spreading = laneTables() //nolint:unused // the assembly reads them

func laneTables() (packing, spreading [1 << lanes][lanes]int8) { //nolint:unused // as above
	for mask := range packing {
		var rank int8
		for lane := range int8(lanes) {
			if spreading[mask][lane] = -1; mask>>lane&1 == 1 {
				packing[mask][rank], spreading[mask][lane] = lane, rank
				rank++
			}
		}
	}
	return packing, spreading
}

// The kernels check no bounds. Each takes the length of its first slice, which is whole vectors and not zero.

//go:noescape
func keepAVX2(rows []int32, dst, codes *int32, set CodeSet) int

//go:noescape
func widenAVX2(dst []int64, src *int32)

//go:noescape
func gather64Unrolled(dst []int64, src *int64, indexes *int32, shift int)

//go:noescape
func gather32Unrolled(dst []int32, src, indexes *int32, shift int)

//go:noescape
func fillAVX2(dst []int32, value int32)

//go:noescape
func unpackAVX2(dst []int32, src *byte, bit, width int)

//go:noescape
func markNullsAVX2(dst []bool, words *uint64, row int)

//go:noescape
func greatestAVX2(codes []int32) uint32

//go:noescape
func spread32AVX2(dst []int32, src *int32, words *uint64, row int, null int32) (used int)

//go:noescape
func spread64AVX2(dst []int64, src *int64, words *uint64, row int) (used int)

// expandRunsAVX2 does check its bounds, and takes any length.
//
//go:noescape
func expandRunsAVX2(dst []int32, data []byte, at, width int) (written, next int)

// Keep writes to dst the rows[i] for which codes[i] is in the set, and returns how many. dst may be rows.
// The set must have room for every code.
func (s CodeSet) Keep(dst, rows, codes []int32) (kept int) {
	n := whole(len(rows), lanes)
	if n > 0 {
		kept = keepAVX2(rows[:n], &dst[:n][0], &codes[:n][0], s)
	}
	return kept + keepPortable(dst[kept:], rows[n:], codes[n:], s)
}

// Widen copies src to dst.
func Widen(dst []int64, src []int32) {
	n := whole(len(dst), lanes)
	if n > 0 {
		widenAVX2(dst[:n], &src[:n][0])
	}
	widenPortable(dst[n:], src[n:])
}

// Gather64 sets dst[i] to src[indexes[i]+shift]. The caller must know that each is within src.
func Gather64(dst, src []int64, indexes []int32, shift int) {
	n := whole(len(dst), lanes)
	if n > 0 {
		gather64Unrolled(dst[:n], &src[0], &indexes[:n][0], shift)
	}
	gatherPortable(dst[n:], src, indexes[n:], shift)
}

// Gather32 is Gather64 for 32 bits. dst may start where indexes does, or before.
func Gather32(dst, src, indexes []int32, shift int) {
	n := whole(len(dst), lanes)
	if n > 0 {
		gather32Unrolled(dst[:n], &src[0], &indexes[:n][0], shift)
	}
	gatherPortable(dst[n:], src, indexes[n:], shift)
}

func fill(dst []int32, value int32) {
	n := whole(len(dst), lanes)
	if n > 0 {
		fillAVX2(dst[:n], value)
	}
	fillPortable(dst[n:], value)
}

func unpack(dst []int32, src []byte, from, width int) {
	n := whole(len(dst), lanes)
	if n == 0 || width == 0 || width > widestInLane {
		unpackPortable(dst, src, from, width)
		return
	}
	unpackAVX2(dst[:n], &src[from*width>>3], from*width&7, width)
	unpackPortable(dst[n:], src, from+n, width)
}

// expandRuns decodes whole runs from data[at] for as long as they fit well within dst, and returns where it stopped in each.
// It may write to the rest of dst.
func expandRuns(dst []int32, data []byte, at, width int) (written, next int) {
	if !hasAVX2 || width > widestInLane {
		return 0, at
	}
	return expandRunsAVX2(dst, data, at, width)
}

func markNulls(dst []bool, words []uint64, row int) {
	n := whole(len(dst), 32)
	if n > 0 {
		markNullsAVX2(dst[:n], &words[0], row)
	}
	markNullsPortable(dst[n:], words, row+n)
}

func greatest(codes []int32) (most uint32) {
	n := whole(len(codes), 2*lanes)
	if n > 0 {
		most = greatestAVX2(codes[:n])
	}
	return max(most, greatestPortable(codes[n:]))
}

func spread32(dst, src []int32, words []uint64, row int, null int32) {
	n, used := whole(len(dst), lanes), 0
	if n > 0 {
		used = spread32AVX2(dst[:n], &src[:len(src)+SpareElements][0], &words[0], row, null)
	}
	spreadPortable(dst[n:], src[used:], words, row+n, null)
}

func spread64(dst, src []int64, words []uint64, row int) {
	n, used := whole(len(dst), lanes), 0
	if n > 0 {
		used = spread64AVX2(dst[:n], &src[:len(src)+SpareElements][0], &words[0], row)
	}
	spreadPortable(dst[n:], src[used:], words, row+n, 0)
}
