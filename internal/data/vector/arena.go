package vector

import (
	"unsafe"

	"github.com/tenon-sql/tenon/internal/base/memory"
)

const (
	firstArenaBlock   = 256
	largestArenaBlock = 256 << 10
)

// arena hands out string bytes from blocks. Full blocks live for as long as strings point into them.
type arena struct{ block []byte }

func (a *arena) recycle() { a.block = a.block[:0] }

func (a *arena) alloc(n int) []byte {
	if n > cap(a.block)-len(a.block) {
		a.block = memory.Make[byte](max(n, min(2*cap(a.block), largestArenaBlock), firstArenaBlock))[:0]
	}
	start := len(a.block)
	a.block = a.block[:start+n]
	return a.block[start : start+n : start+n]
}

// Alloc returns n bytes that last until v's next Reset, to be filled and passed to View.
func (v *Vector) Alloc(n int) []byte { return v.own.arena.alloc(n) }

// Keep returns a copy of s that lasts until v's next Reset.
func (v *Vector) Keep(s string) string {
	kept := v.Alloc(len(s))
	copy(kept, s)
	return View(kept)
}

// View returns b as a string without copying it. The string changes if b does.
func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// ViewBytes returns s as bytes without copying it. They must not be written to.
func ViewBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
