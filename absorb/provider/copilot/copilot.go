// Package copilot reads and writes the sessions of GitHub Copilot CLI, and gives it the chat
// commands and hooks.
//
// A session is a folder in ~/.copilot/session-state. Its events.jsonl also holds the events of
// subagents, and its workspace.yaml has the name. A rewind removes events.
package copilot

import (
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	sessionsFolder = "session-state"
	eventsFile     = "events.jsonl"
	workspaceFile  = "workspace.yaml"
)

var cli = provider.CLI{
	Source: "copilot", Name: "Copilot CLI", Program: "copilot", TestedWith: "1.0.102", Revision: 1,
	Emoji: "🐙", Glyph: "◎H", Color: 205, SkillPrefix: "/",

	Home: provider.Dir{Var: "COPILOT_HOME", Default: ".copilot"},
	Store: provider.Files{
		Globs:    []string{sessionsFolder + "/{id}/" + eventsFile},
		Sidecars: []string{workspaceFile},
		Read:     read,
	},
	HeaderFromEnds: true,
	HeaderRecords:  []string{"session.start", "session.resume", "session.context_changed", "session.info"},
	Tools: provider.Tools{
		{Name: "bash powershell local_shell", Kind: session.CommandTool, Subject: "command"},
		{Name: "edit", Kind: session.EditTool, Subject: "path", Old: "old_str", New: "new_str"},
		{Name: "create", Kind: session.EditTool, Subject: "path", New: "file_text", Operation: session.Added},
		{Name: "apply_patch", Kind: session.EditTool, Patch: "input patch"},
		{Name: "view", Kind: session.ReadTool, Subject: "path"},
		{Name: "task", Kind: session.SubagentTool, Subject: "prompt"},
		{Name: "ask_user", Kind: session.QuestionTool, Subject: "question message"},
	},

	Resume:       []string{"--resume=" + provider.ID},
	Fork:         []string{"--resume=" + provider.ID}, // of what CopyForFork saves
	FirstPrompt:  []string{"--interactive=" + provider.PromptText},
	ResumePrompt: []string{"--interactive=" + provider.PromptText},

	IDVar:       "COPILOT_AGENT_SESSION_ID",
	InsideVar:   "COPILOT_CLI",
	SessionVars: []string{"COPILOT_AGENT_SESSION_ID", "COPILOT_CLI"},
}

// Provider is GitHub Copilot CLI.
type Provider struct{ *provider.Base }

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider { return &Provider{provider.New(&cli, env)} }

func (p *Provider) transcript(id string) string {
	return filepath.Join(p.Home, sessionsFolder, id, eventsFile)
}
