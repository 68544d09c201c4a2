// Package absorb finds the sessions of every coding-agent CLI on this machine
// and moves context between them. The commands, hooks, MCP server, picker and
// dashboard are thin faces over it.
//
// Open a Library, choose a session with List, Find or Here, and then Digest, Ask
// or Transfer it. What a Library returns is masked and safe to print, except a
// session from Read, which is the transcript as it stands. It never alters a
// transcript, and all that only reads works with a read-only home folder.
package absorb

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/all"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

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
	// Masker is nil when masking is off.
	Masker *redact.Masker

	options   Options
	providers []provider.Provider
	store     func() (*store.Store, error)
	headers   catalog.Headers
	caller    func() (session.Key, error)

	// openStore is set once the store has been needed, and until Close.
	openStore atomic.Pointer[store.Store]

	mu     sync.Mutex
	warned map[string]bool
}

// Open returns a Library. It does no I/O: each file is opened when first needed.
func Open(env host.Env, options Options) *Library {
	l := &Library{Env: env, options: options, providers: all.Providers(env), headers: catalog.HeadersIn(env.CacheDir()), warned: map[string]bool{}}
	if !options.NoRedact {
		l.Masker = redact.New()
	}
	l.store = sync.OnceValues(func() (*store.Store, error) {
		open := store.Open
		if options.DryRun {
			open = store.OpenReadOnly
		}
		opened, err := open(env.DataDir())
		if err == nil {
			l.openStore.Store(opened)
		}
		return opened, err
	})
	l.caller = sync.OnceValues(l.detectCaller)
	return l
}

// Close closes the store, if it was opened. No other file stays open.
func (l *Library) Close() {
	if opened := l.openStore.Swap(nil); opened != nil {
		opened.Close()
	}
}

// Store returns the user's aliases and handoffs.
func (l *Library) Store() (*store.Store, error) { return l.store() }

// DryRun reports whether nothing is to be written.
func (l *Library) DryRun() bool { return l.options.DryRun }

// Providers returns the CLIs, in the order in which they are shown.
func (l *Library) Providers() []provider.Provider { return l.providers }

// Provider returns the CLI with a name, as people type it: "Claude", "claude-code".
func (l *Library) Provider(source session.Source) (provider.Provider, error) {
	typed := strings.ReplaceAll(strings.TrimSpace(string(source)), "-", " ")
	var known []string
	for _, p := range l.providers {
		cli := p.CLI()
		if strings.EqualFold(typed, string(cli.Source)) || strings.EqualFold(typed, cli.Name) {
			return p, nil
		}
		known = append(known, string(cli.Source))
	}
	return nil, fmt.Errorf("unknown CLI %q. Use one of: %s", source, strings.Join(known, ", "))
}

// CLI describes a source, also one that this release does not know.
func (l *Library) CLI(source session.Source) provider.CLI {
	if p, err := l.Provider(source); err == nil {
		return p.CLI()
	}
	return provider.CLI{Source: source, Name: "another CLI", Emoji: "⚪", Glyph: "·?", Color: 245}
}

// Clean makes a transcript's or a user's text fit to print.
func (l *Library) Clean(text string) string { return l.Masker.Text(termtext.Clean(text)) }

// Line is Clean for text that must fit one line of at most limit characters.
func (l *Library) Line(text string, limit int) string { return termtext.Line(l.Clean(text), limit) }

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

// ErrNotFound is matched by every error that only says that nothing was found.
var ErrNotFound = errors.New("nothing found")

// NotFound returns an error that matches ErrNotFound.
func NotFound(format string, args ...any) error { return notFound(fmt.Sprintf(format, args...)) }

type notFound string

func (n notFound) Error() string      { return string(n) }
func (notFound) Is(target error) bool { return target == ErrNotFound }
