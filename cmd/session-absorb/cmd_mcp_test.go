package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"session-absorb/absorb/host"
	"session-absorb/absorb/redact/redacttest"
	"session-absorb/cmd/session-absorb/internal/mcp"
	"session-absorb/cmd/session-absorb/internal/sample"
)

func TestMCPTools(t *testing.T) {
	env := host.At(t.TempDir())
	env.Dir = sample.Project(env.Home)
	if err := sample.Write(env.Home, time.Now()); err != nil {
		t.Fatal(err)
	}
	err := addExchange(env.Home, "long", "/elsewhere", time.Now(),
		redacttest.Planted()+strings.Repeat("\nmäny words", 9000))
	if err != nil {
		t.Fatal(err)
	}
	client := serveMCP(t, env)
	asCodex := sdk.Meta{"threadId": "019e82f1-4a10-7c30-b803-25309161a002"}
	for _, c := range []struct {
		tool, input string
		meta        sdk.Meta
		want        string
		failed      bool
	}{
		{"list", `{"cwd": "."}`, asCodex, "Time each invoice send — ~/src/tallybird, 1 h ago, idle *self*", false},
		{"digest", `{}`, asCodex, "ALSO CHANGED BY TALL01 (this session)", false},
		{"ask", `{"question": "--no-redact lease expires"}`, nil, "lease expires after 30 s", false},
		{"search", `{"query": "time zone", "source": "codex", "since": "7d"}`, nil, "local midnight", false},
		{"search", `{"query": "kubernetes"}`, nil, "nothing found", false},
		{"show", `{"session": "long", "turn": "1"}`, nil, "[Cut here: ", false},
		{"handoff", `{"pending": ["--launch"], "target_cli": "claude"}`, asCodex, "Handoff 1 is saved", false},
		{"inbox", `{}`, nil, "- Pending: --launch", false},
		{"inbox", `{"id": 1}`, nil, "# What to do first", false},
		{"ack", `{"id": 1, "note": "seen"}`, nil, "is acknowledged", false},
		{"status", `{}`, nil, "FAIL go test ./worker", false},
		{"status", `{"when": "7d", "all_projects": true}`, nil, "Order history API", false},
		{"status", `{"when": "soon"}`, nil, "is not a time", true},
		{"list", `{"limit": -1}`, nil, "Give a number from 1", true},
		{"digest", `{"budget": 1}`, nil, "at least 500", true},
	} {
		result, err := client.CallTool(t.Context(),
			&sdk.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.input), Meta: c.meta})
		if err != nil {
			t.Fatal(c.tool, err)
		}
		text := result.Content[0].(*sdk.TextContent).Text
		if !strings.Contains(text, c.want) || result.IsError != c.failed || len(text) > mcp.MaxReply ||
			len(redacttest.Leaks(text)) > 0 {
			t.Errorf("%s %s: want %q, got %.2000s", c.tool, c.input, c.want, text)
		}
	}
}

func TestTheMCPCallerFollowsAClear(t *testing.T) {
	env := host.At(t.TempDir(), "CLAUDECODE=1", "CLAUDE_CODE_SESSION_ID=old")
	env.ParentPID = os.Getpid()
	register := func(id, prompt string) {
		registration := fmt.Sprintf(`{"pid":%d,"sessionId":%q,"startedAt":%d}`, env.ParentPID, id,
			time.Now().UnixMilli())
		path := filepath.Join(env.Home, ".claude", "sessions", fmt.Sprintf("%d.json", env.ParentPID))
		err := errors.Join(
			addExchange(env.Home, id, env.Dir, time.Now(), prompt),
			os.MkdirAll(filepath.Dir(path), 0o700),
			os.WriteFile(path, []byte(registration), 0o600),
		)
		if err != nil {
			t.Fatal(err)
		}
	}
	client := serveMCP(t, env)
	want := func(tool, input, want string) {
		t.Helper()
		result, err := client.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(input)})
		if err != nil {
			t.Fatal(err)
		}
		if text := result.Content[0].(*sdk.TextContent).Text; !strings.Contains(text, want) {
			t.Errorf("%s %s: want %q, got %s", tool, input, want, text)
		}
	}
	register("old", "Fix the cart")
	want("show", `{"session": "self"}`, "Fix the cart")

	register("new", "Write the docs")
	want("digest", `{}`, "# Fix the cart")
	want("handoff", `{}`, "Handoff 1 is saved")
	want("inbox", `{"id": 1}`, "Write the docs")
}

// serveMCP runs "sa mcp" until the test ends.
func serveMCP(t *testing.T, env host.Env) *sdk.ClientSession {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	status := make(chan int)
	go func() {
		in := invocation{env: env, stdin: serverIn, stdout: serverOut, stderr: io.Discard}
		status <- run(context.Background(), in, []string{"mcp"})
	}()
	transport := &sdk.IOTransport{Reader: clientIn, Writer: clientOut}
	client, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = client.Close()
		if got := <-status; got != 0 {
			t.Errorf("the server exited with %d", got)
		}
	})
	return client
}
