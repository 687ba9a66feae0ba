package spill

import (
	"errors"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/klauspost/compress/s2"
	"github.com/zeebo/xxh3"

	"github.com/tenon-sql/tenon/internal/base/memory"
	"github.com/tenon-sql/tenon/internal/data/types"
	"github.com/tenon-sql/tenon/internal/data/vector"
)

// ErrDamaged reports that a block read back is not the one that was written.
var ErrDamaged = errors.New("the data is damaged: its checksum does not match")

// File is a list of batches on disk, in blocks.
type File struct {
	// Plain, if it is set before the first Write, leaves the blocks uncompressed.
	Plain bool

	dir     *Dir
	columns []types.Type
	spilled *atomic.Int64

	mutex       sync.Mutex
	handle      Handle
	blocks      []block
	rows        int64
	memoryBytes int64
	closed      bool
}

type block struct {
	offset   int64
	bytes    int
	checksum uint64
	end      int64 // the rows up to and in this block
}

// Buffer is the memory that ReadBlock reads into. The zero value is ready, and it may serve any File.
type Buffer struct {
	raw, compressed []byte
	batch           *vector.Batch
}

var writeBuffers = sync.Pool{New: func() any { return new(Buffer) }}

// blockBytes bounds the strings and lists of a block, as a merge holds a block of each of many files.
const blockBytes = vector.BatchBytes / 2

// Write adds b as one block, or as several if its rows are long. Goroutines may call it at the same time.
func (f *File) Write(b *vector.Batch) error { return b.EachUnshared(blockBytes, f.writeBlock) }

func (f *File) writeBlock(b *vector.Batch) error {
	if b.Len == 1 && b.Payload() > 4*blockBytes {
		f.dir.longWrite.Lock()
		defer f.dir.longWrite.Unlock()
	}
	scratch := writeBuffers.Get().(*Buffer)
	defer writeBuffers.Put(scratch)
	scratch.raw = encodeBatch(scratch.raw[:0], b)
	data := scratch.raw
	if !f.Plain {
		if s2.MaxEncodedLen(len(data)) < 0 {
			return f.dir.describe("write", s2.ErrTooLarge)
		}
		scratch.compressed = s2.Encode(scratch.compressed[:cap(scratch.compressed)], data)
		data = scratch.compressed
	}

	handle, offset, err := f.dir.allocate(len(data))
	if err != nil {
		return err
	}
	written := block{offset: offset, bytes: len(data), checksum: xxh3.Hash(data)}
	if _, err = handle.WriteAt(data, offset); err == nil {
		err = f.record(handle, written, b.Len, b.Bytes())
	}
	if err != nil {
		return errors.Join(f.dir.describe("write", err), f.dir.release(written))
	}
	if f.spilled != nil {
		f.spilled.Add(int64(len(data)))
	}
	return nil
}

func (f *File) record(handle Handle, written block, rows int, memoryBytes int64) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.closed {
		return ErrClosed
	}
	f.rows += int64(rows)
	written.end = f.rows
	f.handle, f.blocks = handle, append(f.blocks, written)
	f.memoryBytes += memoryBytes
	return nil
}

// Rows returns the number of rows written.
func (f *File) Rows() int64 {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.rows
}

// Locate returns the block that holds a row, and the rows at which that block starts and ends.
func (f *File) Locate(row int64) (block int, first, end int64) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if block = sort.Search(len(f.blocks), func(i int) bool { return f.blocks[i].end > row }); block > 0 {
		first = f.blocks[block-1].end
	}
	return block, first, f.blocks[block].end
}

// Blocks returns the number of blocks written.
func (f *File) Blocks() int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.blocks)
}

// MemoryBytes returns the sum of Batch.Bytes over the batches written.
func (f *File) MemoryBytes() int64 {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.memoryBytes
}

// ReadBlock returns the i-th block written, with flat columns. It lasts until the next use of into.
// Goroutines with buffers of their own may read at the same time.
func (f *File) ReadBlock(i int, into *Buffer) (*vector.Batch, error) {
	if err := f.load(i, into); err != nil {
		return nil, f.dir.describe("read", err)
	}
	hasType := func(col *vector.Vector, t types.Type) bool { return col.Type.SameShape(t) }
	if into.batch == nil || !slices.EqualFunc(into.batch.Cols, f.columns, hasType) {
		into.batch = vector.NewBatch(f.columns)
	}
	decodeBatch(into.raw, into.batch)
	return into.batch, nil
}

func (f *File) load(i int, into *Buffer) error {
	f.mutex.Lock()
	handle, blocks, closed := f.handle, f.blocks, f.closed
	f.mutex.Unlock()
	if closed {
		return ErrClosed
	}
	stored := &into.compressed
	if f.Plain {
		stored = &into.raw
	}
	*stored = memory.Resize(*stored, blocks[i].bytes)
	if n, err := handle.ReadAt(*stored, blocks[i].offset); n < blocks[i].bytes {
		return err
	}
	if xxh3.Hash(*stored) != blocks[i].checksum {
		return ErrDamaged
	}
	var err error
	if !f.Plain {
		into.raw, err = s2.Decode(into.raw[:cap(into.raw)], into.compressed)
	}
	return err
}

// Close frees the File's space. A second call does nothing.
func (f *File) Close() error {
	f.mutex.Lock()
	blocks := f.blocks
	f.blocks, f.closed = nil, true
	f.mutex.Unlock()
	return f.dir.release(blocks...)
}
