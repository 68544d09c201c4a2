package web

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
	"session-absorb/handoff"
)

const maxBranch = 80 // characters

// board is all that the lists, the timeline and the inbox show.
type board struct {
	CLIs     []cli         `json:"clis"`
	Sessions []row         `json:"sessions"`
	Handoffs []handoffCard `json:"handoffs"`
	// IsUpdate is set if Sessions has only the first rows. After them come the page's other rows, as they were.
	IsUpdate bool `json:"is_update,omitempty"`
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
	Name  string `json:"name"`
	Title string `json:"title"`
	// Projects are the folders whose lists have the session. The first is its own project.
	Projects  []string `json:"projects,omitempty"`
	Branch    string   `json:"branch,omitempty"`
	Created   int64    `json:"created"`
	Updated   int64    `json:"updated"`
	Condition string   `json:"condition"`
	StopNote  string   `json:"stop_note,omitempty"`
	IsOpen    bool     `json:"is_open,omitempty"`

	ParentID    string           `json:"parent_id,omitempty"`
	Origin      *catalog.Related `json:"origin,omitempty"`
	Handover    *handover        `json:"handover,omitempty"`
	ContinuedAs *catalog.Related `json:"continued_as,omitempty"`
	Archived    bool             `json:"archived,omitempty"`
	// Revision changes whenever the transcript does.
	Revision string `json:"revision"`
}

// handover names the session whose work another carries on.
type handover struct {
	session.Key
	Kind store.LinkKind `json:"kind"`
	// Time is 0 if it was not recorded.
	Time int64 `json:"time"`
}

// boardOf also returns each project's folder by the name that the board gives it.
func boardOf(lib *absorb.Library, entries []absorb.Entry) (board, map[string]string) {
	b := board{Sessions: make([]row, len(entries)), Handoffs: []handoffCard{}}
	for _, c := range lib.CLIs() {
		b.CLIs = append(b.CLIs, cli{c.Source, c.Name, c.Glyph, c.Color})
	}
	now := lib.Env.Now()
	handovers := lib.Catalog.Handovers(entries)
	names := map[string]string{}
	folders := map[string]string{}
	for i, roots := range lib.Catalog.ProjectRoots(entries) {
		r := rowOf(entries[i], now)
		for _, root := range roots {
			if _, isNamed := names[root]; !isNamed {
				names[root] = lib.Folder(root)
				folders[names[root]] = root
			}
			r.Projects = append(r.Projects, names[root])
		}
		if link, found := handovers[r.Key]; found {
			r.Handover = &handover{Key: link.From, Kind: link.Kind, Time: millis(link.Time)}
		}
		b.Sessions[i] = r
	}
	items, err := handoff.Inbox(lib, handoff.Filter{Everyone: true, ShowAll: true})
	if err != nil {
		b.InboxError = lib.Clean(err.Error())
	}
	for _, item := range items {
		b.Handoffs = append(b.Handoffs, cardOf(lib, item))
	}
	return b, folders
}

// since leaves out the last rows if they are as in old. While sessions work, that is nearly all of them.
func (b board) since(old board) board {
	before := make(map[session.Key]*row, len(old.Sessions))
	for i := range old.Sessions {
		before[old.Sessions[i].Key] = &old.Sessions[i]
	}
	end := len(b.Sessions)
	for end > 0 && reflect.DeepEqual(&b.Sessions[end-1], before[b.Sessions[end-1].Key]) {
		end--
	}
	for _, sent := range b.Sessions[:end] {
		delete(before, sent.Key)
	}
	kept := slices.DeleteFunc(slices.Clone(old.Sessions), func(r row) bool { return before[r.Key] == nil })
	if slices.EqualFunc(kept, b.Sessions[end:], func(a, b row) bool { return a.Key == b.Key }) {
		b.Sessions = b.Sessions[:end]
		b.IsUpdate = true
	}
	return b
}

func rowOf(e absorb.Entry, now time.Time) row {
	return row{
		Key:         e.Key,
		Name:        e.Name(),
		Title:       e.Title,
		Branch:      termtext.Clip(e.Branch, maxBranch),
		Created:     millis(e.CreatedAt),
		Updated:     millis(e.UpdatedAt),
		Condition:   e.Condition(),
		StopNote:    e.StopNote(now),
		IsOpen:      e.State.Live(),
		ParentID:    e.ParentID,
		Origin:      e.Origin,
		ContinuedAs: e.ContinuedAs,
		Archived:    e.Archived,
		Revision:    fmt.Sprintf("%x.%x.%x", e.Ref.Size, e.Ref.ModTime.UnixNano(), e.Ref.Stamp),
	}
}

// millis is 0 for a time that is not known.
func millis(at time.Time) int64 { return max(at.UnixMilli(), 0) }
