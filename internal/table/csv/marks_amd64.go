package csv

// mark is markPortable in SSE2, which every amd64 processor has.
//
//go:noescape
func mark(block *[blockBytes]byte, s *sought) uint64
