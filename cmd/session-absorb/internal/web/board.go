package web

import (
	"fmt"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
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
	Name        string           `json:"name"`
	Title       string           `json:"title"`
	Project     string           `json:"project"`
	Branch      string           `json:"branch,omitempty"`
	Created     int64            `json:"created"`
	Updated     int64            `json:"updated"`
	State       session.State    `json:"state"`
	Stop        session.Stop     `json:"stop,omitempty"`
	ParentID    string           `json:"parent_id,omitempty"`
	Origin      *catalog.Related `json:"origin,omitempty"`
	ContinuedAs *catalog.Related `json:"continued_as,omitempty"`
	Archived    bool             `json:"archived,omitempty"`
	// Revision changes whenever the transcript does.
	Revision string `json:"revision"`
}

func boardOf(lib *absorb.Library, entries []absorb.Entry) board {
	b := board{Sessions: make([]row, len(entries)), Handoffs: []handoffCard{}}
	for _, c := range lib.CLIs() {
		b.CLIs = append(b.CLIs, cli{c.Source, c.Name, c.Glyph, c.Color})
	}
	projectOf := projectNames(lib)
	for i, e := range entries {
		b.Sessions[i] = rowOf(e, projectOf(e.Cwd))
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

// projectNames returns a function that says which project a folder is shown under.
func projectNames(lib *absorb.Library) func(cwd string) string {
	projectRoot := lib.Catalog.ProjectRoots()
	names := map[string]string{}
	return func(cwd string) string {
		if _, known := names[cwd]; !known {
			names[cwd] = lib.Folder(projectRoot(cwd))
		}
		return names[cwd]
	}
}

func rowOf(e absorb.Entry, project string) row {
	return row{
		Key:         e.Key,
		Name:        e.Name(),
		Title:       e.Title,
		Project:     project,
		Branch:      termtext.Clip(e.Branch, 80),
		Created:     e.CreatedAt.UnixMilli(),
		Updated:     e.UpdatedAt.UnixMilli(),
		State:       e.State,
		Stop:        e.Stop,
		ParentID:    e.ParentID,
		Origin:      e.Origin,
		ContinuedAs: e.ContinuedAs,
		Archived:    e.Archived,
		Revision:    fmt.Sprintf("%x.%x.%x", e.Ref.Size, e.Ref.ModTime.UnixNano(), e.Ref.Stamp),
	}
}
