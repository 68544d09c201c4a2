// Package absorb moves context between the sessions of every coding-agent CLI on this
// machine. The commands, hooks, MCP server, picker and dashboard are thin faces over it.
//
// Open a Library, and choose a session with its Catalog. Then Absorb, Answer, Show or
// Transfer it; Search, Blame and Status look at many. What a Library returns is masked
// and safe to print, except a session from Read, which is the transcript as it stands.
// It never alters a transcript, and all that only reads works with a read-only home folder.
package absorb

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// maxFolder is the most characters of a path that are shown.
const maxFolder = 1024

// Entry is a session as the user knows it.
type Entry = catalog.Entry

// ErrNotFound is matched by every error that only says that nothing was found.
var ErrNotFound = catalog.ErrNotFound

// NotFound returns an error that matches ErrNotFound.
func NotFound(format string, args ...any) error { return catalog.NotFound(format, args...) }

// Options are the settings that hold for every call.
type Options struct {
	NoRedact bool
	// DryRun keeps the user's data and the CLIs' stores as they are.
	DryRun bool
	// Self names the calling session, and overrides Caller and the environment.
	Self string
	// Caller is the calling session, where a hook has said which it is.
	Caller session.Key
	// Warn is told, once each, of faults that did not stop the work.
	Warn func(message string)
}

// Library is every session on the machine. It is safe for concurrent use.
type Library struct {
	Env host.Env
	// Catalog finds sessions, and knows their names, projects and threads.
	Catalog *catalog.Catalog
	// Masker is nil when masking is off.
	Masker *redact.Masker

	options   Options
	providers provider.Registry

	mu     sync.Mutex
	warned map[string]bool
}

// Open returns a Library. It does no I/O: each file is opened when first needed.
func Open(env host.Env, options Options) *Library {
	l := &Library{Env: env, options: options, providers: all.Providers(env), warned: map[string]bool{}}
	if !options.NoRedact {
		keyed := redact.Keyed
		if options.DryRun {
			keyed = redact.KeyedReadOnly
		}
		l.Masker = keyed(filepath.Join(env.DataDir(), redact.KeyFile))
	}
	l.Catalog = catalog.New(catalog.Options{
		Env:       env,
		Providers: l.providers,
		ReadOnly:  options.DryRun,
		NoRedact:  options.NoRedact,
		Self:      options.Self,
		Caller:    options.Caller,
		Warn:      l.warn,
	})
	return l
}

// Close closes the files that are still open.
func (l *Library) Close() { l.Catalog.Close() }

// DryRun reports whether nothing is to be written.
func (l *Library) DryRun() bool { return l.options.DryRun }

// CLIs describes the CLIs, in the order in which they are shown.
func (l *Library) CLIs() []provider.CLI { return l.providers.CLIs() }

// TransferTargets describes the CLIs that a session can be transferred to.
func (l *Library) TransferTargets() []provider.CLI { return l.providers.Importers().CLIs() }

// CLI describes a source, also one that this release does not know.
func (l *Library) CLI(source session.Source) provider.CLI { return l.providers.CLI(source) }

// CLINamed returns the CLI with a name, as people type it: "Claude", "claude-code".
func (l *Library) CLINamed(typed string) (provider.CLI, error) {
	p, err := l.providers.Named(session.Source(typed))
	if err != nil {
		return provider.CLI{}, err
	}
	return p.CLI(), nil
}

// Clean makes a transcript's or a user's text fit to print.
func (l *Library) Clean(text string) string { return l.Masker.Text(termtext.Clean(text)) }

// Line is Clean for text that must fit one line of at most limit characters.
func (l *Library) Line(text string, limit int) string { return termtext.Line(l.Clean(text), limit) }

// Folder returns a path as it is shown.
func (l *Library) Folder(path string) string {
	if path == "" {
		return "an unknown folder"
	}
	return l.Line(l.Env.Tilde(path), maxFolder)
}

// Warnf reports a fault that does not stop the work.
func (l *Library) Warnf(format string, args ...any) {
	if l.options.Warn == nil {
		return
	}
	message := l.Clean(fmt.Sprintf(format, args...))
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.warned[message] {
		l.warned[message] = true
		l.options.Warn(message)
	}
}

// warn reports err, unless it is nil or only says that nothing can be saved.
func (l *Library) warn(err error) {
	if err != nil && !errors.Is(err, store.ErrReadOnly) {
		l.Warnf("%v", err)
	}
}

// SessionVars are the variables that would tie a child to the caller's session.
func (l *Library) SessionVars() []string { return l.providers.SessionVars() }

// DetachedEnv is the environment for a child that belongs to no session.
func (l *Library) DetachedEnv() host.Env { return l.Env.Without(l.SessionVars()...) }

// detachedProvider returns a provider whose children belong to no session, or nil.
func (l *Library) detachedProvider(source session.Source) provider.Provider {
	p, _ := provider.Registry(all.Providers(l.DetachedEnv())).Named(source)
	return p
}
