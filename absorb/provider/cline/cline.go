// Package cline reads the sessions of Cline's CLI, and gives it the chat commands.
//
// A session is a folder in ~/.cline/data/sessions: ID.json describes it, and ID.messages.json
// is one JSON document that Cline rewrites after each step. Beside them lie the last
// compaction and the messages of each subagent.
package cline

import (
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	dataVar     = "CLINE_DATA_DIR"
	sessionsVar = "CLINE_SESSION_DATA_DIR"
	// launchVar is all that Cline's commands are told of it.
	launchVar = "CLINE_CONNECTOR_CLI_LAUNCH"

	messagesSuffix = ".messages.json"
)

var cli = provider.CLI{
	Source: "cline", Name: "Cline", Program: "cline", TestedWith: "3.0.76", Revision: 1,
	Emoji: "🔷", Glyph: "◈L", Color: 39, SkillPrefix: "/",

	Home:      provider.Dir{Var: "CLINE_DIR", Default: ".cline"},
	StoreVars: []string{dataVar, sessionsVar},
	Store: provider.Files{
		Roots:    sessionsDir,
		Globs:    []string{"{id}/{id}" + messagesSuffix},
		Sidecars: []string{"."},
		Read:     read,
	},
	Tools: provider.Tools{
		{Name: "run_commands", Kind: session.CommandTool, Subject: "commands command"},
		{Name: "editor", Kind: session.EditTool, Subject: "path", Old: "old_text", New: "new_text"},
		{Name: "apply_patch", Kind: session.EditTool, Patch: "input"},
		{Name: "read_files", Kind: session.ReadTool, Subject: "files.0.path"},
		{Name: "search_codebase", Subject: "queries"},
		{Name: "fetch_web_content", Subject: "requests.0.url"},
		{Name: "spawn_agent team_run_task ux_verifier", Kind: session.SubagentTool, Subject: "task"},
		{Name: "ask_question", Kind: session.QuestionTool, Subject: "question"},
	},
	HeaderFromEnds: true,

	Resume:      []string{"--id", provider.ID},
	FirstPrompt: []string{"--tui", "--", provider.PromptText},

	InsideVar:   launchVar,
	SessionVars: []string{launchVar},
}

// Provider is Cline.
type Provider struct{ *provider.Base }

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider { return &Provider{provider.New(&cli, env)} }

func dataDir(b *provider.Base) string { return location(b, dataVar, b.Home, "data") }

func sessionsDir(b *provider.Base) []string {
	return []string{location(b, sessionsVar, dataDir(b), "sessions")}
}

// location returns the path that a variable names, or else the usual one.
func location(b *provider.Base, variable string, usual ...string) string {
	if path := b.Env.Get(variable); path != "" {
		return b.Env.Abs(path)
	}
	return filepath.Join(usual...)
}
