// Package spill keeps batches in temporary storage when they do not fit in memory.
package spill

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/data/types"
)

// ErrClosed reports the use of a Dir or a File after its Close.
var ErrClosed = errors.New("spill file is closed")

// Dir is the temporary storage of one query. All its Files share one file of the operating system,
// which exists only while it holds a block, and the space of a closed File is used again.
type Dir struct {
	parent string
	fs     FS
	// longWrite lets one goroutine at a time encode a row of many megabytes.
	longWrite sync.Mutex

	mutex  sync.Mutex
	handle Handle
	end    int64
	live   int               // extents in use
	free   map[int64][]int64 // the offsets of unused extents, by size
	closed bool
}

// NewDir returns storage under parent, or under the system's temporary folder if parent is empty.
// A nil fs is the operating system's. Nothing is created before the first write.
func NewDir(parent string, fs FS) *Dir {
	if fs == nil {
		fs = OS{}
	}
	return &Dir{parent: parent, fs: fs}
}

// Create returns an empty File for batches of the given columns. Spilled, if not nil, counts the bytes written.
func (d *Dir) Create(columns []types.Type, spilled *atomic.Int64) (*File, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return nil, ErrClosed
	}
	return &File{dir: d, columns: columns, spilled: spilled}, nil
}

// Close frees the space of all the Files, closed or not.
func (d *Dir) Close() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.closed = true
	return d.dropHandle()
}

func (d *Dir) dropHandle() error {
	handle := d.handle
	d.handle, d.end, d.live, d.free = nil, 0, 0, nil
	if handle == nil {
		return nil
	}
	return d.describe("close", handle.Close())
}

// extentSize rounds a block's size up to four significant bits, so that a freed extent fits later blocks.
func extentSize(bytes int) int64 {
	step := int64(1) << max(0, bits.Len(uint(bytes))-4)
	return (int64(bytes) + step - 1) / step * step
}

// allocate finds room for a block.
func (d *Dir) allocate(bytes int) (Handle, int64, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed {
		return nil, 0, ErrClosed
	}
	if d.handle == nil {
		handle, err := d.fs.CreateTemp(d.parent)
		if err != nil {
			return nil, 0, d.describe("create", err)
		}
		d.handle, d.free = handle, map[int64][]int64{}
	}
	d.live++
	size := extentSize(bytes)
	if offsets := d.free[size]; len(offsets) > 0 {
		d.free[size] = offsets[:len(offsets)-1]
		return d.handle, offsets[len(offsets)-1], nil
	}
	d.end += size
	return d.handle, d.end - size, nil
}

func (d *Dir) release(blocks ...block) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closed || len(blocks) == 0 {
		return nil
	}
	if d.live -= len(blocks); d.live == 0 {
		return d.dropHandle()
	}
	for _, b := range blocks {
		size := extentSize(b.bytes)
		d.free[size] = append(d.free[size], b.offset)
	}
	return nil
}

// describe says where a failure happened, so that the user knows which disk to look at.
func (d *Dir) describe(action string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot %s a spill file in %s: %w", action, cmp.Or(d.parent, os.TempDir()), err)
}
