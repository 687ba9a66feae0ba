package parquet

import (
	"math/bits"
	"sync"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/table/parquet/codec"
	"github.com/tenon-sql/tenon/internal/table/parquet/packed"
)

// Buffers come in four sizes for each power of two, so that little of one is wasted.
const (
	sizeStepBits   = 2
	smallestBuffer = 4 << 10
)

// idleBuffers passes buffers from one scan to the next: touching fresh memory costs about as much as decoding into it.
var idleBuffers [64 << sizeStepBits]sync.Pool

// buffer is reusable bytes. The zero value is empty.
type buffer struct{ held *[]byte }

// sizeClass returns the pool for buffers of at least size bytes, and the size that they have.
func sizeClass(size int) (class, rounded int) {
	last := max(size, smallestBuffer) - 1
	shift := bits.Len(uint(last)) - 1 - sizeStepBits
	return shift<<sizeStepBits + last>>shift, (last>>shift + 1) << shift
}

// sized returns size bytes of unspecified contents, with packed.Padding behind them.
func (b *buffer) sized(size int) []byte {
	if b.held == nil || len(*b.held) < size+packed.Padding {
		b.free()
		class, rounded := sizeClass(size + packed.Padding)
		if b.held, _ = idleBuffers[class].Get().(*[]byte); b.held == nil {
			fresh := memory.Make[byte](rounded)
			b.held = &fresh
		}
	}
	return (*b.held)[:size]
}

func (b *buffer) free() {
	if b.held != nil {
		class, _ := sizeClass(len(*b.held))
		idleBuffers[class].Put(b.held)
		b.held = nil
	}
}

// scratch is what the columns of one reader share. Nothing in it lasts beyond the call that fills it.
type scratch struct {
	codec                       codec.Decoder
	stored, dictionary          buffer
	codes, spread, indexes, all []int32
	ints                        []int64
	nulls                       []bool
	// pages is the one thing that lasts, for a row group.
	pages pageAccount
}

func (s *scratch) free() {
	s.stored.free()
	s.dictionary.free()
}

// room resizes a scratch slice to n elements, with the spare ones that spreading needs.
func room[T any](s *[]T, n int) []T {
	*s = memory.Resize(*s, n+packed.SpareElements)
	return (*s)[:n]
}
