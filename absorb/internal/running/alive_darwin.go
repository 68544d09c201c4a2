package running

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

func (c Claim) alive() bool {
	if err := unix.Kill(c.PID, 0); err != nil && !errors.Is(err, unix.EPERM) {
		return false
	}
	info, err := unix.SysctlKinfoProc("kern.proc.pid", c.PID) // a sandbox may refuse it
	return err != nil || c.follows(time.Unix(info.Proc.P_starttime.Unix()))
}
