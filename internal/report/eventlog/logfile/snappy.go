package logfile

import (
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/s2"
)

// A stream of snappy-java has the magic and two versions, and then blocks behind their sizes.
const (
	snappyMagic       = "\x82SNAPPY\x00"
	snappyHeaderBytes = len(snappyMagic) + 8
	snappySizeBytes   = 4
)

type snappyCodec struct{ text []byte }

// mark is the highest byte of a size.
func (*snappyCodec) mark() string { return "\x00" }

func (c *snappyCodec) next(in *source) ([]byte, error) {
	header := in.peek(snappyHeaderBytes)
	if len(header) == snappyHeaderBytes && string(header[:len(snappyMagic)]) == snappyMagic {
		in.skip(snappyHeaderBytes)
		return nil, nil
	}
	if len(header) <= snappySizeBytes || header[0] == snappyMagic[0] && len(header) < snappyHeaderBytes {
		return nil, errCut
	}
	stored := uint64(binary.BigEndian.Uint32(header))
	plain, lengthBytes := binary.Uvarint(header[snappySizeBytes:])
	switch {
	case lengthBytes == 0:
		return nil, errCut
	case lengthBytes < 0 || plain == 0 || stored <= uint64(lengthBytes) || stored > 32+plain+plain/6 || plain/22 > stored:
		return nil, errDamaged
	case plain > maxBlockBytes:
		return nil, errLargeBlock
	}
	block := in.peek(snappySizeBytes + int(stored))[snappySizeBytes:]
	c.text = slices.Grow(c.text[:0], int(plain))
	if len(block) < int(stored) {
		text := snappyStart(c.text[:0:plain], block[lengthBytes:])
		in.wasted += int64(len(text))
		return text, errCut
	}
	text, err := s2.Decode(c.text[:plain], block)
	if err != nil {
		in.wasted += int64(len(snappyStart(c.text[:0:plain], block[lengthBytes:]))) // a false start fails early
		return nil, errDamaged
	}
	in.skip(snappySizeBytes + len(block))
	return text, nil
}
