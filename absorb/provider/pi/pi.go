// Package pi reads and writes the sessions of Pi, and gives it the chat commands.
//
// A session is a log in ~/.pi/agent/sessions/PROJECT whose entries form a tree. Pi has
// no hooks, so an extension stands in for them.
package pi

import (
	"cmp"
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	sessionsVar = "PI_CODING_AGENT_SESSION_DIR"
	fileName    = "*_" + provider.ID + extension
	extension   = ".jsonl"
)

var cli = provider.CLI{
	Source: "pi", Name: "Pi", Program: "pi", TestedWith: "1.11.0", Revision: 1,
	Emoji: "🥧", Glyph: "πP", Color: 180, SkillPrefix: "/", PluginByDefault: true,

	Home:           provider.Dir{Var: "PI_CODING_AGENT_DIR", Default: ".pi/agent"},
	StoreVars:      []string{sessionsVar},
	Store:          provider.Files{Roots: roots, Globs: []string{"--*/" + fileName, fileName}, Read: read},
	HeaderFromEnds: true,
	HeaderRecords:  []string{"session_info"},
	Tools: provider.Tools{
		{Name: "bash powershell", Kind: session.CommandTool, Subject: "command"},
		{Name: "edit", Kind: session.EditTool, Subject: "path", Old: "oldText", New: "newText", Edits: "edits"},
		{Name: "write", Kind: session.EditTool, Subject: "path", New: "content"},
		{Name: "read", Kind: session.ReadTool, Subject: "path"},
	},

	Resume:       []string{"--session", provider.ID},
	Fork:         []string{"--fork", provider.ID},
	FirstPrompt:  []string{"--", provider.PromptText},
	ResumePrompt: []string{"--", provider.PromptText},

	IDVar:       "PI_SESSION_ID", // "!" commands get it from our extension
	InsideVar:   "PI_CODING_AGENT",
	SessionVars: []string{"PI_SESSION_ID", "PI_SESSION_FILE", "PI_CODING_AGENT"},
}

// Provider is Pi.
type Provider struct{ *provider.Base }

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider { return &Provider{provider.New(&cli, env)} }

type settings struct{ SessionDir, DefaultProvider, DefaultModel string }

func readSettings(b *provider.Base) (s settings) {
	_ = provider.ReadSettings(filepath.Join(b.Home, "settings.json"), &s) // Pi too goes on without them
	return s
}

func roots(b *provider.Base) []string {
	usual := filepath.Join(b.Home, "sessions")
	if chosen := chosenFolder(b, b.Env.Dir); chosen != "" && chosen != usual {
		return []string{usual, chosen}
	}
	return []string{usual}
}

// chosenFolder is where the user has Pi keep the sessions of work in cwd, or "".
func chosenFolder(b *provider.Base, cwd string) string {
	chosen := cmp.Or(b.Env.Get(sessionsVar), readSettings(b).SessionDir)
	if chosen == "" {
		return ""
	}
	env := b.Env
	env.Dir = cwd
	return env.Abs(chosen)
}
