// Package packed decodes Parquet's encodings: runs of bit-packed or repeated numbers, NULL bitmaps and deltas.
package packed

import (
	"encoding/binary"
	"errors"
)

// Padding is how many bytes of capacity must follow any input, so that loads need not stop at its end.
const Padding = 64

// SpareElements is how many elements of capacity must follow the values that are spread over rows.
const SpareElements = 8

// MaxWidth is the most bits that a number in a run can have.
const MaxWidth = 32

// ErrShort says that encoded data ends too soon or is malformed.
var ErrShort = errors.New("a page holds fewer values than it should")

// Runs reads the RLE and bit-packing hybrid. Reads may skip ahead, and may go back cheaply as far as
// the first read since Forget.
type Runs struct {
	data      []byte
	width     int
	run, mark run
	marked    bool
}

// run holds the numbers from start up to end.
type run struct {
	start, end int
	// bits is where the packed numbers start in the data, or repeated if they are all value.
	bits  int
	value int32
	next  int // where the next run starts in the data
}

const repeated = -1

// Reset starts on data, whose numbers have at most MaxWidth bits.
func (r *Runs) Reset(data []byte, width int) {
	*r = Runs{data: data[: len(data) : len(data)+Padding], width: width}
}

// Forget says that what lies before the next read will not be read again.
func (r *Runs) Forget() { r.marked = false }

func (r *Runs) advance() bool {
	at := r.run.next
	if at >= len(r.data) {
		return false
	}
	header, size := uint64(r.data[at]), 1
	if header >= 0x80 {
		if header, size = binary.Uvarint(r.data[at:]); size <= 0 || header>>32 != 0 {
			return false
		}
	}
	at += size
	count := int(header >> 1)
	r.run.start = r.run.end
	if header&1 == 0 {
		r.run.bits, r.run.next = repeated, at+(r.width+7)>>3
		r.run.value = int32(binary.LittleEndian.Uint32(r.data[at:at+4]) & uint32(uint64(1)<<((r.width+7)&^7)-1))
		if r.run.next > len(r.data) {
			return false
		}
		r.run.end += count
		return true
	}
	r.run.bits, r.run.next = at, at+count*r.width
	if r.run.next > len(r.data) {
		// Some writers leave out the padding of the last group.
		r.run.end += (len(r.data) - at) * 8 / r.width
	} else {
		r.run.end += count * 8
	}
	return true
}

// seek moves to the run that holds the number at index.
func (r *Runs) seek(index int) bool {
	if index < r.run.start {
		if r.run = r.mark; index < r.run.start {
			r.run = run{}
		}
	}
	for index >= r.run.end {
		if !r.advance() {
			return false
		}
	}
	if !r.marked {
		r.mark, r.marked = r.run, true
	}
	return true
}

// Read fills dst with the numbers from index from onwards.
func (r *Runs) Read(dst []int32, from int) error {
	for len(dst) > 0 {
		if !r.seek(from) {
			return ErrShort
		}
		n := min(len(dst), r.run.end-from)
		if r.run.bits == repeated {
			fill(dst[:n], r.run.value)
		} else {
			unpack(dst[:n], r.data[r.run.bits:], from-r.run.start, r.width)
		}
		if dst, from = dst[n:], from+n; len(dst) > 0 {
			written, next := expandRuns(dst, r.data, r.run.next, r.width)
			dst, from = dst[written:], from+written
			r.run = run{start: from, end: from, next: next}
		}
	}
	return nil
}

// Pick sets dst[i] to the number at index indexes[i]+shift. The indexes must not descend.
func (r *Runs) Pick(dst, indexes []int32, shift int) error {
	dst = dst[:len(indexes)]
	data, width, mask := r.data[:cap(r.data)], r.width, uint64(1)<<r.width-1
	for i := 0; i < len(indexes); {
		if !r.seek(int(indexes[i]) + shift) {
			return ErrShort
		}
		end := r.run.end - shift
		if r.run.bits == repeated {
			for value := r.run.value; i < len(indexes) && int(indexes[i]) < end; i++ {
				dst[i] = value
			}
			continue
		}
		origin := r.run.bits*8 + (shift-r.run.start)*width
		for ; i < len(indexes) && int(indexes[i]) < end; i++ {
			bit := origin + int(indexes[i])*width
			dst[i] = int32(load64(data, bit>>3) >> (bit & 7) & mask)
		}
	}
	return nil
}

func load64(data []byte, at int) uint64 { return binary.LittleEndian.Uint64(data[at : at+8]) }
