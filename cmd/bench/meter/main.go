// Command meter runs a program and writes what it cost to a file: nanoseconds of
// CPU time, then bytes of peak memory.
//
//	meter FILE PROGRAM [ARGUMENT...]
//
// It is a program of its own because Linux starts a child's peak memory at that
// of its parent, so the parent must be small.
package main

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
)

func main() {
	status, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "meter:", err)
		status = 125
	}
	os.Exit(status)
}

func run(args []string) (status int, err error) {
	if len(args) < 2 {
		return 0, fmt.Errorf("got %q, want a file and a program", args)
	}
	cmd := exec.Command(args[1], args[2:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if err := adoptOrphans(); err != nil {
		return 0, err
	}
	defer endOrphans()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	go func() {
		for received := range signals {
			_ = cmd.Process.Signal(received) // it may just have ended
		}
	}()
	if err := cmd.Wait(); cmd.ProcessState == nil {
		return 0, err
	}
	state := cmd.ProcessState
	cost := fmt.Appendf(nil, "%d %d", state.UserTime()+state.SystemTime(), peak(state))
	return state.ExitCode(), os.WriteFile(args[0], cost, 0o600)
}
