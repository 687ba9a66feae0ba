// Package faultfs is a spill.FS in memory that fails on demand, for tests.
package faultfs

import (
	"errors"
	"io"
	"io/fs"
	"sync"
	"sync/atomic"

	"github.com/tenon-sql/tenon/internal/exec/spill"
)

// The errors that are injected.
var (
	ErrInjected = errors.New("injected fault")
	ErrDiskFull = errors.New("no space left on device")
)

// FS injects the faults that its fields ask for. The zero value never fails. Calls are counted from 1.
type FS struct {
	FailCreate bool
	// Capacity, if positive, is the number of bytes that can be written before the disk is full.
	Capacity int64
	// FailWrite and FailRead name the call that fails, and DamageRead the one that returns a changed byte.
	FailWrite, FailRead, DamageRead int64

	open, writes, reads, written atomic.Int64
}

// Open returns the number of files that have not been closed.
func (f *FS) Open() int64 { return f.open.Load() }

// Writes returns the number of writes so far.
func (f *FS) Writes() int64 { return f.writes.Load() }

// Reads returns the number of reads so far.
func (f *FS) Reads() int64 { return f.reads.Load() }

// CreateTemp implements spill.FS.
func (f *FS) CreateTemp(string) (spill.Handle, error) {
	if f.FailCreate {
		return nil, ErrInjected
	}
	f.open.Add(1)
	return &file{faults: f}, nil
}

type file struct {
	faults *FS
	mutex  sync.Mutex
	data   []byte
	closed bool
}

func (f *file) WriteAt(p []byte, offset int64) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch {
	case f.closed:
		return 0, fs.ErrClosed
	case f.faults.writes.Add(1) == f.faults.FailWrite:
		return 0, ErrInjected
	case f.faults.Capacity > 0 && f.faults.written.Add(int64(len(p))) > f.faults.Capacity:
		return 0, ErrDiskFull
	}
	if missing := int(offset) + len(p) - len(f.data); missing > 0 {
		f.data = append(f.data, make([]byte, missing)...)
	}
	return copy(f.data[offset:], p), nil
}

func (f *file) ReadAt(p []byte, offset int64) (int, error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	call := f.faults.reads.Add(1)
	switch {
	case f.closed:
		return 0, fs.ErrClosed
	case call == f.faults.FailRead:
		return 0, ErrInjected
	case int(offset)+len(p) > len(f.data):
		return 0, io.ErrUnexpectedEOF
	}
	n := copy(p, f.data[offset:])
	if call == f.faults.DamageRead && n > 0 {
		p[n/2] ^= 1
	}
	return n, nil
}

func (f *file) Close() error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.closed {
		return fs.ErrClosed
	}
	f.closed, f.data = true, nil
	f.faults.open.Add(-1)
	return nil
}
