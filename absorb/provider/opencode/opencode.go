// Package opencode reads and writes the sessions of OpenCode.
//
// A session is rows of the tables session, message and part in a SQLite file.
// That file also holds the user's credentials, so it is opened in place and no
// other table is read. Older releases kept the same JSON in a tree of files,
// which is read too.
package opencode

import (
	"path/filepath"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/folder"
	"session-absorb/absorb/provider/running"
	"session-absorb/absorb/session"
)

// Source names OpenCode.
const Source session.Source = "opencode"

// SessionVar holds the calling session's id if our plugin is installed.
const SessionVar = "SESSION_ABSORB_OPENCODE_SESSION"

const (
	program      = "opencode"
	mainDatabase = "opencode.db"
)

// Provider is OpenCode.
type Provider struct {
	env       host.Env
	dataDir   string
	configDir string
	memo      *folder.Memo

	mu        sync.Mutex
	open      map[string]*database
	templates map[string][]template // by folder
}

// New returns the provider for the store that env points to.
func New(env host.Env) *Provider {
	return &Provider{
		env:       env,
		dataDir:   filepath.Join(env.Folder("XDG_DATA_HOME", ".local", "share"), program),
		configDir: filepath.Join(env.Folder("XDG_CONFIG_HOME", ".config"), program),
		memo:      folder.NewMemo(env, Source),
	}
}

// CLI implements provider.Provider.
func (*Provider) CLI() provider.CLI {
	return provider.CLI{
		Source: Source, Name: "OpenCode", Program: program,
		Emoji: "🟣", Glyph: "▣O", Color: 141, SkillPrefix: "/",
		SessionVars: []string{"OPENCODE", "OPENCODE_PID", SessionVar},
	}
}

// Caller implements provider.Provider.
func (p *Provider) Caller() (id string, inside bool) {
	id = p.env.Get(SessionVar)
	return id, id != "" || p.env.Get("OPENCODE") != ""
}

// Annotate implements provider.Annotator.
func (p *Provider) Annotate(headers []*session.Header) error {
	running.Mark(headers, program, p.env.Now())
	return nil
}

// Start implements provider.Launcher.
func (*Provider) Start(prompt string) []string { return withPrompt(prompt, program) }

// Resume implements provider.Launcher.
func (*Provider) Resume(h session.Header) []string { return []string{program, "--session", h.ID} }

// Fork implements provider.Launcher. The full interface would send the prompt
// to a new, empty session, so a fork with a prompt opens in the minimal one.
func (*Provider) Fork(h session.Header, prompt string) []string {
	argv := []string{program, "--session", h.ID, "--fork"}
	if prompt != "" {
		argv = append(argv, "--mini")
	}
	return withPrompt(prompt, argv...)
}

func withPrompt(prompt string, argv ...string) []string {
	if prompt == "" {
		return argv
	}
	// Joined to its flag, a prompt that starts with a dash is not an option.
	return append(argv, "--prompt="+prompt)
}

// archive is one of the two places in which sessions are kept.
type archive interface {
	info(id string) (info, error)
	// messages returns some of a session's messages with their parts, in order.
	messages(s info, w window, parser *parser) ([]*message, error)
	// part returns the JSON of a part again, perhaps in buf.
	part(buf []byte, messageID, id string) ([]byte, error)
}

// window selects the first or last messages before any that were undone. The
// zero value selects every message.
type window struct {
	count int
	last  bool
}

func (p *Provider) archive(path string) (archive, error) {
	if tree := p.storage(); tree.holds(path) {
		return tree, nil
	}
	return p.database(path)
}
