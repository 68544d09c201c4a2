// Package qwen reads and writes the sessions of Qwen Code, and gives it the chat commands and hooks.
//
// A session is a log in ~/.qwen/projects/PROJECT/chats whose records form a tree. Each subagent
// has a log of the same form in the project's subagents folder.
package qwen

import (
	"cmp"
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const runtimeVar = "QWEN_RUNTIME_DIR"

var cli = provider.CLI{
	Source: "qwen", Name: "Qwen Code", Program: "qwen", TestedWith: "0.24.4", Revision: 1,
	Emoji: "🟪", Glyph: "◉Q", Color: 135, SkillPrefix: "/",

	Home:      provider.Dir{Var: "QWEN_HOME", Default: ".qwen"},
	StoreVars: []string{runtimeVar},
	Store: provider.Files{
		Roots:    func(b *provider.Base) []string { return []string{projects(b, b.Env.Dir)} },
		Globs:    []string{"*/chats/{id}.jsonl", "*/chats/archive/{id}.jsonl"},
		Sidecars: []string{"../subagents/{id}", "../../subagents/{id}"},
		Read:     read,
	},
	HeaderFromEnds: true, // it writes the title again near the end
	Tools: provider.Tools{
		{Name: "run_shell_command", Kind: session.CommandTool, Subject: "command", Dir: "directory"},
		{Name: "edit", Kind: session.EditTool, Subject: "file_path", Old: "old_string", New: "new_string"},
		{Name: "write_file", Kind: session.EditTool, Subject: "file_path", New: "content"},
		{Name: "notebook_edit", Kind: session.EditTool, Subject: "notebook_path", New: "new_source"},
		{Name: "read_file", Kind: session.ReadTool, Subject: "file_path absolute_path"},
		{Name: "todo_write", Kind: session.TasksTool, Tasks: "todos", TaskText: "content"},
		{Name: "agent task", Kind: session.SubagentTool, Subject: "prompt"},
		{Name: "ask_user_question", Kind: session.QuestionTool, Subject: "questions.0.question"},
	},

	Resume: []string{"--resume", provider.ID},
	Fork:   []string{"--resume", provider.ID, "--fork-session"},
	// Joined to its flag, a prompt that starts with a dash is not an option.
	FirstPrompt:  []string{"--prompt-interactive=" + provider.PromptText},
	ResumePrompt: []string{"--prompt-interactive=" + provider.PromptText},

	IDVar:     "QWEN_CODE_SESSION_ID",
	InsideVar: "QWEN_CODE",
	SessionVars: []string{
		"QWEN_CODE", "QWEN_CODE_SESSION_ID", "QWEN_CODE_AGENT_ID", "QWEN_CODE_PROMPT_ID", "QWEN_CODE_PROJECT_DIR",
		"QWEN_CODE_LAUNCHER_PID", "QWEN_CODE_NO_RELAUNCH", "QWEN_CODE_MESSAGING_SOCKET", "QWEN_CODE_MESSAGING_TOKEN",
	},
}

// Provider is Qwen Code.
type Provider struct{ *provider.Base }

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider { return &Provider{provider.New(&cli, env)} }

type settings struct {
	DisableAllHooks bool
	Advanced        struct{ RuntimeOutputDir string }
}

func settingsPath(b *provider.Base) string { return filepath.Join(b.Home, "settings.json") }

func readSettings(b *provider.Base) (s settings) {
	_ = provider.ReadSettings(settingsPath(b), &s) // doctor reports a file that cannot be parsed
	return s
}

// projects is the folder that holds the sessions of a Qwen Code that runs in cwd.
func projects(b *provider.Base, cwd string) string {
	env := b.Env
	env.Dir = cwd
	root := cmp.Or(env.Get(runtimeVar), readSettings(b).Advanced.RuntimeOutputDir, b.Home)
	return filepath.Join(env.Abs(root), "projects")
}
