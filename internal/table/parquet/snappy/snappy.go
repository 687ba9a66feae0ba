// Package snappy decompresses Snappy blocks, which is most of the work of scanning a usual Parquet file.
//
// Pages are made of very short elements, on which a general decoder mispredicts a branch or stalls on
// its own last store nearly every time. On amd64 two loops avoid that: one for columns of 8-byte values and one for text.
package snappy

import (
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/s2"
)

var errSize = errors.New("its size is not the one in its header")

// Decode decompresses src, which must fill dst exactly.
func Decode(dst, src []byte) error {
	size, headerBytes := binary.Uvarint(src)
	if headerBytes <= 0 || size != uint64(len(dst)) {
		return errSize
	}
	if decodeQuickly(dst, src[headerBytes:]) {
		return nil
	}
	// The library has the last word on whatever the loops do not take, damage included.
	_, err := s2.Decode(dst, src)
	return err
}
