package lanes

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT

// Each of these takes a dst that is not empty, and whole blocks of 64 values.

//go:noescape
func withinAVX2(dst []uint64, values []int64, low int64, span uint64)

//go:noescape
func lessAVX2(dst []uint64, a, b []int64)

//go:noescape
func equalAVX2(dst []uint64, a, b []int64)

//go:noescape
func packAVX2(dst []uint64, flags []bool)

//go:noescape
func lookupSmallAVX2(dst []uint64, codes []int32, set *[4]uint64)

//go:noescape
func lookupAVX2(dst []uint64, codes []int32, set []uint64)

//go:noescape
func mayContainAVX2(dst []uint64, strs []string, part string)

//go:noescape
func positionsAVX2(dst []int32, words []uint64, table *[256][8]uint8) int

// The products of these two are right only if all the factors fit in 32 bits.

//go:noescape
func linearAVX2(dst, a, b []int64, timesA, timesB int64) (spreadA, spreadB uint64)

//go:noescape
func productAVX2(dst, a, b []int64) (spreadA, spreadB uint64)
