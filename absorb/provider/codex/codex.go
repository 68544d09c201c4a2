// Package codex reads and writes the sessions of OpenAI's Codex CLI.
//
// Codex calls a session a thread and keeps it in rollouts, files of JSON lines
// that come in three layouts:
//
//   - paginated: numbered records. A rewind or a fork starts a new file that
//     points into an older one.
//   - legacy: the same envelope without numbers. A rewind is an event, and a
//     fork copies its parent.
//   - bare: the model's items alone, with no envelope and no times.
//
// Most things are recorded twice: as the model saw them, in a response_item,
// and as the user did, in an event. Neither copy is complete, so the reader
// takes both and merges them.
package codex

import (
	"path/filepath"
	"sync/atomic"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

// Source names Codex.
const Source session.Source = "codex"

const (
	program   = "codex"
	homeVar   = "CODEX_HOME"
	threadVar = "CODEX_THREAD_ID"
)

// Provider is the Codex store of one user.
type Provider struct {
	env  host.Env
	home string
	memo *folder.Memo
	// systemDir holds the settings of the whole machine.
	systemDir string
	// family is made when first needed after each Scan.
	family atomic.Pointer[func() *family]
}

// New returns the provider for $CODEX_HOME, or else ~/.codex.
func New(env host.Env) *Provider {
	return &Provider{env: env, home: env.Folder(homeVar, ".codex"), memo: folder.NewMemo(env, Source), systemDir: systemDir(env)}
}

// CLI implements provider.Provider.
func (*Provider) CLI() provider.CLI {
	return provider.CLI{
		Source: Source, Name: "Codex", Program: program,
		Emoji: "🟢", Glyph: "◇X", Color: 51, SkillPrefix: "$",
		MCPSessionKey: "threadId",
		SessionVars: []string{
			threadVar, "CODEX_SESSION_ID", "CODEX_VERSION", "CODEX_CI", "CODEX_TOOL_CALL_ID",
			"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED",
		},
	}
}

// Caller implements provider.Provider.
func (p *Provider) Caller() (id string, inside bool) {
	id = p.env.Get(threadVar)
	return id, id != ""
}

// Start implements provider.Launcher.
func (*Provider) Start(prompt string) []string { return withPrompt(prompt, program) }

// Resume implements provider.Launcher.
func (*Provider) Resume(h session.Header) []string { return []string{program, "resume", h.ID} }

// Fork implements provider.Launcher.
func (*Provider) Fork(h session.Header, prompt string) []string {
	return withPrompt(prompt, program, "fork", h.ID)
}

// withPrompt keeps a prompt from being taken for a flag or a subcommand.
func withPrompt(prompt string, argv ...string) []string {
	if prompt == "" {
		return argv
	}
	return append(argv, "--", prompt)
}

func (p *Provider) liveDir() string    { return filepath.Join(p.home, "sessions") }
func (p *Provider) archiveDir() string { return filepath.Join(p.home, "archived_sessions") }

func (p *Provider) configPath() string { return filepath.Join(p.home, "config.toml") }
