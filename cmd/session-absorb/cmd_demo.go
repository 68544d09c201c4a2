package main

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/host"
	"session-absorb/cmd/session-absorb/internal/sample"
)

func (a *app) demoCommand() *cli.Command {
	return &cli.Command{
		Name:            "demo",
		Usage:           "run a command on five sample sessions, in a temporary home folder",
		ArgsUsage:       "[COMMAND]",
		Description:     example("sa demo", "sa demo search lease expires", "sa demo web"),
		SkipFlagParsing: true,
		Action:          func(c *cli.Context) error { return a.demo(c.Context, c.Args().Slice()) },
	}
}

func (a *app) demo(ctx context.Context, args []string) error {
	home, err := os.MkdirTemp(a.env.TempDir(), "sa-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	demo := a.invocation
	demo.outside = &a.env
	if demo.env, err = a.sampleEnv(ctx, host.Real(home)); err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"here"}
		defer a.say("\nThat was a sample session. " +
			`Put "demo" before any command to try it on the sample, as in "sa demo list".`)
	}
	err = execute(ctx, demo, args)
	if errors.Is(err, host.ErrNotInstalled) {
		return errors.New(`the demo starts no other program, and this command needs one. ` +
			`Run it without "demo", on a session of your own`)
	}
	return err
}

// sampleEnv has no PATH, so that no real CLI is ever started on the sample.
func (a *app) sampleEnv(ctx context.Context, home string) (host.Env, error) {
	env := host.At(home, "TMPDIR="+home)
	env.Dir = sample.Project(home)
	for _, name := range []string{"TERM", "COLORTERM", "COLORFGBG", "NO_COLOR", "FORCE_COLOR", "LANG"} {
		if value := a.env.Get(name); value != "" {
			env.Vars = append(env.Vars, name+"="+value)
		}
	}
	if err := sample.Write(home, env.Now()); err != nil {
		return env, err
	}
	for _, args := range [][]string{
		{"db"}, // gives each session its alias
		{
			"handoff", "--session", "Order history",
			"--done", "API routes", "--pending", "frontend wiring", "--blocked", "Stripe key",
		},
	} {
		if err := execute(ctx, invocation{env: env, stdout: io.Discard, stderr: a.stderr}, args); err != nil {
			return env, err
		}
	}
	return env, nil
}
