package gemini

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const denyAll = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n"

// Question implements provider.Questioner.
//
// The CLI runs in an empty folder with a home of its own, which shares only the
// user's sign-in and settings. In the real home it would keep the fork, add a
// title to the source, and delete sessions that are over 30 days old.
func (p *Provider) Question(ctx context.Context, h session.Header, question string) (string, error) {
	home, err := p.Env.MakeTempDir()
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the throwaway fork: %w", err)
	}
	defer os.RemoveAll(home)
	// Without NO_RELAUNCH the work is done by a child, which a timeout would leave running.
	env := p.Env.With("GEMINI_CLI_HOME="+home, "GEMINI_CLI_NO_RELAUNCH=true", "GEMINI_SANDBOX=false")
	env.Dir = filepath.Join(home, "empty")
	if err := errors.Join(os.Mkdir(env.Dir, 0o700), p.prepareTempHome(home)); err != nil {
		return "", fmt.Errorf("cannot prepare the throwaway fork: %w", err)
	}
	// A question that opened with a slash would be run as a command.
	out, err := provider.Run(ctx, env, "Question: "+question,
		program, "--skip-trust", "--session-file", h.Path, "--output-format", "json")
	var reply struct{ Response string }
	_ = json.Unmarshal(out[max(bytes.IndexByte(out, '{'), 0):], &reply)
	return provider.Answer(program, reply.Response, "", err)
}

// prepareTempHome gives a new home the user's sign-in, and no tools, hooks or servers.
func (p *Provider) prepareTempHome(home string) error {
	root := filepath.Join(home, ".gemini")
	if err := os.MkdirAll(filepath.Join(root, "policies"), 0o700); err != nil {
		return err
	}
	link := os.Symlink
	if runtime.GOOS == "windows" {
		link = os.Link // a symlink needs a privilege there
	}
	entries, err := list(p.Home)
	errs := []error{err}
	shared := []string{".env"}
	for _, entry := range entries {
		if name := entry.Name(); name != "settings.json" && name != "projects.json" {
			shared = append(shared, filepath.Join(".gemini", name))
		}
	}
	for _, name := range shared {
		source := filepath.Join(filepath.Dir(p.Home), name)
		if info, err := os.Stat(source); err == nil && info.Mode().IsRegular() {
			errs = append(errs, link(source, filepath.Join(home, name)))
		}
	}
	settings, err := p.quietSettings()
	return errors.Join(append(errs, err,
		os.WriteFile(filepath.Join(root, "settings.json"), settings, 0o600),
		os.WriteFile(filepath.Join(root, "policies", "deny.toml"), []byte(denyAll), 0o600))...)
}

// quietSettings returns the user's settings without those that start programs.
func (p *Provider) quietSettings() ([]byte, error) {
	path := filepath.Join(p.Home, "settings.json")
	settings := map[string]json.RawMessage{}
	if err := provider.ReadSettings(path, &settings); err != nil {
		return nil, fmt.Errorf("%s is not valid JSON: %w", path, err)
	}
	for _, key := range []string{"hooks", "mcpServers", "mcp", "tools", "context", "policyPaths"} {
		delete(settings, key)
	}
	return json.Marshal(settings)
}
