// Package catalog finds sessions: in a list, by a name, as the caller, or as the one
// that "here" means. It knows which project each belongs to, and which thread.
//
// Finding changes nothing but the header cache, which can be deleted at any time. The
// methods that write to the user's store start with Assign, Record, Register, Remember
// or Save. A session gets its alias when it is first shown, from AssignAliases.
package catalog

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// Options are what a Catalog works with.
type Options struct {
	Env       host.Env
	Providers provider.Registry
	// ReadOnly keeps the store as it is.
	ReadOnly bool
	// NoRedact leaves secrets in titles. The cache, which holds none, is then not used.
	NoRedact bool
	// Self names the calling session, and overrides Caller and the environment.
	Self string
	// Caller is the calling session, where a hook has said which it is.
	Caller session.Key
	// Warn is told of faults that did not stop the work.
	Warn func(error)
}

// Catalog finds sessions. It is safe for concurrent use.
type Catalog struct {
	env       host.Env
	providers provider.Registry
	store     func() (*store.Store, error)
	opened    atomic.Pointer[store.Store] // set once the store has been needed, and until Close
	masker    *redact.Masker              // nil when masking is off
	onWarning func(error)
	caller    func() (session.Key, error)
}

// New returns a Catalog. It does no I/O.
func New(options Options) *Catalog {
	c := &Catalog{env: options.Env, providers: options.Providers, onWarning: options.Warn}
	if !options.NoRedact {
		c.masker = redact.New()
	}
	c.store = sync.OnceValues(func() (*store.Store, error) { return c.openStore(options.ReadOnly) })
	c.caller = sync.OnceValues(func() (session.Key, error) { return c.detectCaller(options.Self, options.Caller) })
	return c
}

func (c *Catalog) openStore(readOnly bool) (*store.Store, error) {
	open := store.Open
	if readOnly {
		open = store.OpenReadOnly
	}
	data, err := open(c.env.DataDir())
	if err != nil {
		return nil, err
	}
	if data.Warning != "" {
		c.warn(errors.New(data.Warning))
	}
	c.opened.Store(data)
	return data, nil
}

// Store returns the store that holds the aliases, so that a process opens it only once.
func (c *Catalog) Store() (*store.Store, error) { return c.store() }

// Close closes the store, if it was opened. No other file stays open.
func (c *Catalog) Close() {
	if data := c.opened.Swap(nil); data != nil {
		data.Close()
	}
}

// warn reports err, unless it is nil.
func (c *Catalog) warn(err error) {
	if err != nil {
		c.onWarning(err)
	}
}

// fromStore returns what read finds. If the store cannot be read, it warns and returns the zero value.
func fromStore[T any](c *Catalog, read func(*store.Store) (T, error)) T {
	var value T
	data, err := c.store()
	if err == nil {
		value, err = read(data)
	}
	c.warn(err)
	return value
}

// line makes text one masked line of at most limit characters.
func (c *Catalog) line(text string, limit int) string {
	return termtext.Line(c.masker.Text(termtext.Clean(text)), limit)
}

// ErrNotFound is matched by every error that only says that nothing was found.
var ErrNotFound = errors.New("nothing found")

// NotFound returns an error that matches ErrNotFound.
func NotFound(format string, args ...any) error { return notFound(fmt.Sprintf(format, args...)) }

type notFound string

func (n notFound) Error() string      { return string(n) }
func (notFound) Is(target error) bool { return target == ErrNotFound }
