package storage

import "golang.org/x/sys/unix"

// mountOf tells apart two mounts of one device, which no rename crosses. It is zero on an old kernel.
func mountOf(path string) uint64 {
	var stat unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_MNT_ID, &stat) != nil || stat.Mask&unix.STATX_MNT_ID == 0 {
		return 0
	}
	return stat.Mnt_id
}
