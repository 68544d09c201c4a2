// Package claude reads and writes the sessions of Claude Code.
//
// A transcript is a log of records that form a tree. record.go and message.go decode
// one line, user_input.go says who wrote it, and conversation.go collects the turns in
// file order. tree.go decides which of them were rewound, and build.go gives the rest
// to the Builder.
package claude

import (
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Source is Claude Code's name after --source.
const Source session.Source = "claude"

const (
	program   = "claude"
	configVar = "CLAUDE_CONFIG_DIR"
)

// CLI describes Claude Code.
var CLI = provider.CLI{
	Source: Source, Name: "Claude Code", Program: program, Revision: 3,
	Emoji: "🟠", Glyph: "◆C", Color: 214, SkillPrefix: "/",
	TestedWith: "2.1.358",

	Home: provider.Dir{Var: configVar, Default: ".claude"},
	Store: transcriptStore{provider.Files{
		Globs:    []string{"projects/*/" + provider.ID + extension},
		Sidecars: []string{provider.ID + "/" + titleFile}, // the rest of that folder is bulk
		Read:     read,
	}},
	Tools: tools,

	Resume:       []string{"--resume", provider.ID},
	Fork:         []string{"--resume", provider.ID, "--fork-session"},
	FirstPrompt:  []string{"--", provider.PromptText},
	ResumePrompt: []string{"--", provider.PromptText},

	IDVar:     "CLAUDE_CODE_SESSION_ID",
	InsideVar: "CLAUDECODE",
	SessionVars: []string{
		"CLAUDECODE", "CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION", "CLAUDE_CODE_ENTRYPOINT",
		"CLAUDE_CODE_EXECPATH", "CLAUDE_CODE_MESSAGING_SOCKET", "CLAUDE_CODE_MESSAGING_TOKEN",
		"CLAUDE_CODE_CHILD_NOTES_DIR", "CLAUDE_CODE_SESSION_ATTENDED", "CLAUDE_CODE_STARTER_READS_FOLDER_SETTINGS",
		"CLAUDE_CODE_PERSONS_COREDUMP_FILTER", "CLAUDE_EFFORT", "CLAUDE_ENV_FILE", "CLAUDE_PID", "CLAUDE_PROJECT_DIR",
		"AI_AGENT",
	},
}

var tools = provider.Tools{
	{
		Name: "Edit MultiEdit", Kind: session.EditTool, Subject: "file_path path",
		Old: "old_string", New: "new_string", Edits: "edits",
	},
	{Name: "Write", Kind: session.EditTool, Subject: "file_path path", New: "content"},
	{Name: "NotebookEdit", Kind: session.EditTool, Subject: "notebook_path", New: "new_source"},
	{Name: "Read NotebookRead LS", Kind: session.ReadTool, Subject: "file_path notebook_path path"},
	{Name: "Grep Glob", Kind: session.ReadTool, Subject: "pattern"},
	{Name: "Bash PowerShell", Kind: session.CommandTool, Subject: "command"},
	{Name: "TodoWrite", Kind: session.TasksTool, Tasks: "todos", TaskText: "content"},
	{Name: "TaskCreate TaskUpdate", Kind: session.TasksTool, Subject: "subject"},
	{Name: "Agent Task", Kind: session.SubagentTool, Subject: "description"},
	{Name: "Workflow", Kind: session.SubagentTool, Subject: "description name scriptPath"},
	{Name: "AskUserQuestion", Kind: session.QuestionTool},
}

// Provider is Claude Code.
type Provider struct{ *provider.Base }

var _ interface {
	provider.Provider
	provider.Annotator
	provider.Launcher
	provider.Questioner
	provider.Importer
} = (*Provider)(nil)

// New returns the provider for the store in CLAUDE_CONFIG_DIR, or ~/.claude.
func New(env host.Env) provider.Provider { return &Provider{provider.New(&CLI, env)} }

func (p *Provider) projects() string { return filepath.Join(p.Home, "projects") }
