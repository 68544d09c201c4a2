package host

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// Detached makes a child independent of this process's terminal. It gets a hidden
// console: with none, each program that it ran would open a window.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW}
}
