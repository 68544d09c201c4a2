package codex

import (
	"context"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Question implements provider.Questioner. An ephemeral fork is never saved, so
// there is nothing to clean up, however it ends.
func (p *Provider) Question(ctx context.Context, h session.Header, question string) (string, error) {
	settings, err := p.lockdown(ctx, h.Cwd)
	if err != nil {
		return "", err
	}
	// Rules can let a command out of the sandbox.
	args := append(settings,
		"exec", "--sandbox", "read-only", "--ignore-rules", "--skip-git-repo-check", "--color", "never",
		"fork", "--ephemeral", h.ID, "-")
	output, err := p.run(ctx, h.Cwd, question, args...)
	return provider.Answer(program, string(output), "", err)
}

// lockdown returns the flags that turn off whatever runs outside the sandbox,
// and as many tools as Codex allows. Unlike --disable, a setting for a feature
// that this version lacks is no error.
func (p *Provider) lockdown(ctx context.Context, dir string) (args []string, err error) {
	args = []string{
		"-c", `approval_policy="never"`, "-c", "notify=[]", "-c", `web_search="disabled"`, "-c", "agents.enabled=false",
	}
	for _, feature := range []string{
		"hooks", "plugins", "apps", "shell_tool", "shell_snapshot", "multi_agent", "multi_agent_v2", "goals",
		"memories", "browser_use", "computer_use", "image_generation",
	} {
		args = append(args, "-c", "features."+feature+"=false")
	}
	// Tables merge, so each MCP server has to be turned off by name.
	listed, err := p.run(ctx, dir, "", append(args, "mcp", "list", "--json")...)
	var servers []string
	for server := range value(listed).elements {
		servers = append(servers, string(server.get("name"))+"={enabled=false}")
	}
	return append(args, "-c", "mcp_servers={"+strings.Join(servers, ",")+"}"), err
}

func (p *Provider) run(ctx context.Context, dir, input string, args ...string) ([]byte, error) {
	return provider.Run(ctx, provider.InFolder(p.Env, dir, homeVar), input, append([]string{program}, args...)...)
}
