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

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Source names Codex.
const Source session.Source = "codex"

const (
	program    = "codex"
	homeVar    = "CODEX_HOME"
	stateVar   = "CODEX_SQLITE_HOME"
	threadVar  = "CODEX_THREAD_ID"
	liveDir    = "sessions"
	archiveDir = "archived_sessions"
)

// The tools that need more than the table says.
const (
	scriptTool  = "exec"
	commandTool = "exec_command"
	pollTool    = "write_stdin"
	patchTool   = "apply_patch"
	planTool    = "update_plan"
)

// cli lacks its Store, since each Provider has one of its own.
var cli = provider.CLI{
	Source: Source, Name: "Codex", Program: program, Revision: 1,
	Emoji: "🟢", Glyph: "◇X", Color: 51, SkillPrefix: "$",
	TestedWith: "0.177.4",
	Home:       provider.Dir{Var: homeVar, Default: ".codex"},
	StoreVars:  []string{stateVar},
	Tools: provider.Tools{
		{
			Name: "exec_command shell shell_command local_shell container.exec", Kind: session.CommandTool,
			Subject: "cmd command", Dir: "workdir working_directory",
		},
		{Name: patchTool, Kind: session.EditTool, Patch: "input patch"},
		{Name: planTool, Kind: session.TasksTool, Tasks: "plan", TaskText: "step"},
		{Name: "view_image read_file", Kind: session.ReadTool, Subject: "path file_path"},
		{Name: "spawn_agent", Kind: session.SubagentTool, Subject: "message task_name"},
		{
			Name: "request_user_input request_user_input_async", Kind: session.QuestionTool,
			Subject: "questions.0.question questions.0.title",
		},
	},
	Resume: []string{"resume", provider.ID},
	Fork:   []string{"fork", provider.ID},
	// Without "--", a prompt could be taken for a flag or a subcommand.
	FirstPrompt:  []string{"--", provider.PromptText},
	ResumePrompt: []string{"--", provider.PromptText},
	IDVar:        threadVar,
	SessionVars: []string{
		threadVar, "CODEX_SESSION_ID", "CODEX_VERSION", "CODEX_CI", "CODEX_TOOL_CALL_ID",
		"CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED",
	},
	MCPSessionKey: "threadId",
}

// Provider is the Codex store of one user.
type Provider struct {
	*provider.Base
	store *store
	// SystemDir holds the settings of the whole machine.
	SystemDir string
}

// New returns the provider for $CODEX_HOME, or else ~/.codex.
func New(env host.Env) *Provider {
	p := &Provider{store: new(store), SystemDir: systemDir(env)}
	withStore := cli
	withStore.Store = p.store
	p.Base = provider.New(&withStore, env)
	return p
}

func (p *Provider) configPath() string { return filepath.Join(p.Home, "config.toml") }
