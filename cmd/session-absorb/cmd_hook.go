package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/hooks"
)

const hookName = "hook"

// hookCommand only describes the command. A hook runs on every prompt and must
// not fail even on a wrong flag, so run hands it to runHook before any parsing.
func (a *app) hookCommand() *cli.Command {
	return &cli.Command{
		Name: hookName, Usage: "for the CLIs to call: answer the hook payload on standard input",
		ArgsUsage:   "session-start|prompt|edit",
		Description: example(`echo '{"session_id":"ID","cwd":"/src/shop"}' | sa hook session-start --source claude`),
		Flags:       []cli.Flag{textFlag("source", "the `CLI` that calls")},
		Action: func(c *cli.Context) error {
			runHook(c.Context, a.invocation, append(c.Args().Slice(), "--source", c.String("source")))
			return nil
		},
	}
}

func isHookCall(args []string) bool {
	return len(args) > 1 && args[0] == hookName && !slices.ContainsFunc(args, isHelp)
}

func runHook(ctx context.Context, in invocation, args []string) {
	var event, source string
	for i := 0; i < len(args); i++ {
		switch value, attached := strings.CutPrefix(args[i], "--source="); {
		case attached:
			source = value
		case args[i] == "--source" && i+1 < len(args):
			i++
			source = args[i]
		case event == "" && !strings.HasPrefix(args[i], "-"):
			event = args[i]
		}
	}
	cli := session.Source(strings.ToLower(source))
	reply := hooks.Run(ctx, in.env, provider.Event(event), cli, in.stdin, runForChat)
	if _, err := in.stdout.Write(reply); err != nil {
		hooks.Log(in.env, fmt.Errorf("cannot answer the %s hook: %w", event, err))
	}
}
