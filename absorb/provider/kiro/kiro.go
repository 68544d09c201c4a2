// Package kiro reads the sessions of Kiro CLI.
//
// Version 2 keeps a log and a description of each in ~/.kiro/sessions/cli. Version 3, like
// Kiro's editor, keeps a folder for each in ~/.kiro/sessions/WORKSPACE. Both are read.
package kiro

import (
	"strings"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

var cli = provider.CLI{
	Source: "kiro", Name: "Kiro CLI", Program: "kiro-cli", Revision: 1,
	Emoji: "👻", Glyph: "◗K", Color: 99, SkillPrefix: "/",

	Home: provider.Dir{Var: "KIRO_HOME", Default: ".kiro"},
	Store: provider.Stores{
		provider.Files{
			Globs:    []string{"sessions/*/{id}/messages.jsonl"},
			Sidecars: []string{descriptionFile, subagentsFolder},
			Read:     readVersion3,
		},
		provider.Files{Globs: []string{"sessions/cli/{id}.jsonl"}, Sidecars: []string{"{id}.json"}, Read: readVersion2},
	},
	Tools: provider.Tools{
		{
			Name: "shell execute_bash execute_pwsh", Kind: session.CommandTool,
			Subject: "command", Dir: "working_dir cwd",
		},
		{
			Name: "write fs_write fs_append str_replace", Kind: session.EditTool,
			Subject: "path", Old: "oldStr old_str", New: "newStr new_str content text file_text",
		},
		{Name: "delete_file", Kind: session.EditTool, Subject: "targetFile path", Operation: session.Deleted},
		{Name: "read fs_read read_file", Kind: session.ReadTool, Subject: "operations.0.path path"},
		{Name: "subagent " + subagentTool, Kind: session.SubagentTool, Subject: "prompt task"},
	},
	HeaderFromEnds: true,

	Resume: []string{"chat", "--resume-id", provider.ID},
}

// New returns the provider for the store that env points to.
func New(env host.Env) *provider.Base { return provider.New(&cli, env) }

// setTitle ignores a title that is only the start of the first prompt, which it may cut
// in the middle of a secret.
func setTitle(r *provider.Reader, title string) {
	if r.Partial && r.Window.Last || len(r.Turns) == 0 {
		return
	}
	start := session.TitleFrom(strings.TrimRight(title, ".…"))
	if !strings.HasPrefix(session.TitleFrom(r.Turns[0].Text), start) {
		r.SetTitle(title)
	}
}

// failure tells by its message why a call did not succeed.
func failure(message string) session.Status {
	switch {
	case provider.HasAnyPrefix(message, "User denied", "The user rejected"):
		return session.Refused
	case strings.HasPrefix(message, "Tool use was cancelled"):
		return session.Aborted
	}
	return session.Failed
}
