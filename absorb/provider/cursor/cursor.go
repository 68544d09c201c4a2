// Package cursor reads the chats of Cursor's editor and of its CLI.
//
// The editor keeps its chats in a database, with the result of each call. Both write a
// transcript in ~/.cursor/projects, which has no results. A chat that is in both is
// read from the database.
package cursor

import (
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	idVar   = "CURSOR_CONVERSATION_ID"
	dataVar = "CURSOR_DATA_DIR"
)

var cli = provider.CLI{
	Source: "cursor", Name: "Cursor", Program: "cursor-agent", Revision: 1,
	Emoji: "⬛", Glyph: "▸U", Color: 250, SkillPrefix: "/",

	Home:      provider.Dir{Var: "CURSOR_CONFIG_DIR", Default: ".cursor"},
	StoreVars: []string{dataVar, "XDG_CONFIG_HOME", "APPDATA"},
	Store: provider.Stores{
		provider.SQLite{
			Paths: databases, Tables: []string{"cursorDiskKV"}, List: listChats, Content: chatContent, Read: readChat,
		},
		provider.Files{
			Roots: transcriptRoots,
			Globs: []string{
				"projects/*/agent-transcripts/{id}/{id}.jsonl", "projects/*/agent-transcripts/{id}.jsonl",
			},
			Sidecars: []string{subagentsFolder, "../" + trustFile, "../../" + trustFile},
			Read:     readTranscript,
		},
	},
	Tools: provider.Tools{
		{
			Name: "Shell run_terminal_cmd run_terminal_command_v2", Kind: session.CommandTool,
			Subject: "command", Dir: "working_directory cwd",
		},
		{
			Name: "Write StrReplace write search_replace MultiEdit edit_file edit_file_v2", Kind: session.EditTool,
			Subject: pathFields, Old: "old_string", New: "new_string contents code_edit", Edits: "edits",
		},
		{Name: "ApplyPatch apply_patch", Kind: session.EditTool, Subject: pathFields, Patch: "patch input"},
		{Name: "Delete delete_file", Kind: session.EditTool, Subject: pathFields, Operation: session.Deleted},
		{Name: "Read ReadFile read_file read_file_v2", Kind: session.ReadTool, Subject: pathFields},
		{Name: "Task task_v2", Kind: session.SubagentTool, Subject: "prompt description"},
		{Name: "Glob glob_file_search", Subject: "glob_pattern globPattern"},
	},
	HeaderFromEnds: true, ModelOnlyOnChange: true,

	Resume: []string{"--resume", provider.ID},

	IDVar:       idVar,
	SessionVars: []string{idVar, "CURSOR_AGENT"},
}

const pathFields = "path file_path target_file targetFile relativeWorkspacePath"

// Provider is Cursor.
type Provider struct{ *provider.Base }

// New returns the provider for the stores that env points to.
func New(env host.Env) *Provider { return &Provider{provider.New(&cli, env)} }

// Resume implements provider.Launcher. No command opens a chat of the editor.
func (p *Provider) Resume(h session.Header) []string {
	if isDatabase(h.Path) {
		return nil
	}
	return p.Base.Resume(h)
}
