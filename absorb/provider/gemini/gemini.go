// Package gemini reads and writes the sessions of Gemini CLI.
//
// A session is a log in ~/.gemini/tmp/PROJECT/chats whose records add, replace,
// patch and withdraw messages. Older releases wrote one JSON document instead,
// in a folder named by the hash of the project's path. Both are read.
package gemini

import (
	"path/filepath"
	"runtime"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/running"
	"session-absorb/absorb/session"
)

// Source names Gemini CLI.
const Source session.Source = "gemini"

const program = "gemini"

// Provider is Gemini CLI.
type Provider struct {
	env  host.Env
	root string // the .gemini folder
	// knownFolders maps a project's hash to its path, for the older layout.
	knownFolders func() map[string]string
}

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider {
	p := &Provider{env: env, root: filepath.Join(env.Folder("GEMINI_CLI_HOME"), ".gemini")}
	p.knownFolders = sync.OnceValue(p.hashKnownFolders)
	return p
}

// CLI implements provider.Provider.
func (*Provider) CLI() provider.CLI {
	return provider.CLI{
		Source: Source, Name: "Gemini CLI", Program: program,
		Emoji: "🔵", Glyph: "✦G", Color: 69, SkillPrefix: "/",
		SessionVars: []string{"GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NO_RELAUNCH", "GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "GEMINI_CWD"},
	}
}

// Caller implements provider.Provider. Only a hook is told the session's id.
func (p *Provider) Caller() (id string, inside bool) {
	id = p.env.Get("GEMINI_SESSION_ID")
	return id, id != "" || p.env.Get("GEMINI_CLI") != ""
}

// Annotate implements provider.Annotator.
func (p *Provider) Annotate(headers []*session.Header) error {
	running.Mark(headers, program, p.env.Now())
	return nil
}

// Start implements provider.Launcher.
func (*Provider) Start(prompt string) []string {
	if prompt == "" {
		return []string{program}
	}
	// Joined to its flag, a prompt that starts with a dash is not an option.
	return []string{program, "--prompt-interactive=" + prompt}
}

// Resume implements provider.Launcher.
func (*Provider) Resume(h session.Header) []string { return []string{program, "--resume", h.ID} }

// Fork implements provider.Launcher.
//
// The interface sends a first prompt before it has loaded the history, and then
// loses the reply. So the prompt is answered headless, and that fork is resumed.
// Windows has no shell that takes arguments safely, and opens without the prompt.
func (*Provider) Fork(h session.Header, prompt string) []string {
	if prompt == "" || runtime.GOOS == "windows" {
		return []string{program, "--session-file", h.Path}
	}
	return []string{"sh", "-c", `"$0" --session-file "$1" --prompt="$2" && exec "$0" --resume latest`, program, h.Path, prompt}
}
