//go:build !linux

package storage

// exchange swaps two folders.
func exchange(staging, final string) error { return exchangeByRenaming(staging, final) }
