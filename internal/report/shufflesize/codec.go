package shufflesize

import (
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/tenon-sql/tenon/internal/base/conf"
)

// blockBytes is how much of a partition Spark compresses at a time in LZ4 and Snappy.
// The other codecs see more at once, so their sizes are rougher.
const blockBytes = 32 << 10

// codec is the format of one partition in a shuffle file.
type codec struct {
	// compress returns the size of a block of at most blockBytes.
	compress func(block []byte) int
	// blockHeader comes with each block, and frame with each partition that has rows.
	blockHeader, frame int64
}

func newCodec(files conf.ShuffleFiles) (codec, error) {
	var room []byte
	if files.RawShuffles {
		return codec{compress: func(block []byte) int { return len(block) }}, nil
	}
	switch files.ShuffleCodec {
	case conf.ZStd:
		encoder, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false), zstd.WithEncoderConcurrency(1))
		return codec{compress: func(block []byte) int {
			room = encoder.EncodeAll(block, room[:0])
			return len(room)
		}}, err
	case conf.Snappy, conf.LZF: // LZF is much like Snappy, and Go has no well-kept library for it.
		room = make([]byte, s2.MaxEncodedLen(blockBytes))
		return codec{blockHeader: 4, frame: 16, compress: func(block []byte) int { return len(s2.EncodeSnappy(room, block)) }}, nil
	}
	// An empty block ends the stream.
	const header = 21
	return codec{blockHeader: header, frame: header, compress: func(block []byte) int { return min(lz4Size(block), len(block)) }}, nil
}
