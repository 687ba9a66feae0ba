package memory

import "unsafe"

// hugePageWorthy is the size from which a slice is worth a system call to get huge pages.
const hugePageWorthy = 128 << 10

// Make is make([]T, n), on huge pages where that helps: a fresh process otherwise spends
// much of a short query in page faults, and a large hash table in TLB misses.
func Make[T any](n int) []T {
	s := make([]T, n)
	var element T
	if bytes := uintptr(n) * unsafe.Sizeof(element); bytes >= hugePageWorthy {
		adviseHugePages(unsafe.Pointer(unsafe.SliceData(s)), bytes)
	}
	return s
}

// Resize returns a slice of length n with unspecified contents, in s's array if it fits.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return Make[T](max(n, cap(s)+cap(s)/2))[:n]
}

// Extend returns s at length n with its contents kept. What is added is unspecified.
func Extend[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	grown := Make[T](max(n, 2*cap(s)))[:n]
	copy(grown, s)
	return grown
}
