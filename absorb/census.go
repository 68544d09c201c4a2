package absorb

import (
	"slices"

	"session-absorb/absorb/catalog"
	"session-absorb/absorb/session"
)

// Census counts the sessions on the machine.
type Census struct {
	Active int `json:"active"`
	Idle   int `json:"idle"`
	// Missing sessions have an alias, but no transcript.
	Missing  int    `json:"missing"`
	Aliases  int    `json:"aliases"`
	Handoffs int    `json:"handoffs"`
	Store    string `json:"store"`
	Catalog  string `json:"catalog"`
	// Sessions are the last active, and then the missing.
	Sessions []Entry `json:"sessions"`
}

// Census brings the catalog up to date and counts what it holds, listing up to
// limit sessions.
func (l *Library) Census(limit int) (Census, error) {
	data, err := l.store()
	if err != nil {
		return Census{}, err
	}
	refs := l.refs("")
	entries := l.newest(refs, selection{header: isConversation})
	l.headers.Keep(refs)
	_ = catalog.ForgetPlaces(l.Env.CacheDir()) // a read-only cache stays as it is
	shown := entries[:min(limit, len(entries))]
	l.introduce(shown)
	records, err := data.All()
	if err != nil {
		return Census{}, err
	}
	handoffs, err := data.Handoffs()
	census := Census{Aliases: len(records), Handoffs: len(handoffs), Store: data.Path, Catalog: catalog.Path(l.Env.CacheDir()), Sessions: append([]Entry{}, shown...)}
	census.Idle = len(slices.DeleteFunc(entries, func(e Entry) bool { return e.State.Live() }))
	census.Active = len(entries) - census.Idle
	onDisk := make(map[session.Key]bool, len(refs))
	for _, ref := range refs {
		onDisk[ref.Key] = true
	}
	for _, r := range records {
		if onDisk[r.Key] {
			continue
		}
		if census.Missing++; len(census.Sessions) < limit {
			census.Sessions = append(census.Sessions, Entry{Alias: r.Alias, Header: session.Header{Key: r.Key, Title: l.Line(r.Title, maxTitle), Cwd: r.Cwd, State: session.Missing}})
		}
	}
	return census, err
}
