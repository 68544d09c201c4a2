package web

import (
	"fmt"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/handoff"
)

// board is all that the lists, the timeline and the inbox show.
type board struct {
	CLIs     []cli         `json:"clis"`
	Sessions []row         `json:"sessions"`
	Handoffs []handoffCard `json:"handoffs"`
	// InboxError says why there are no handoffs, if the store cannot be read.
	InboxError string `json:"inbox_error,omitempty"`
}

type cli struct {
	Source session.Source `json:"source"`
	Name   string         `json:"name"`
	Glyph  string         `json:"glyph"`
	Color  int            `json:"color"`
}

// row is a session in a list. Its times are in Unix milliseconds.
type row struct {
	session.Key
	Name     string         `json:"name"`
	Title    string         `json:"title"`
	Project  string         `json:"project"`
	Branch   string         `json:"branch,omitempty"`
	Created  int64          `json:"created"`
	Updated  int64          `json:"updated"`
	State    session.State  `json:"state"`
	Stop     session.Stop   `json:"stop,omitempty"`
	ParentID string         `json:"parent_id,omitempty"`
	Origin   *absorb.Origin `json:"origin,omitempty"`
	Archived bool           `json:"archived,omitempty"`
	// Revision changes whenever the transcript does.
	Revision string `json:"revision"`
}

func boardOf(lib *absorb.Library, entries []absorb.Entry) board {
	b := board{Sessions: make([]row, len(entries)), Handoffs: []handoffCard{}}
	for _, p := range lib.Providers() {
		c := p.CLI()
		b.CLIs = append(b.CLIs, cli{c.Source, c.Name, c.Glyph, c.Color})
	}
	projects := map[string]string{}
	for i, e := range entries {
		if _, known := projects[e.Cwd]; !known {
			projects[e.Cwd] = projectOf(lib, e.Cwd)
		}
		b.Sessions[i] = rowOf(lib, e, projects[e.Cwd])
	}
	items, err := handoff.Inbox(lib, handoff.Filter{Everyone: true, ShowAll: true})
	if err != nil {
		b.InboxError = lib.Clean(err.Error())
	}
	for _, item := range items {
		b.Handoffs = append(b.Handoffs, cardOf(lib, item))
	}
	return b
}

func projectOf(lib *absorb.Library, cwd string) string {
	if cwd == "" {
		return ""
	}
	return lib.Folder(lib.Project(cwd).Root)
}

func rowOf(lib *absorb.Library, e absorb.Entry, project string) row {
	return row{
		Key: e.Key, Name: e.Name(), Title: e.Title, Project: project, Branch: lib.Line(e.Branch, 80),
		Created: e.CreatedAt.UnixMilli(), Updated: e.UpdatedAt.UnixMilli(), State: e.State, Stop: e.Stop,
		ParentID: e.ParentID, Origin: e.Origin, Archived: e.Archived,
		Revision: fmt.Sprintf("%x.%x", e.Ref.Size, e.Ref.ModTime.UnixNano()),
	}
}
