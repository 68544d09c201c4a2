package absorb

import (
	"cmp"
	"slices"

	"session-absorb/absorb/session"
)

// noteShared finds the files that two of the threads changed.
func (l *Library) noteShared(threads []ThreadStatus, options StatusOptions) {
	all := make([]Edits, len(threads))
	for i, t := range threads {
		all[i] = t.edits
	}
	parents := l.parentsEdits(all, options.Memo)
	for i := range threads {
		t := &threads[i]
		for _, file := range t.edits.SharedWith(all, parents, options.From) {
			shared := FileConflict{Path: l.Line(file.Path, maxFolder)}
			for _, other := range file.With {
				shared.Sessions = append(shared.Sessions, other.Name())
			}
			if slices.Contains(t.Files, shared.Path) { // its own edits may have been undone
				t.Shared = append(t.Shared, shared)
			}
		}
		slices.SortFunc(t.Shared, func(a, b FileConflict) int { return cmp.Compare(a.Path, b.Path) })
	}
}

// parentsEdits reads the sessions that listed ones are forks of, unless they are listed too.
func (l *Library) parentsEdits(listed []Edits, memo *StatusMemo) []Edits {
	isRead := map[session.Key]bool{}
	for _, edits := range listed {
		isRead[edits.Session.Key] = true
	}
	var parents []Edits
	for _, fork := range listed {
		key := session.Key{Source: fork.Session.Source, ID: fork.Session.ParentID}
		if key.ID == "" || isRead[key] || len(fork.byFile) == 0 {
			continue
		}
		isRead[key] = true
		parent, err := l.Catalog.Entry(key)
		if err != nil {
			continue // the fork then has the only record of those edits
		}
		l.Catalog.Watch(&parent)
		if t, found := l.threadStatus([]Entry{parent}, StatusOptions{Memo: memo}); found {
			parents = append(parents, t.edits)
		}
	}
	return parents
}
