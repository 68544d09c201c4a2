//go:build !linux && !darwin && !windows

package running

import (
	"errors"
	"syscall"
)

func (c Claim) alive() bool {
	err := syscall.Kill(c.PID, 0)
	return err == nil || errors.Is(err, syscall.EPERM)
}
