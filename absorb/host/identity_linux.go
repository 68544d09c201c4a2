package host

import (
	"fmt"

	"golang.org/x/sys/unix"
)

func fileIdentity(path string) (string, bool) {
	var info unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_INO|unix.STATX_BTIME, &info)
	if err != nil || info.Mask&unix.STATX_BTIME == 0 {
		return "", false
	}
	return fmt.Sprintf("%d@%d.%d", info.Ino, info.Btime.Sec, info.Btime.Nsec), true
}
