// Package codec compresses and decompresses Parquet pages.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/tenon-sql/tenon/internal/table/parquet/snappy"
)

// Codec is a compression method, numbered as in a file.
type Codec int

// The codecs.
const (
	None Codec = iota
	Snappy
	Gzip
	LZO
	Brotli
	LZ4Hadoop
	Zstd
	LZ4Raw
)

var errDamaged = errors.New("a page is damaged: it does not decompress to the size in its header")

// Check returns an error for a codec that cannot be read.
func (c Codec) Check() error {
	switch {
	case c == LZO:
		return errors.New("LZO compression is not supported")
	case c < None || c > LZ4Raw:
		return fmt.Errorf("compression codec %d is not supported", c)
	}
	return nil
}

// CanHold reports whether stored bytes can stand for as many plain ones, so that a damaged size allocates nothing.
func (c Codec) CanHold(plain, stored int) bool {
	switch c {
	case None:
		return plain <= stored
	case Snappy:
		return plain/22 <= stored // three bytes copy at most 64
	case LZ4Hadoop, LZ4Raw:
		return plain/256 <= stored
	case Gzip:
		return plain/1032 <= stored
	}
	return true
}

// Decoder keeps the state that codecs reuse from page to page. The zero value is ready. It serves one goroutine.
type Decoder struct {
	source bytes.Reader
	gzip   *gzip.Reader
	brotli *brotli.Reader
	zstd   *zstd.Decoder
}

// Decode decompresses src, which must fill dst exactly.
func (d *Decoder) Decode(c Codec, dst, src []byte) error {
	if len(dst) == 0 {
		return nil
	}
	if err := d.decode(c, dst[:len(dst):len(dst)], src); err != nil {
		return errDamaged // the libraries' errors speak of their own workings
	}
	return nil
}

func (d *Decoder) decode(c Codec, dst, src []byte) error {
	d.source.Reset(src)
	switch c {
	case None:
		return expectSize(copy(dst, src), len(dst), nil)
	case Snappy:
		return snappy.Decode(dst, src)
	case Gzip:
		if d.gzip == nil {
			d.gzip = new(gzip.Reader)
		}
		if err := d.gzip.Reset(&d.source); err != nil {
			return err
		}
		return readExactly(d.gzip, dst)
	case Brotli:
		if d.brotli == nil {
			d.brotli = new(brotli.Reader)
		}
		if err := d.brotli.Reset(&d.source); err != nil {
			return err
		}
		return readExactly(d.brotli, dst)
	case Zstd:
		return d.decodeZstd(dst, src)
	case LZ4Hadoop:
		// Writers disagree on whether this codec has Hadoop's framing, so the format asks readers to try both.
		if decodeHadoopFrames(dst, src) {
			return nil
		}
		fallthrough
	case LZ4Raw:
		n, err := lz4.UncompressBlock(src, dst)
		return expectSize(n, len(dst), err)
	}
	return c.Check()
}

func expectSize(got, want int, err error) error {
	if err == nil && got != want {
		return errDamaged
	}
	return err
}

// readExactly reads on to the end of the stream, which is where its checksum is tested.
func readExactly(stream io.Reader, dst []byte) error {
	if _, err := io.ReadFull(stream, dst); err != nil {
		return err
	}
	extra, err := io.CopyN(io.Discard, stream, 1)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return expectSize(int(extra), 0, err)
}

func (d *Decoder) decodeZstd(dst, src []byte) error {
	if d.zstd == nil {
		var err error
		if d.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return err
		}
	}
	plain, err := d.zstd.DecodeAll(src, dst[:0])
	if len(plain) > 0 && &plain[0] != &dst[0] {
		copy(dst, plain)
	}
	return expectSize(len(plain), len(dst), err)
}

// decodeHadoopFrames reads blocks that each start with their plain size and hold LZ4 pieces behind their stored sizes.
func decodeHadoopFrames(dst, src []byte) bool {
	for len(src) >= 4 {
		block := int64(binary.BigEndian.Uint32(src))
		for src = src[4:]; block > 0; {
			if len(src) < 4 || int64(binary.BigEndian.Uint32(src)) > int64(len(src)-4) {
				return false
			}
			end := 4 + int(binary.BigEndian.Uint32(src))
			n, err := lz4.UncompressBlock(src[4:end], dst)
			if err != nil || int64(n) > block {
				return false
			}
			dst, src, block = dst[n:], src[end:], block-int64(n)
		}
	}
	return len(src) == 0 && len(dst) == 0
}
