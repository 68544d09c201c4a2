//go:build !windows

package main

import (
	"os"
	"runtime"
	"syscall"
)

func peak(state *os.ProcessState) int {
	size := int(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS == "darwin" {
		return size
	}
	return size * 1024
}
