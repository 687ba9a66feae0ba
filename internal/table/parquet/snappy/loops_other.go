//go:build !amd64

package snappy

func decodeQuickly(_, _ []byte) bool { return false }
