package absorb

import (
	"context"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// These forward to the Catalog until their callers have moved to it.

type (
	Filter  = catalog.Filter
	Project = catalog.Project
	Origin  = catalog.Related
)

const (
	maxTitle = catalog.MaxTitle
	maxName  = maxFolder
)

func RequireFolder(path string) error     { return host.RequireFolder(path) }
func MenuNumber(typed string) (int, bool) { return catalog.MenuNumber(typed) }

func (l *Library) named(e Entry, err error) (Entry, error) {
	if err != nil {
		return e, err
	}
	return l.Catalog.AssignAlias(e), nil
}

func (l *Library) Store() (*store.Store, error)   { return l.Catalog.Store() }
func (l *Library) Providers() []provider.Provider { return l.providers }
func (l *Library) Provider(source session.Source) (provider.Provider, error) {
	return l.providers.Named(source)
}
func (l *Library) Caller() (session.Key, error)   { return l.Catalog.Caller() }
func (l *Library) CallerSource() session.Source   { return l.Catalog.CallerSource() }
func (l *Library) Alias(key session.Key) string   { return l.Catalog.Alias(key) }
func (l *Library) Project(dir string) *Project    { return l.Catalog.Project(dir) }
func (l *Library) SaveMenu(entries []Entry) int64 { return l.Catalog.SaveMenu(entries) }
func (l *Library) List(filter Filter) []Entry {
	return l.Catalog.AssignAliases(l.Catalog.List(filter))
}
func (l *Library) Entry(key session.Key) (Entry, error) { return l.named(l.Catalog.Entry(key)) }
func (l *Library) Self() (Entry, error)                 { return l.named(l.Catalog.Self()) }
func (l *Library) Register(key session.Key, cwd string) (string, error) {
	return l.Catalog.Register(key, cwd)
}
func (l *Library) Find(name string, source session.Source) (Entry, error) {
	return l.named(l.Catalog.Find(name, source))
}
func (l *Library) Resolve(name string, source session.Source) (session.Key, error) {
	return l.Catalog.Resolve(name, source)
}
func (l *Library) Siblings(dir string, source session.Source, limit int) ([]Entry, error) {
	entries, err := l.Catalog.Siblings(dir, source, limit)
	return l.Catalog.AssignAliases(entries), err
}
func (l *Library) Last(source session.Source, limit int) ([]Entry, error) {
	return l.Siblings(catalog.Anywhere, source, limit)
}
func (l *Library) Digests(ctx context.Context, entries []Entry, options DigestOptions) ([]Digest, error) {
	return l.Absorb(ctx, entries, options)
}
