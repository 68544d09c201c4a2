package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/session"
)

func (b *bench) mcpJobs() []job {
	tool := func(name, arguments, want string, first func(context.Context) error) job {
		request := fmt.Sprintf(`"method":"tools/call","params":{"name":%q,"arguments":%s}`, name, arguments)
		return job{name: "MCP: `" + name + "`", call: call{argv: sa("mcp"), talk: mcpClient(request), want: []string{want}}, first: first}
	}
	return []job{
		{name: "MCP: start and list the tools", call: call{argv: sa("mcp"), talk: mcpClient(`"method":"tools/list"`), want: []string{`"digest"`}}},
		tool("list", `{}`, "1. ", b.listed),
		tool("digest", fmt.Sprintf(`{"session":%q}`, b.probes[0].ID), session.QuoteNotice, b.listed),
		tool("inbox", `{}`, "frontend wiring", b.handedOff),
	}
}

// mcpClient starts a session, makes one request and times its answer.
func mcpClient(request string) talk {
	return func(cmd *exec.Cmd) (result []byte, wait time.Duration, err error) {
		requests, inErr := cmd.StdinPipe()
		stdout, outErr := cmd.StdoutPipe()
		if err := errors.Join(inErr, outErr); err != nil {
			return nil, 0, err
		}
		if err := cmd.Start(); err != nil {
			return nil, 0, err
		}
		defer func() { _ = requests.Close() }() // which ends the server
		replies := bufio.NewReader(stdout)
		exchange := func(lines string) ([]byte, error) {
			if _, err := fmt.Fprintln(requests, lines); err != nil {
				return nil, err
			}
			for {
				reply, err := replies.ReadBytes('\n')
				switch {
				case err != nil:
					return nil, err
				case gjson.GetBytes(reply, "error").Exists() || gjson.GetBytes(reply, "result.isError").Bool():
					return nil, fmt.Errorf("the server replied %.300s", reply)
				case gjson.GetBytes(reply, "result").Exists():
					return reply, nil
				}
			}
		}
		_, err = exchange(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"0"}}}`)
		if err != nil {
			return nil, 0, err
		}
		start := time.Now()
		result, err = exchange(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":2,` + request + `}`)
		return result, time.Since(start), err
	}
}
