package provider

import (
	"fmt"
	"strings"

	"session-absorb/absorb/session"
)

// Registry is the providers, in the order in which they are shown.
type Registry []Provider

// Named returns the provider with a name, as people type it: "Claude", "claude-code".
func (r Registry) Named(name session.Source) (Provider, error) {
	typed := strings.TrimSpace(string(name))
	spaced := strings.ReplaceAll(typed, "-", " ")
	for _, p := range r {
		cli := p.CLI()
		if strings.EqualFold(typed, string(cli.Source)) || strings.EqualFold(spaced, cli.Name) {
			return p, nil
		}
	}
	return nil, fmt.Errorf("unknown CLI %q. Use one of: %s", name, strings.Join(r.Sources(), ", "))
}

// CLI describes a source, also one that this release does not know.
func (r Registry) CLI(source session.Source) CLI {
	if p, err := r.Named(source); err == nil {
		return p.CLI()
	}
	return CLI{Source: source, Name: "another CLI", Emoji: "⚪", Glyph: "·?", Color: 245}
}

// CLIs describes every provider.
func (r Registry) CLIs() []CLI {
	clis := make([]CLI, len(r))
	for i, p := range r {
		clis[i] = p.CLI()
	}
	return clis
}

// Sources lists the names that are typed after --source.
func (r Registry) Sources() []string {
	sources := make([]string, len(r))
	for i, p := range r {
		sources[i] = string(p.CLI().Source)
	}
	return sources
}

// Importers returns the providers that a session can be transferred to.
func (r Registry) Importers() Registry {
	var importers Registry
	for _, p := range r {
		if _, ok := p.(Importer); ok {
			importers = append(importers, p)
		}
	}
	return importers
}

// FilesFirst returns the providers with those last that may have to open a database
// to find a session, which is slower than looking for a file.
func (r Registry) FilesFirst() Registry {
	var files, databases Registry
	for _, p := range r {
		if _, ok := p.CLI().Store.(RowStore); ok {
			databases = append(databases, p)
		} else {
			files = append(files, p)
		}
	}
	return append(files, databases...)
}

// SessionVars are the variables that would tie a child process to a session.
func (r Registry) SessionVars() []string {
	var names []string
	for _, p := range r {
		names = append(names, p.CLI().SessionVars...)
	}
	return names
}

func (r Registry) toolTables() []Tools {
	tables := make([]Tools, len(r))
	for i, p := range r {
		tables[i] = p.CLI().Tools
	}
	return tables
}
