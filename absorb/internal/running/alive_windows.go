package running

import (
	"time"

	"golang.org/x/sys/windows"
)

// A process that has ended can still be opened while anyone holds its handle.
func (c Claim) alive() bool {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(c.PID))
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	const stillActive = 259
	var code uint32
	var created, unused windows.Filetime
	return windows.GetExitCodeProcess(handle, &code) == nil && code == stillActive &&
		windows.GetProcessTimes(handle, &created, &unused, &unused, &unused) == nil &&
		c.follows(time.Unix(0, created.Nanoseconds()))
}
