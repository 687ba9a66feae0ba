//go:build unix && !linux

package storage

func mountOf(string) uint64 { return 0 }
