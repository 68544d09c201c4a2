// Package claude reads and writes the sessions of Claude Code.
//
// A transcript is a log of records that form a tree. record.go and message.go
// decode one line, conversation.go collects the turns in file order, and
// tree.go decides which of them were rewound.
package claude

import (
	"path/filepath"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/session"
)

// Source is Claude Code's name after --source.
const Source session.Source = "claude"

const (
	program   = "claude"
	configVar = "CLAUDE_CONFIG_DIR"
)

// Provider is Claude Code.
type Provider struct {
	env  host.Env
	root string // the configuration folder
	memo *folder.Memo
	// looseAgents remembers which project folders hold subagents of version 2.0.
	looseAgents sync.Map
}

var _ interface {
	provider.Provider
	provider.Annotator
	provider.Placer
	provider.Tailer
	provider.Launcher
	provider.Questioner
	provider.Importer
} = (*Provider)(nil)

// New returns the provider for the store in CLAUDE_CONFIG_DIR, or ~/.claude.
func New(env host.Env) provider.Provider {
	return &Provider{env: env, root: env.Folder(configVar, ".claude"), memo: folder.NewMemo(env, Source)}
}

// CLI implements provider.Provider.
func (*Provider) CLI() provider.CLI {
	return provider.CLI{
		Source: Source, Name: "Claude Code", Program: program,
		Emoji: "🟠", Glyph: "◆C", Color: 214, SkillPrefix: "/",
		SessionVars: []string{
			"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT",
			"CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
			"CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
			"CLAUDE_CODE_PERSONS_COREDUMP_FILTER", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR", "AI_AGENT",
		},
	}
}

// Caller implements provider.Provider.
func (p *Provider) Caller() (id string, inside bool) {
	id = p.env.Get("CLAUDE_CODE_SESSION_ID")
	return id, id != "" || p.env.Get("CLAUDECODE") != ""
}

func (p *Provider) projects() string { return filepath.Join(p.root, "projects") }
