package vector

import "unsafe"

// lengthPrefixBytes is the gap between the strings of a Parquet page.
const lengthPrefixBytes = 4

func address(s string) uintptr { return uintptr(unsafe.Pointer(unsafe.StringData(s))) }

// adjacent returns the bytes from the first string to the end of the last, if the strings follow each other
// as in a page. One copy of those is far cheaper than one for each string.
//
//go:nocheckptr
func adjacent(strs []string) (string, bool) {
	const fewest = 16
	if len(strs) < fewest {
		return "", false
	}
	first := address(strs[0])
	next := first
	for _, s := range strs {
		if address(s) != next || s == "" {
			return "", false
		}
		next += uintptr(len(s)) + lengthPrefixBytes
	}
	return unsafe.String(unsafe.StringData(strs[0]), next-lengthPrefixBytes-first), true
}

// rebase points strings that lie in from to the same places in to.
func rebase(strs []string, from, to string) {
	for i, s := range strs {
		strs[i] = to[address(s)-address(from):][:len(s)]
	}
}
