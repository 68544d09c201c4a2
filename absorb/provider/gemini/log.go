package gemini

import (
	"cmp"
	"fmt"
	"slices"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// log replays a transcript's records.
//
// The CLI uses them to mirror what the model is sent, while a session is what
// happened. So the messages that a compaction removes stay, and so does a request
// that the CLI took back because it failed or was cancelled. Only the user's own
// rewind withdraws anything.
type log struct {
	metadata
	reader     *provider.Reader
	forkedFrom string // the path of a transcript
	entries    []*entry
	places     map[string]int           // of entries, by id
	calls      map[string]*session.Call // those that wait for a result
	// copies maps the messages that a compaction repeated to their originals, or
	// else to its summary.
	copies map[string]string
	// snapshot is a summary after which only copies have followed so far.
	snapshot *entry
	// rewindAt is the place of a rewind that the next record explains, or -1.
	rewindAt int
	// cancelled is set from the user's Esc to the CLI's taking back the request.
	cancelled bool
	// dangling is set once a record refers to a message that was not read.
	dangling bool
	unnamed  int // messages without an id
}

func newLog(r *provider.Reader) *log {
	return &log{
		reader:   r,
		places:   map[string]int{},
		calls:    map[string]*session.Call{},
		copies:   map[string]string{},
		rewindAt: -1,
	}
}

func (m *metadata) merge(later metadata) {
	m.sessionID = cmp.Or(m.sessionID, later.sessionID)
	m.projectHash = cmp.Or(m.projectHash, later.projectHash)
	m.started = cmp.Or(m.started, later.started)
	m.kind = cmp.Or(later.kind, m.kind)
	m.summary = cmp.Or(later.summary, m.summary)
	m.lastUpdated = cmp.Or(later.lastUpdated, m.lastUpdated)
}

func (l *log) apply(r *record) {
	// The CLI's own rollback stamps the session at once; the user's rewind does not.
	l.finishRewind(r.set && !r.replaces && !r.lastUpdated.IsZero())
	l.merge(r.metadata)
	switch {
	case r.rewindTo != "":
		l.rewindAt, _ = l.place(r.rewindTo) // as in the CLI, an unknown id rewinds everything
	case r.patch:
		l.patch(r)
	case r.replaces:
		l.replaceAll(r.messages)
	case r.author != "" && !r.set:
		l.put(&r.message)
	default:
		for i := range r.messages {
			l.put(&r.messages[i])
		}
	}
}

func (l *log) place(id string) (int, bool) {
	place, ok := l.places[cmp.Or(l.copies[id], id)]
	l.dangling = l.dangling || !ok
	return place, ok
}

// put adds a message, or replaces the one with its id.
func (l *log) put(m *message) {
	if l.copies[m.id] != "" {
		return
	}
	if m.id == "" {
		l.unnamed++
		m.id = fmt.Sprint("message-", l.unnamed)
	}
	e := newEntry(l.reader, m)
	l.answer(m.content.results)
	for i := range e.turn.Calls {
		if call := &e.turn.Calls[i]; call.Output.Size() == 0 {
			l.calls[call.ID] = call
		} else {
			delete(l.calls, call.ID)
		}
	}
	if place, ok := l.places[m.id]; ok {
		*l.entries[place] = *e
		return
	}
	l.observe(m, e)
	l.places[m.id] = len(l.entries)
	l.entries = append(l.entries, e)
}

// answer gives results to the calls that have none. A call's own record of its
// result comes first, because the CLI later shortens the other.
func (l *log) answer(results []result) {
	for _, r := range results {
		if call := l.calls[r.id()]; call != nil {
			answer(call, r)
			delete(l.calls, call.ID)
		}
	}
}

func (l *log) patch(r *record) {
	if r.id != "" {
		l.update(&r.message)
	}
	for i := range r.messages {
		l.update(&r.messages[i])
	}
	var places []int
	for _, id := range r.removed {
		if place, ok := l.place(id); ok && l.copies[id] == "" {
			places = append(places, place)
		}
	}
	if len(r.removed) == 0 {
		return
	}
	l.cancelled = false
	if l.snapshot != nil {
		removesOriginals := l.dangling || len(places) == 0 || slices.Min(places) < l.places[l.snapshot.turn.ID]
		if removesOriginals && l.closeCompaction() {
			return
		}
	}
	for _, place := range places {
		l.entries[place].forgotten = true
	}
}

func (l *log) update(m *message) {
	place, ok := l.place(m.id)
	if !ok || l.copies[m.id] != "" {
		return
	}
	for _, tool := range m.calls {
		l.answer(resultsOf(tool))
	}
	e := l.entries[place]
	if !e.isTurn() || e.expanded || e.turn.Role == session.Summary {
		return
	}
	m.author = "user"
	if e.turn.Role == session.Assistant {
		m.author = "gemini"
	}
	m.calls = nil
	m.content.calls = nil
	if changed := newEntry(l.reader, m).turn; changed.Role == e.turn.Role && changed.Text != "" {
		e.turn.Text = changed.Text
	}
}

// replaceAll applies a list of the whole history, which some releases write
// instead of a patch.
func (l *log) replaceAll(messages []message) {
	kept := 0
	compacts := l.snapshot != nil
	for i := range messages {
		if place, ok := l.place(messages[i].id); ok {
			kept = max(kept, place+1)
		} else if newEntry(l.reader, &messages[i]).turn.Role == session.Summary {
			compacts = true
		}
	}
	if !compacts {
		l.rewindAt = kept
		l.finishRewind(true)
	}
	keeps := 0
	for i := range messages {
		place, known := l.places[messages[i].id]
		if !known {
			l.put(&messages[i])
			continue
		}
		l.update(&messages[i])
		if l.snapshot != nil && place < l.places[l.snapshot.turn.ID] && l.entries[place].isTurn() {
			keeps++
		}
	}
	if summary := l.snapshot; summary != nil && l.closeCompaction() {
		summary.turn.Keeps = max(summary.turn.Keeps, keeps)
	}
}
