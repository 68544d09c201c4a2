// Package gemini reads and writes the sessions of Gemini CLI.
//
// A session is a log in ~/.gemini/tmp/PROJECT/chats whose records add, replace,
// patch and withdraw messages. Older releases wrote one JSON document instead,
// in a folder named by the hash of the project's path. Both are read.
package gemini

import (
	"runtime"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Source names Gemini CLI.
const Source session.Source = "gemini"

const program = "gemini"

var cli = provider.CLI{
	Source: Source, Name: "Gemini CLI", Program: program, Revision: 1,
	Emoji: "🔵", Glyph: "✦G", Color: 69, SkillPrefix: "/",
	TestedWith: "0.72.0",

	Home:           provider.Dir{Var: "GEMINI_CLI_HOME", Below: ".gemini"},
	Tools:          tools,
	HeaderFromEnds: true,

	Resume: []string{"--resume", provider.ID},
	Fork:   []string{"--session-file", provider.Path},
	// Joined to its flag, a prompt that starts with a dash is not an option.
	// On a resume it would be sent before the history is loaded, so there is no ResumePrompt.
	FirstPrompt: []string{"--prompt-interactive=" + provider.PromptText},

	IDVar:     "GEMINI_SESSION_ID", // only a hook is told
	InsideVar: "GEMINI_CLI",
	SessionVars: []string{
		"GEMINI_CLI", "GEMINI_CLI_IN_SHELL", "GEMINI_CLI_NO_RELAUNCH",
		"GEMINI_SESSION_ID", "GEMINI_PROJECT_DIR", "GEMINI_CWD",
	},
}

// Provider is Gemini CLI.
type Provider struct {
	*provider.Base

	mu sync.Mutex
	// folders maps a project's hash to its path, for the older layout. Each scan resets it.
	folders map[string]string
}

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider {
	p := new(Provider)
	own := cli
	own.Store = newStore(p)
	p.Base = provider.New(&own, env)
	return p
}

// Fork implements provider.Launcher.
//
// The interface sends a first prompt before it has loaded the history, and then
// loses the reply. So the prompt is answered headless, and that fork is resumed.
// Windows has no shell that takes arguments safely, and opens without the prompt.
func (p *Provider) Fork(h session.Header, prompt string) []string {
	if prompt == "" || runtime.GOOS == "windows" {
		return p.Base.Fork(h, "")
	}
	const script = `"$0" --session-file "$1" --prompt="$2" && exec "$0" --resume latest`
	return []string{"sh", "-c", script, program, h.Path, prompt}
}
