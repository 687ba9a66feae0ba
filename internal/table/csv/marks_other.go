//go:build !amd64

package csv

func mark(block *[blockBytes]byte, s *sought) uint64 { return markPortable(block, s) }
