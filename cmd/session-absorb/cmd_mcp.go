package main

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/mcp"
)

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name:        "mcp",
		Usage:       "serve the reading and handoff commands to an agent, over MCP on stdio",
		Description: example("sa install --mcp"),
		Action: func(c *cli.Context) error {
			server := mcp.NewServer(buildVersion(), a.lib.CLIs())
			a.addTools(server)
			return server.Serve(c.Context, a.stdin, a.stdout)
		},
	}
}

// handler runs a tool as a command of its own. Nothing is kept between calls, since the
// server outlives /clear and the caller changes with it.
func handler[Input any](a *app, tool func(*app, context.Context, Input) error) mcp.Handler[Input] {
	return func(ctx context.Context, caller session.Key, input Input) mcp.Reply {
		var output, messages strings.Builder
		call := &app{invocation: invocation{
			env:    a.env.Without("FORCE_COLOR"),
			stdin:  strings.NewReader(""),
			stdout: &output,
			stderr: &messages,
			caller: caller,
		}}
		call.openLibrary(absorb.Options{Caller: caller, Warn: call.warn})
		defer call.close()
		status := report(&messages, tool(call, ctx, input))
		return mcp.Reply{Text: messages.String() + output.String(), Failed: status == exitFailure}
	}
}
