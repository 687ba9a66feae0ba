package memory

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const hugePageBytes = 2 << 20

// adviseHugePages marks the huge pages that a range of the heap touches. It is only advice, so failure is ignored.
func adviseHugePages(start unsafe.Pointer, bytes uintptr) {
	from := uintptr(start) &^ (hugePageBytes - 1)
	to := (uintptr(start) + bytes + hugePageBytes - 1) &^ (hugePageBytes - 1)
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, from, to-from, unix.MADV_HUGEPAGE)
}
