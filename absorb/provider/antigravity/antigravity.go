// Package antigravity reads the sessions of Antigravity CLI.
//
// A session is a log of numbered steps in ~/.gemini/antigravity-cli/brain/ID. The CLI
// itself resumes from another store, whose format is not public.
package antigravity

import (
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	logsFolder = ".system_generated/logs"
	// shortLog has long values cut. Later releases keep fullLog beside it.
	shortLog = "transcript.jsonl"
	fullLog  = "transcript_full.jsonl"
)

var cli = provider.CLI{
	Source: "antigravity", Name: "Antigravity CLI", Program: "agy", Revision: 1,
	Emoji: "🔺", Glyph: "▲A", Color: 167, SkillPrefix: "/",

	Home: provider.Dir{Default: ".gemini/antigravity-cli"},
	Tools: provider.Tools{
		{Name: "run_command", Kind: session.CommandTool, Subject: "CommandLine", Dir: "Cwd"},
		{
			Name: "write_to_file replace_file_content multi_replace_file_content", Kind: session.EditTool,
			Subject: "TargetFile", Edits: "ReplacementChunks",
			Old: "TargetContent", New: "ReplacementContent CodeContent",
		},
		{Name: "view_file", Kind: session.ReadTool, Subject: "AbsolutePath"},
		{Name: "invoke_subagent", Kind: session.SubagentTool, Subject: "Subagents.0.Prompt"},
		{Name: "grep_search find_by_name list_dir", Subject: "Query Pattern DirectoryPath"},
	},
	HeaderFromEnds: true, ModelOnlyOnChange: true,

	Resume: []string{"--conversation", provider.ID},
}

// New returns the provider for the store in env's home folder.
func New(env host.Env) *provider.Base {
	own := cli
	own.Store = newStore()
	return provider.New(&own, env)
}
