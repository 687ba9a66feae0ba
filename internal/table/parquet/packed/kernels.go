package packed

// The loops in this file are the portable twins of the kernels. On amd64 they also finish what is left after whole vectors.

// CodeSet is a set of dictionary codes: a bit for each.
type CodeSet []uint32

// smallSetWords is the size of a set that the kernel keeps in one register, and so the least of any.
const smallSetWords = 8

// Reset empties the set and makes room for the codes below limit.
func (s *CodeSet) Reset(limit int) {
	*s = append((*s)[:0], make([]uint32, max(smallSetWords, (limit+31)/32))...)
}

// Add puts a code in the set.
func (s CodeSet) Add(code int) { s[code>>5] |= 1 << (code & 31) }

// Has reports whether a code is in the set.
func (s CodeSet) Has(code int) bool { return s[code>>5]>>(code&31)&1 == 1 }

func keepPortable(dst, rows, codes []int32, set CodeSet) int {
	kept := 0
	for i, code := range codes[:len(rows)] {
		dst[kept] = rows[i]
		kept += int(set[code>>5] >> (code & 31) & 1)
	}
	return kept
}

func fillPortable(dst []int32, value int32) {
	for i := range dst {
		dst[i] = value
	}
}

func unpackPortable(dst []int32, src []byte, from, width int) {
	src = src[:cap(src)]
	bit, mask := from*width, uint64(1)<<width-1
	for i := range dst {
		dst[i] = int32(load64(src, bit>>3) >> (bit & 7) & mask)
		bit += width
	}
}

func markNullsPortable(dst []bool, words []uint64, row int) {
	for i := range dst {
		dst[i] = words[(row+i)>>6]>>((row+i)&63)&1 == 0
	}
}

func spreadPortable[T int32 | int64](dst, src []T, words []uint64, row int, null T) {
	src, next := src[:len(src)+1], 0
	for i := range dst {
		valid := int(words[(row+i)>>6] >> ((row + i) & 63) & 1)
		dst[i] = null ^ (null^src[next])&T(-valid)
		next += valid
	}
}

func greatestPortable(codes []int32) (most uint32) {
	for _, code := range codes {
		most = max(most, uint32(code))
	}
	return most
}

// Below reports whether all the codes are from 0 to limit-1.
func Below(codes []int32, limit int) bool { return len(codes) == 0 || int(greatest(codes)) < limit }

func widenPortable(dst []int64, src []int32) {
	for i, n := range src[:len(dst)] {
		dst[i] = int64(n)
	}
}

func gatherPortable[T int32 | int64](dst, src []T, indexes []int32, shift int) {
	for i, index := range indexes[:len(dst)] {
		dst[i] = src[int(index)+shift]
	}
}
