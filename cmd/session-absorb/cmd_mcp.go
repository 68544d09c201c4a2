package main

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"session-absorb/absorb/session"
	"session-absorb/cmd/session-absorb/internal/mcp"
)

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Usage: "serve list, digest, ask, search, show, inbox, handoff and ack to an agent, over MCP on stdio",
		Description: example("sa install --mcp"),
		Action: func(c *cli.Context) error {
			server := mcp.Server{Version: buildVersion(), Run: func(ctx context.Context, caller session.Key, args []string) (string, bool) {
				var output, messages strings.Builder
				status := run(ctx, invocation{env: a.env, stdin: strings.NewReader(""), stdout: &output, stderr: &messages, caller: caller}, args)
				return messages.String() + output.String(), status == exitFailure
			}}
			a.env = a.env.Without("FORCE_COLOR")
			for _, p := range a.lib.Providers() {
				server.CLIs = append(server.CLIs, p.CLI())
			}
			return server.Serve(c.Context, a.stdin, a.stdout)
		},
	}
}
