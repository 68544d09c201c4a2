package provider

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"syscall"

	"session-absorb/absorb/host"
	"session-absorb/absorb/plain"
)

// Run runs a CLI to its end on the given input, and returns what it printed,
// also when it fails. If ctx ends first, the error wraps ctx's.
func Run(ctx context.Context, env host.Env, input string, argv ...string) ([]byte, error) {
	cmd, err := env.Command(ctx, argv...)
	if err != nil {
		return nil, err
	}
	// Killed outright, a CLI leaves its lock files and sockets behind.
	cmd.Cancel = func() error {
		if cmd.Process.Signal(syscall.SIGTERM) != nil {
			return cmd.Process.Kill()
		}
		return nil
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	switch err := cmd.Run(); {
	case err == nil, ctx.Err() == nil && cmd.ProcessState != nil && cmd.ProcessState.Success():
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return stdout.Bytes(), fmt.Errorf("%s was stopped: %w", argv[0], ctx.Err())
	default:
		// Whole lines, so that no secret is cut before it is masked.
		const kept = 8
		lines := strings.Split(strings.TrimSpace(plain.Clean(stderr.String())), "\n")
		complaint := strings.Join(strings.Fields(strings.Join(lines[max(len(lines)-kept, 0):], " ")), " ")
		return stdout.Bytes(), fmt.Errorf("%s failed (%w): %s", argv[0], err, complaint)
	}
}
