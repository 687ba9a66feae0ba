package logfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const (
	// maxBlockBytes bounds a block of lz4 or snappy. Spark's are 32 KiB unless a setting says otherwise.
	maxBlockBytes = 4 << 20
	plainBytes    = 128 << 10
	gzipMagic     = "\x1f\x8b\x08"
)

// Each of these completes a sentence about a file.
var (
	errCut        = errors.New("is cut short")
	errDamaged    = errors.New("is damaged")
	errHopeless   = errors.New("is too damaged to read on")
	errLargeBlock = fmt.Errorf("is damaged, or has a block above the limit of %d MiB,", maxBlockBytes>>20)
)

// A sink takes the text of a file. An error from it stops the decoding.
type sink interface {
	// text is valid until it returns.
	text(p []byte) error
	// gap says that text was lost here.
	gap(cause error) error
}

// A codec decodes a file block by block.
type codec interface {
	// next returns the text of the block at the start of in, and passes it. If it fails it passes nothing, and with errCut it
	// may return the text that is before the cut.
	next(in *source) ([]byte, error)
	// mark is how a block starts, if they all start alike.
	mark() string
}

// codecs are told by their first bytes, since files get renamed. The suffix decides only if those are damaged.
var codecs = [...]struct {
	magic, suffix string
	start         func() codec
}{
	{zstdMagic, ".zstd", func() codec { return new(zstdCodec) }},
	{lz4Magic, ".lz4", func() codec { return new(lz4Codec) }},
	{snappyMagic, ".snappy", func() codec { return new(snappyCodec) }},
	{lzfMagic, ".lzf", func() codec { return new(lzfCodec) }},
}

func codecOf(in *source, name string) codec {
	start := in.peek(16)
	for _, c := range codecs {
		if bytes.HasPrefix(start, []byte(c.magic)) {
			return c.start()
		}
	}
	for _, c := range codecs {
		if strings.Contains(name, c.suffix) && !bytes.HasPrefix(trimmed(start), []byte("{")) {
			return c.start()
		}
	}
	return plainCodec{}
}

func decodeFile(ctx context.Context, in *source, name string, out sink) error {
	if string(in.peek(len(gzipMagic))) != gzipMagic {
		return decodeBlocks(ctx, in, name, out)
	}
	unpacked, err := gzip.NewReader(in.reader)
	if err != nil {
		return out.gap(errCut)
	}
	return decodeUnpacked(ctx, unpacked, name, out)
}

// decodeUnpacked reads what gzip or zip has packed, which may be in one of Spark's codecs in turn.
func decodeUnpacked(ctx context.Context, unpacked io.Reader, name string, out sink) error {
	return decodeBlocks(ctx, newSource(bufio.NewReaderSize(unpacked, bufferBytes)), name, out)
}

// decodeBlocks goes on after a damaged block with the next that is sound.
func decodeBlocks(ctx context.Context, in *source, name string, out sink) error {
	blocks := codecOf(in, name)
	var lost loss
	for len(in.peek(1)) > 0 && !in.hopeless() {
		if err := ctx.Err(); err != nil {
			return err
		}
		text, damage := blocks.next(in)
		if damage != nil {
			lost.note(text, damage)
			skipToMark(in, blocks.mark())
			continue
		}
		if err := lost.reportBeforeBlock(out); err != nil {
			return err
		}
		if err := out.text(text); err != nil {
			return err
		}
	}
	if in.hopeless() {
		lost = loss{cause: errHopeless}
	} else if lost.cause == nil {
		lost.cause = in.damage()
	}
	return lost.report(out)
}

// loss is a run of bytes that could not be decoded.
type loss struct {
	cause error
	// saved is the start of a block that seemed to be cut short.
	saved []byte
}

func (l *loss) note(text []byte, cause error) {
	if l.cause == nil {
		*l = loss{cause: cause, saved: bytes.Clone(text)}
	}
}

// reportBeforeBlock knows that the file goes on, so a block that seemed cut short had a damaged length.
func (l *loss) reportBeforeBlock(out sink) error {
	if errors.Is(l.cause, errCut) {
		*l = loss{cause: errDamaged}
	}
	return l.report(out)
}

func (l *loss) report(out sink) error {
	lost := *l
	if *l = (loss{}); lost.cause == nil {
		return nil
	}
	if err := out.text(lost.saved); err != nil {
		return err
	}
	return out.gap(lost.cause)
}

// skipToMark passes at least a byte, and stops where a block may start.
func skipToMark(in *source, mark string) {
	in.skip(1)
	for {
		ahead := in.peek(plainBytes)
		if at := bytes.Index(ahead, []byte(mark)); at >= 0 {
			in.skip(at)
			return
		}
		if len(ahead) < plainBytes {
			in.skip(len(ahead))
			return
		}
		in.skip(len(ahead) - len(mark) + 1)
	}
}

type plainCodec struct{}

func (plainCodec) mark() string { return "" }

func (plainCodec) next(in *source) ([]byte, error) {
	text := in.peek(plainBytes)
	in.skip(len(text))
	return text, nil
}
