package logfile

import (
	"encoding/binary"
	"slices"
)

// A chunk of compress-lzf has the magic, a byte for its kind, its stored size and, if it is compressed, its plain size.
const (
	lzfMagic                 = "ZV"
	lzfRaw                   = 0
	lzfCompressed            = 1
	lzfRawHeaderBytes        = 5
	lzfCompressedHeaderBytes = 7
)

type lzfCodec struct{ text []byte }

func (*lzfCodec) mark() string { return lzfMagic }

func (c *lzfCodec) next(in *source) ([]byte, error) {
	header := in.peek(lzfCompressedHeaderBytes)
	switch {
	case len(header) < lzfRawHeaderBytes || header[2] == lzfCompressed && len(header) < lzfCompressedHeaderBytes:
		return nil, errCut
	case string(header[:len(lzfMagic)]) != lzfMagic || header[2] > lzfCompressed:
		return nil, errDamaged
	}
	stored := int(binary.BigEndian.Uint16(header[3:]))
	headerBytes, plain := lzfRawHeaderBytes, stored
	if header[2] != lzfRaw {
		headerBytes, plain = lzfCompressedHeaderBytes, int(binary.BigEndian.Uint16(header[5:]))
	}
	block := in.peek(headerBytes + stored)[headerBytes:]
	text := block
	if headerBytes == lzfCompressedHeaderBytes {
		c.text = slices.Grow(c.text[:0], plain)
		text = lzfStart(c.text[:0:plain], block)
	}
	if len(block) == stored && len(text) == plain {
		in.skip(headerBytes + stored)
		return text, nil
	}
	if in.wasted += int64(len(text)); len(block) < stored {
		return text, errCut
	}
	return nil, errDamaged
}
