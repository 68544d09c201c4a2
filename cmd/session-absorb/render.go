package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/cmd/session-absorb/internal/term"
)

// cue shows a session's name with its CLI's glyph and colour.
func (a *app) cue(source session.Source, name string) string {
	cli := a.lib.CLI(source)
	return a.style().Cue(cli, cli.Glyph+" "+name)
}

// heading opens a page that quotes a session.
func (a *app) heading(what string, e absorb.Entry) string {
	return fmt.Sprintf("# %s %s %s: %s\n%s\n",
		what, a.lib.CLI(e.Source).Glyph, e.Name(), termtext.Clip(e.Title, 80), session.QuoteNotice)
}

// highlight colours the headings of a page about a session.
func (a *app) highlight(e absorb.Entry, page string) string {
	style := a.style()
	if !style.Coloured() {
		return page
	}
	lines := strings.Split(page, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "# ") {
			lines[i] = style.Cue(a.lib.CLI(e.Source), line)
		} else if strings.HasPrefix(line, "## ") {
			lines[i] = style.Bold(line)
		}
	}
	return strings.Join(lines, "\n")
}

// quoteNotice warns a model that may be reading. A person at a terminal needs no warning.
func (a *app) quoteNotice() string {
	if term.IsTerminal(a.stdout) {
		return ""
	}
	return session.QuoteNotice + "\n\n"
}

// turnHeading says in one line where a turn is.
func (a *app) turnHeading(source session.Source, name, title string, at time.Time, turn int, what string) string {
	where := fmt.Sprintf("· %s · turn %d · %s", termtext.Age(at, a.env.Now()), turn, what)
	return a.cue(source, name) + " " + termtext.Clip(title, 60) + " " + a.style().Faint(where)
}

// marks follow a session's title in a list.
func marks(e absorb.Entry) string {
	var text string
	if e.Origin != nil {
		text += " (from " + termtext.Clip(e.Origin.Name(), 40) + ")"
	}
	if e.ContinuedAs != nil {
		text += " (continued as " + termtext.Clip(e.ContinuedAs.Name(), 40) + ")"
	}
	if e.Automated {
		text += " (run by a program)"
	}
	if e.Archived {
		text += " (archived)"
	}
	if e.IsCurrent {
		text += " *self*"
	}
	return text
}

// shortPath shows a path from a session's folder, if it is in there.
func (a *app) shortPath(path, cwd string) string {
	if relative, err := filepath.Rel(cwd, path); err == nil && host.Within(path, cwd) {
		return relative
	}
	return a.env.Tilde(path)
}

func (a *app) shortPaths(paths []string, cwd string) []string {
	short := make([]string, len(paths))
	for i, path := range paths {
		short[i] = a.shortPath(path, cwd)
	}
	return short
}

// attemptedNote qualifies an edit in a format that holds no results.
const attemptedNote = "if the call worked (no result is recorded)"
