//go:build !windows

package host

import "syscall"

// Detached makes a child independent of this process's terminal.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
