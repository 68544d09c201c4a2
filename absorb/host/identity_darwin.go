package host

import (
	"fmt"
	"syscall"
)

func fileIdentity(path string) (string, bool) {
	var info syscall.Stat_t
	if err := syscall.Stat(path, &info); err != nil {
		return "", false
	}
	return fmt.Sprintf("%d@%d.%d", info.Ino, info.Birthtimespec.Sec, info.Birthtimespec.Nsec), true
}
