package logfile

import (
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
)

const (
	zstdMagic = "\x28\xb5\x2f\xfd"
	// maxWindowBytes is the window of level 20. Spark's level is 1, with 512 KiB.
	maxWindowBytes = 32 << 20
	zstdBlockBytes = 128 << 10
)

var errLargeWindow = fmt.Errorf("is damaged, or needs a zstd window above the limit of %d MiB (unpack it first),", maxWindowBytes>>20)

// zstdCodec reads frames. Spark ends one at each flush, so damage costs the rest of that frame only.
type zstdCodec struct {
	decoder *zstd.Decoder
	ahead   lookahead
	text    []byte
}

func (*zstdCodec) mark() string { return zstdMagic }

func (c *zstdCodec) next(in *source) ([]byte, error) {
	if c.decoder == nil {
		// Without concurrency the decoder starts no goroutine, and each Read takes one block and not a byte more.
		decoder, err := zstd.NewReader(&c.ahead, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.WithDecoderMaxMemory(maxWindowBytes))
		if err != nil {
			return nil, errDamaged
		}
		c.decoder, c.text = decoder, make([]byte, zstdBlockBytes+1)
	}
	c.ahead = lookahead{in: in}
	n, err := c.decoder.Read(c.text)
	if err == nil || errors.Is(err, io.EOF) {
		in.skip(c.ahead.taken)
		return c.text[:n], nil
	}
	in.wasted += int64(c.ahead.taken)
	switch resetErr := c.decoder.Reset(&c.ahead); {
	case resetErr == nil && errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errCut
	case errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, errLargeWindow
	}
	return nil, errDamaged
}

// lookahead reads a source without passing what it reads.
type lookahead struct {
	in    *source
	taken int
}

func (l *lookahead) Read(p []byte) (int, error) {
	n := copy(p, l.in.peek(l.taken + len(p))[l.taken:])
	if l.taken += n; n > 0 || len(p) == 0 {
		return n, nil
	}
	if l.in.end == nil {
		return 0, errDamaged // a whole buffer without text
	}
	return 0, io.EOF
}
