package logfile

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/pierrec/lz4/v4"
)

// A block of lz4-java has the magic, a byte for the method, and the stored size, the plain size and a checksum in four bytes each.
const (
	lz4Magic        = "LZ4Block"
	lz4HeaderBytes  = len(lz4Magic) + 13
	lz4Raw          = 0x10
	lz4Compressed   = 0x20
	lz4Seed         = 0x9747b28c
	lz4ChecksumBits = 1<<28 - 1
)

type lz4Codec struct{ text []byte }

func (*lz4Codec) mark() string { return lz4Magic }

func (c *lz4Codec) next(in *source) ([]byte, error) {
	header := in.peek(lz4HeaderBytes)
	if len(header) < lz4HeaderBytes {
		return nil, errCut
	}
	method, checksum := header[8]&0xf0, binary.LittleEndian.Uint32(header[17:])
	stored, plain := binary.LittleEndian.Uint32(header[9:]), binary.LittleEndian.Uint32(header[13:])
	switch {
	case string(header[:len(lz4Magic)]) != lz4Magic || method != lz4Raw && method != lz4Compressed || stored > plain:
		return nil, errDamaged
	case plain > maxBlockBytes:
		return nil, errLargeBlock
	}
	block := in.peek(lz4HeaderBytes + int(stored))[lz4HeaderBytes:]
	c.text = slices.Grow(c.text[:0], int(plain))
	text, cut := block, len(block) < int(stored)
	switch {
	case method == lz4Compressed && cut:
		text = lz4Start(c.text[:0:plain], block)
	case method == lz4Compressed:
		n, _ := lz4.UncompressBlock(block, c.text[:plain])
		text = c.text[:max(n, 0)]
	}
	if !cut && len(text) == int(plain) && (plain == 0 || xxh32(text, lz4Seed)&lz4ChecksumBits == checksum) {
		in.skip(lz4HeaderBytes + len(block))
		return text, nil
	}
	if in.wasted += int64(plain); cut {
		return text, errCut
	}
	return nil, errDamaged
}

// xxh32 is the 32-bit xxHash, which the lz4 library keeps to itself.
func xxh32(data []byte, seed uint32) uint32 {
	const prime1, prime2, prime3, prime4, prime5 uint32 = 2654435761, 2246822519, 3266489917, 668265263, 374761393
	word := binary.LittleEndian.Uint32
	round := func(lane, input uint32) uint32 { return bits.RotateLeft32(lane+input*prime2, 13) * prime1 }
	hash, size := seed+prime5, uint32(len(data))
	if len(data) >= 16 {
		a, b, c, d := seed+prime1+prime2, seed+prime2, seed, seed-prime1
		for ; len(data) >= 16; data = data[16:] {
			a, b, c, d = round(a, word(data)), round(b, word(data[4:])), round(c, word(data[8:])), round(d, word(data[12:]))
		}
		hash = bits.RotateLeft32(a, 1) + bits.RotateLeft32(b, 7) + bits.RotateLeft32(c, 12) + bits.RotateLeft32(d, 18)
	}
	for hash += size; len(data) >= 4; data = data[4:] {
		hash = bits.RotateLeft32(hash+word(data)*prime3, 17) * prime4
	}
	for _, b := range data {
		hash = bits.RotateLeft32(hash+uint32(b)*prime5, 11) * prime1
	}
	hash = (hash ^ hash>>15) * prime2
	hash = (hash ^ hash>>13) * prime3
	return hash ^ hash>>16
}
