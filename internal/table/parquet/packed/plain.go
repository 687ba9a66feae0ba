package packed

import (
	"encoding/binary"
	"slices"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

// The functions in this file rewrite the rarer encodings as PLAIN, so that only that and dictionaries need fast paths.
// Each returns its result in the array of dst if it fits, and with Padding.

// maxPlainBytes is the size of the largest page that the format can hold.
const maxPlainBytes = 1<<31 - 1

func sized(dst []byte, size int) []byte { return memory.Resize(dst, size+Padding)[:size] }

// FromDelta rewrites count DELTA_BINARY_PACKED integers of 4 or 8 bytes each.
func FromDelta(dst, src []byte, count, width int) ([]byte, error) {
	dst, _, err := undelta(dst, src, count, width)
	return dst, err
}

// deltaBlocks reads the blocks of DELTA_BINARY_PACKED. After an error, rest is nil.
type deltaBlocks struct{ rest []byte }

func (d *deltaBlocks) uvarint() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.rest = nil
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *deltaBlocks) varint() uint64 {
	zigzag := d.uvarint()
	return zigzag>>1 ^ -(zigzag & 1)
}

// undelta also returns the bytes that follow the integers.
func undelta(dst, src []byte, count, width int) (plain, rest []byte, err error) {
	d := deltaBlocks{src}
	blockSize, miniblocks, total, value := d.uvarint(), d.uvarint(), d.uvarint(), d.varint()
	if d.rest == nil || total != uint64(count) || miniblocks == 0 || blockSize < miniblocks || blockSize > maxPlainBytes ||
		count > maxPlainBytes/width {
		return nil, nil, ErrShort
	}
	dst = sized(dst, count*width)
	out := dst[:cap(dst)]
	// Every store is 8 bytes; with a width of 4, the next one overwrites the upper half.
	binary.LittleEndian.PutUint64(out, value)
	for done, each := 1, int(blockSize/miniblocks); done < count; {
		least := d.varint()
		if uint64(len(d.rest)) < miniblocks {
			return nil, nil, ErrShort
		}
		widths := d.rest[:miniblocks]
		d.rest = d.rest[miniblocks:]
		for ; len(widths) > 0 && done < count; widths = widths[1:] {
			bitWidth, n := int(widths[0]), min(each, count-done)
			if bitWidth > 64 || (n*bitWidth+7)/8 > len(d.rest) {
				return nil, nil, ErrShort
			}
			value = addDeltas(out[done*width:], width, n, d.rest[:cap(d.rest)], bitWidth, least, value)
			d.rest, done = d.rest[min(len(d.rest), each*bitWidth/8):], done+n
		}
	}
	return dst, d.rest, nil
}

func addDeltas(out []byte, width, n int, src []byte, bitWidth int, least, value uint64) uint64 {
	mask := uint64(1)<<bitWidth - 1
	for i := range n {
		bit := i * bitWidth
		delta := load64(src, bit>>3)>>(bit&7) | uint64(src[bit>>3+8])<<1<<(63-bit&7)
		value += least + delta&mask
		binary.LittleEndian.PutUint64(out[i*width:], value)
	}
	return value
}

// FromDeltaStrings rewrites count DELTA_LENGTH_BYTE_ARRAY strings, or with sharePrefixes, DELTA_BYTE_ARRAY ones.
// If fixedWidth is not 0, the strings have that length and are written without it.
func FromDeltaStrings(dst, src []byte, count int, sharePrefixes bool, fixedWidth int) ([]byte, error) {
	var prefixes, suffixes []byte
	var err error
	if sharePrefixes {
		if prefixes, src, err = undelta(nil, src, count, 4); err != nil {
			return nil, err
		}
	}
	if suffixes, src, err = undelta(nil, src, count, 4); err != nil {
		return nil, err
	}
	var previous []byte
	dst = dst[:0]
	for i := range count {
		prefix, suffix := 0, int(binary.LittleEndian.Uint32(suffixes[4*i:]))
		if sharePrefixes {
			prefix = int(binary.LittleEndian.Uint32(prefixes[4*i:]))
		}
		length := prefix + suffix
		if prefix > len(previous) || suffix > len(src) || fixedWidth != 0 && length != fixedWidth || len(dst)+length > maxPlainBytes {
			return nil, ErrShort
		}
		if fixedWidth == 0 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(length))
		}
		dst = append(append(dst, previous[:prefix]...), src[:suffix]...)
		previous, src = dst[len(dst)-length:], src[suffix:]
	}
	return slices.Grow(dst, Padding), nil
}

// FromStreams rewrites count BYTE_STREAM_SPLIT values.
func FromStreams(dst, src []byte, count, width int) ([]byte, error) {
	if len(src) != count*width {
		return nil, ErrShort
	}
	dst = sized(dst, len(src))
	for stream := range width {
		for i, b := range src[stream*count : (stream+1)*count] {
			dst[i*width+stream] = b
		}
	}
	return dst, nil
}

// FromBooleanRuns rewrites count RLE booleans.
func FromBooleanRuns(dst, src []byte, count int) ([]byte, error) {
	src, _, err := CutSized(src)
	if err != nil {
		return nil, err
	}
	var trues Validity
	if err := trues.Parse(src, count); err != nil {
		return nil, err
	}
	dst = sized(dst, (count+7)/8)
	for at := 0; at < len(dst); at += 8 {
		word := ^uint64(0)
		if trues.Values < count {
			word = trues.words[at/8]
		}
		binary.LittleEndian.PutUint64(dst[at:at+8], word)
	}
	return dst, nil
}

// FromBitPacked rewrites count levels in the deprecated BIT_PACKED encoding as runs, and returns the bytes that follow.
func FromBitPacked(src []byte, count, width int) (runs, rest []byte, err error) {
	size, groups := (count*width+7)/8, (count+7)/8
	if size > len(src) {
		return nil, nil, ErrShort
	}
	runs = binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen64+size+Padding), uint64(groups)<<1|1)
	out := runs[len(runs) : len(runs)+size]
	for bit := range count * width {
		// The old encoding fills bytes, and writes numbers, from the highest bit down.
		to := bit/width*width + width - 1 - bit%width
		out[to>>3] |= src[bit>>3] >> (7 - bit&7) & 1 << (to & 7)
	}
	return runs[:len(runs)+size], src[size:], nil
}

// CutSized splits off the bytes that follow their four-byte length.
func CutSized(data []byte) (sized, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, ErrShort
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}
