package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/termtext"
)

// Run runs a CLI to its end on the given input, and returns what it printed,
// also when it fails. If ctx ends first, the error wraps ctx's.
func Run(ctx context.Context, env host.Env, input string, argv ...string) ([]byte, error) {
	cmd, err := env.Command(ctx, argv...)
	if err != nil {
		return nil, err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	switch err := cmd.Run(); {
	case err == nil, ctx.Err() == nil && cmd.ProcessState != nil && cmd.ProcessState.Success():
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return stdout.Bytes(), fmt.Errorf("%s was stopped: %w", argv[0], ctx.Err())
	default:
		// Whole lines, so that no secret is cut before it is masked.
		const kept = 8
		lines := strings.Split(strings.TrimSpace(termtext.Clean(stderr.String())), "\n")
		complaint := strings.Join(strings.Fields(strings.Join(lines[max(len(lines)-kept, 0):], " ")), " ")
		return stdout.Bytes(), fmt.Errorf("%s failed (%w): %s", argv[0], err, complaint)
	}
}

// Answer concludes a Questioner's run. What the CLI itself complained of says
// more than its exit status.
func Answer(program, answer, complaint string, err error) (string, error) {
	stopped := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	answer = jsonl.Valid(strings.TrimSpace(answer))
	switch {
	case complaint != "" && !stopped:
		return "", fmt.Errorf("%s failed: %s", program, complaint)
	case err != nil:
		return "", err
	case answer == "":
		return "", fmt.Errorf("%s gave no answer. Try again, or ask without --live", program)
	}
	return answer, nil
}

// InFolder returns env for a CLI that runs in dir, or at home if dir is gone. A
// relative path in the variable that names its store keeps its meaning.
func InFolder(env host.Env, dir, storeVariable string) host.Env {
	if store := env.Get(storeVariable); store != "" && !filepath.IsAbs(store) {
		env = env.With(storeVariable + "=" + env.Abs(store))
	}
	env.Dir = dir
	if host.RequireFolder(dir) != nil {
		env.Dir = env.Home
	}
	return env
}
