// Package stack grows the main goroutine's stack in one step. Otherwise it is copied
// several times, each from deep within a library's set-up or SQLite, and every copy
// pages in the tables that describe those calls.
//
// It imports next to nothing, so that it is initialised before those libraries.
package stack

import "runtime"

func init() { grow(false) }

//go:noinline
func grow(use bool) {
	if use {
		var room [100 << 10]byte
		runtime.KeepAlive(&room)
	}
}
