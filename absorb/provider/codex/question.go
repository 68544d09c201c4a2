package codex

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"session-absorb/absorb/session"
)

// Question implements provider.Questioner. An ephemeral fork is never saved, so
// there is nothing to clean up, however it ends.
func (p *Provider) Question(ctx context.Context, h session.Header, question string) (string, error) {
	dir := h.Cwd
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = p.env.Home
	}
	settings, err := p.lockdown(ctx, dir)
	if err != nil {
		return "", err
	}
	// Rules can let a command out of the sandbox.
	args := append(settings, "exec", "--sandbox", "read-only", "--ignore-rules", "--skip-git-repo-check", "--color", "never", "fork", "--ephemeral", h.ID, "-")
	answer, err := p.run(ctx, "answer the question", dir, question, args...)
	if answer = strings.TrimSpace(answer); err == nil && answer == "" {
		return "", errors.New("the fork gave no answer. Try again, or ask without --live")
	}
	return answer, err
}

// lockdown returns the flags that turn off whatever runs outside the sandbox,
// and as many tools as Codex allows. Unlike --disable, a setting for a feature
// that this version lacks is no error.
func (p *Provider) lockdown(ctx context.Context, dir string) (args []string, err error) {
	args = []string{"-c", `approval_policy="never"`, "-c", "notify=[]", "-c", `web_search="disabled"`, "-c", "agents.enabled=false"}
	for _, feature := range []string{
		"hooks", "plugins", "apps", "shell_tool", "shell_snapshot", "multi_agent", "multi_agent_v2", "goals", "memories",
		"browser_use", "computer_use", "image_generation",
	} {
		args = append(args, "-c", "features."+feature+"=false")
	}
	// Tables merge, so each MCP server has to be turned off by name.
	listed, err := p.run(ctx, "list its MCP servers", dir, "", append(args, "mcp", "list", "--json")...)
	var servers []string
	for server := range value(listed).elements {
		servers = append(servers, string(server.get("name"))+"={enabled=false}")
	}
	return append(args, "-c", "mcp_servers={"+strings.Join(servers, ",")+"}"), err
}

func (p *Provider) run(ctx context.Context, purpose, dir, input string, args ...string) (output string, err error) {
	cmd, err := p.command(ctx, dir, args...)
	if err != nil {
		return "", err
	}
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", failure(ctx, purpose, err, stderr.String())
	}
	return strings.ToValidUTF8(stdout.String(), "\ufffd"), nil
}

func (p *Provider) command(ctx context.Context, dir string, args ...string) (*exec.Cmd, error) {
	env := p.env
	env.Dir = dir
	if env.Get("CODEX_HOME") != "" { // it may be relative to another folder
		env.Vars = append(env.Without("CODEX_HOME").Vars, "CODEX_HOME="+p.home)
	}
	cmd, err := env.Command(ctx, append([]string{program}, args...)...)
	if err != nil {
		return nil, err
	}
	// npm's launcher passes this signal on. Killing it would orphan Codex itself.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd, nil
}

// failure explains with the last thing that Codex said.
func failure(ctx context.Context, purpose string, err error, stderr string) error {
	if ctx.Err() != nil {
		return fmt.Errorf("codex did not %s in time: %w", purpose, ctx.Err())
	}
	stderr = strings.TrimSpace(stderr)
	if last := stderr[strings.LastIndexByte(stderr, '\n')+1:]; last != "" {
		return fmt.Errorf("codex could not %s (%w): %s", purpose, err, last)
	}
	return fmt.Errorf("codex could not %s: %w", purpose, err)
}
