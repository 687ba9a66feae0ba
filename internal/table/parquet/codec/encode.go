package codec

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// hadoopFrameBytes is within the buffer that Hadoop's reader of LZ4 has for one frame.
const hadoopFrameBytes = 128 << 10

// Encoder keeps the state that codecs reuse from page to page. The zero value is ready. It serves one goroutine.
type Encoder struct {
	out  []byte
	gzip *gzip.Writer
	zstd *zstd.Encoder
	lz4  *lz4.Compressor
}

// Encode compresses src. The result lasts until the next call, and may be src.
func (e *Encoder) Encode(c Codec, src []byte) (_ []byte, err error) {
	switch e.out = e.out[:0]; c {
	case None:
		return src, nil
	case Snappy:
		e.out = s2.EncodeSnappy(e.out[:cap(e.out)], src)
	case Gzip:
		err = e.encodeGzip(src)
	case Zstd:
		err = e.encodeZstd(src)
	case LZ4Raw:
		err = e.appendLZ4(src)
	case LZ4Hadoop:
		err = e.encodeHadoop(src)
	default:
		err = fmt.Errorf("compression codec %d cannot be written", c)
	}
	return e.out, err
}

func (e *Encoder) encodeGzip(src []byte) error {
	out := bytes.NewBuffer(e.out)
	if e.gzip == nil {
		e.gzip = gzip.NewWriter(out)
	}
	e.gzip.Reset(out)
	if _, err := e.gzip.Write(src); err != nil {
		return err
	}
	err := e.gzip.Close()
	e.out = out.Bytes()
	return err
}

func (e *Encoder) encodeZstd(src []byte) (err error) {
	if e.zstd == nil {
		e.zstd, err = zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true), zstd.WithEncoderCRC(false))
	}
	if err == nil {
		e.out = e.zstd.EncodeAll(src, e.out)
	}
	return err
}

func (e *Encoder) appendLZ4(src []byte) error {
	if e.lz4 == nil {
		e.lz4 = new(lz4.Compressor)
	}
	e.out = slices.Grow(e.out, lz4.CompressBlockBound(len(src)))
	n, err := e.lz4.CompressBlock(src, e.out[len(e.out):cap(e.out)])
	e.out = e.out[:len(e.out)+n]
	return err
}

// encodeHadoop puts the plain and the stored size before each frame.
func (e *Encoder) encodeHadoop(src []byte) error {
	for frame := range slices.Chunk(src, hadoopFrameBytes) {
		e.out = binary.BigEndian.AppendUint64(e.out, uint64(len(frame))<<32)
		start := len(e.out)
		if err := e.appendLZ4(frame); err != nil {
			return err
		}
		binary.BigEndian.PutUint32(e.out[start-4:], uint32(len(e.out)-start))
	}
	return nil
}
