//go:build darwin || windows

package running

import "time"

// follows reports whether a process that started then can have made the claim.
func (c Claim) follows(started time.Time) bool {
	const slack = 5 * time.Second // the clock may have been set back a little
	return c.Made == 0 || started.Before(time.UnixMilli(c.Made).Add(slack))
}
