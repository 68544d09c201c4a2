package opencode

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/provider"
)

// info is a session's own row or file.
type info struct {
	id, parentID, forkedFrom string
	directory, title         string
	created                  time.Time
	archived                 bool
	revert                   revert
}

// revert is where the user's undo begins. The rows stay until the next prompt.
type revert struct {
	messageID, partID string
	restoredFiles     bool
}

func parseInfo(id string, record provider.Value) info {
	undo := record.Get("revert").Unquoted()
	return info{
		id:         id,
		parentID:   record.Get("parentID").Text(),
		forkedFrom: record.Get("forkedFrom").Text(),
		directory:  record.Get("directory").Text(),
		title:      record.Get("title").Text(),
		created:    milliseconds(record.Get("time.created").Int()),
		archived:   record.Get("time.archived").Int() != 0,
		revert:     revert{undo.Get("messageID").Text(), undo.Get("partID").Text(), undo.Get("snapshot").Exists()},
	}
}

func milliseconds(count int) time.Time { return time.UnixMilli(int64(count)).UTC() }

// infoColumns make a row of either version into the JSON of the oldest layout.
const infoColumns = `'parentID', parent_id, 'directory', directory, 'title', title, 'revert', revert,
	'time', json_object('created', time_created, 'archived', time_archived)`

func queryInfo(r *provider.Reader, query string) (info, error) {
	var s info
	for id, record := range r.Rows(query, r.ID) {
		s = parseInfo(id, record)
	}
	if s.id == "" {
		return s, fmt.Errorf("session %s is no longer in %s", r.ID, r.Path)
	}
	return s, nil
}

func (s info) fillHeader(r *provider.Reader) {
	r.Cwd = s.directory
	if filepath.IsAbs(r.Cwd) {
		r.Cwd = filepath.Clean(r.Cwd)
	}
	r.Subagent = s.parentID != ""
	r.ParentID = s.forkedFrom
	if r.Subagent {
		r.ParentID = s.parentID
	}
	r.Archived = s.archived
	r.CreatedAt = s.created
	if !isPlaceholder(s.title) {
		r.SetTitle(s.title)
	}
}

// isPlaceholder reports the title that a session has until the model names it.
func isPlaceholder(title string) bool {
	label, stamp, _ := strings.Cut(title, " - ")
	stamp, _, _ = strings.Cut(stamp, " (fork #")
	_, err := time.Parse(time.RFC3339, stamp)
	return err == nil && (label == "New session" || label == "Child session")
}

// addUndone records the turns that the user undid.
func (s info) addUndone(r, undone *provider.Reader) {
	r.Rewind(undone)
	if s.revert.restoredFiles && len(r.Rewound) > 0 {
		r.Rewound[0].Changes = nil
	}
}
