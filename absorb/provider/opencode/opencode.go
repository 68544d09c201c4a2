// Package opencode reads and writes the sessions of OpenCode.
//
// Its two lines share a program name and a SQLite file. Version 1 keeps a session in the
// tables session, message and part, and before 1.2 kept the same JSON in a tree of files.
// Version 2 has session_v2 and session_message, into which it copies the older sessions.
// The file also holds the user's credentials, so it is opened in place and only the
// conversation's tables are read.
package opencode

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Source names OpenCode.
const Source session.Source = "opencode"

// SessionVar holds the calling session's id in version 1, if our plugin is installed.
const SessionVar = "SESSION_ABSORB_OPENCODE_SESSION"

const program = "opencode"

var cli = provider.CLI{
	Source: Source, Name: "OpenCode", Program: program, Revision: 1,
	Emoji: "🟣", Glyph: "▣O", Color: 141, SkillPrefix: "/",
	TestedWith: "1.19.5 and 2.2.5",

	Home:           provider.Dir{Var: "XDG_DATA_HOME", Default: ".local/share", Below: program},
	StoreVars:      []string{"OPENCODE_DB", "OPENCODE_CONFIG_DIR"},
	Tools:          tools,
	HeaderFromEnds: true,

	Resume: []string{"--session", provider.ID},
	Fork:   []string{"--session", provider.ID, "--fork"},
	// Joined to its flag, a prompt that starts with a dash is not an option.
	FirstPrompt:  []string{"--prompt=" + provider.PromptText},
	ResumePrompt: []string{"--prompt=" + provider.PromptText},

	IDVar:       "OPENCODE_SESSION_ID",
	InsideVar:   "OPENCODE",
	SessionVars: []string{"OPENCODE", "OPENCODE_PID", "OPENCODE_SESSION_ID", "OPENCODE_TERMINAL", SessionVar},
}

// Provider is OpenCode.
type Provider struct {
	*provider.Base
	configDir string

	mu        sync.Mutex
	templates map[string][]template // by folder
}

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider {
	p := &Provider{
		configDir: filepath.Join(env.Folder("XDG_CONFIG_HOME", ".config"), program),
		templates: map[string][]template{},
	}
	own := cli
	own.Store = newStore(p)
	p.Base = provider.New(&own, env)
	return p
}

// Caller implements provider.Provider.
func (p *Provider) Caller() (id string, inside bool) {
	if id := p.Env.Get(SessionVar); id != "" {
		return id, true
	}
	return p.Base.Caller()
}

// Fork implements provider.Launcher. Version 2 forks only in its minimal interface. The full
// one of version 1 would send a prompt to a new, empty session.
func (p *Provider) Fork(h session.Header, prompt string) []string {
	argv := p.Base.Fork(h, prompt)
	switch {
	case p.isVersion2(context.Background(), h.Path):
		return slices.Insert(argv, 1, "mini")
	case prompt != "":
		return slices.Insert(argv, len(argv)-1, "--mini")
	}
	return argv
}

// Continue implements provider.Launcher. The full interface of version 1 would drop the prompt.
func (p *Provider) Continue(h session.Header, prompt string) []string {
	argv := p.Base.Continue(h, prompt)
	if p.isVersion2(context.Background(), h.Path) {
		return argv
	}
	return slices.Insert(argv, len(argv)-1, "--mini")
}

// isVersion2 reports which line the program belongs to. It is asked only if the tables
// of its database do not tell.
func (p *Provider) isVersion2(ctx context.Context, database string) bool {
	var hasOld, hasNew bool
	if db, err := p.OpenDatabase(database); err == nil {
		hasOld, _ = db.HasTable("session") // whoever uses the database next reports a failure
		hasNew, _ = db.HasTable("session_v2")
	}
	if hasOld != hasNew {
		return hasNew
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	out, err := p.run(ctx, p.Env.Home, "--version")
	if err != nil {
		return hasNew
	}
	return regexp.MustCompile(`(?m)(^|[ v])2\.\d+\.\d`).Match(out)
}

// pure has version 1 leave out plugins, for which it may wait on the network.
const pure = "--pure"

func (p *Provider) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return provider.Run(ctx, provider.InFolder(p.Env, dir, ""), "", append([]string{program}, args...)...)
}
