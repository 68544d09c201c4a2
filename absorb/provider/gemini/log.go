package gemini

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"session-absorb/absorb/provider/jsonl"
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
	file       *jsonl.File
	parser     *parser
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
	damaged  int
	unnamed  int // messages without an id
}

func newLog(file *jsonl.File) *log {
	return &log{file: file, parser: newParser(file), rewindAt: -1,
		places: map[string]int{}, calls: map[string]*session.Call{}, copies: map[string]string{}}
}

// replay applies the lines between two offsets, or until done says so.
func (l *log) replay(from, to int64, done func() bool) {
	var r record
	for line := range l.file.Lines(from, to) {
		r = record{}
		if l.parser.parse(line, &r, len(l.calls) > 0) == nil {
			l.apply(&r, line.Offset)
		} else if line.Offset+int64(len(line.Data)) < l.file.Size() { // else the CLI is still writing it
			l.damaged++
		}
		if done != nil && done() {
			break
		}
	}
	l.settleRewind(false)
}

func (l *log) apply(r *record, offset int64) {
	// The CLI's own rollback stamps the session at once; the user's rewind does not.
	l.settleRewind(r.set && !r.replaces && !r.lastUpdated.IsZero())
	l.sessionID, l.projectHash = cmp.Or(l.sessionID, r.sessionID), cmp.Or(l.projectHash, r.projectHash)
	l.kind, l.summary = cmp.Or(r.kind, l.kind), cmp.Or(r.summary, l.summary)
	l.started, l.lastUpdated = cmp.Or(l.started, r.started), cmp.Or(r.lastUpdated, l.lastUpdated)
	switch {
	case r.rewindTo != "":
		l.rewindAt, _ = l.place(r.rewindTo) // as in the CLI, an unknown id rewinds everything
	case r.patch:
		l.patch(r)
	case r.replaces:
		l.replaceAll(r.messages)
	case r.author != "" && !r.set:
		l.put(&r.message, offset)
	default:
		for i := range r.messages {
			l.put(&r.messages[i], 0)
		}
	}
}

func (l *log) place(id string) (int, bool) {
	place, ok := l.places[cmp.Or(l.copies[id], id)]
	l.dangling = l.dangling || !ok
	return place, ok
}

// put adds a message, or replaces the one with its id.
func (l *log) put(m *message, offset int64) {
	if l.copies[m.id] != "" {
		return
	}
	if m.id == "" {
		l.unnamed++
		m.id = fmt.Sprint("message-", l.unnamed)
	}
	e := l.parser.newEntry(m)
	l.answer(m.content.results)
	for i := range e.turn.Calls {
		if call := &e.turn.Calls[i]; call.Output.Size() == 0 {
			l.calls[call.ID] = call
		} else {
			delete(l.calls, call.ID)
		}
	}
	if place, ok := l.places[m.id]; ok {
		e.offset = l.entries[place].offset
		*l.entries[place] = *e
		return
	}
	e.offset = offset
	l.observe(m, e)
	l.places[m.id] = len(l.entries)
	l.entries = append(l.entries, e)
}

// observe notes what a new message says about those around it.
func (l *log) observe(m *message, e *entry) {
	text := first(m.content.texts)
	l.cancelled = m.author == "info" && (l.cancelled || text == cancelNotice)
	switch {
	case e.turn.Role == session.Summary:
		l.snapshot = e
	case text == snapshotThanks && m.isSynthetic() && len(l.entries) > 0:
		// A model may put other text before its snapshot, or leave out the tags.
		if l.snapshot = l.entries[len(l.entries)-1]; l.snapshot.turn.Role == session.User {
			l.snapshot.summarize(l.snapshot.turn.Text)
		} else if l.snapshot.turn.Role != session.Summary {
			l.snapshot = nil
		}
	case m.author != "user" && (m.author != "gemini" || !m.isSynthetic()):
		l.snapshot = nil
	}
	if path, ok := strings.CutPrefix(text, forkNotice); ok && m.author == "info" {
		l.forkedFrom = path
	}
}

// answer gives results to the calls that have none. A call's own record of its
// result comes first, because the CLI later shortens the other.
func (l *log) answer(results []result) {
	for _, r := range results {
		if call := l.calls[r.id]; call != nil {
			l.parser.answer(call, r)
			delete(l.calls, r.id)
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
	if l.snapshot != nil && (l.dangling || len(places) == 0 || slices.Min(places) < l.places[l.snapshot.turn.ID]) && l.closeCompaction() {
		return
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
		l.answer(tool.results)
	}
	e := l.entries[place]
	if !e.isTurn() || e.expanded || e.turn.Role == session.Summary {
		return
	}
	if m.author = "user"; e.turn.Role == session.Assistant {
		m.author = "gemini"
	}
	m.calls, m.content.calls = nil, nil
	if changed := l.parser.newEntry(m).turn; changed.Role == e.turn.Role && changed.Text != "" {
		e.turn.Text = changed.Text
	}
}

// replaceAll applies a list of the whole history, which some releases write
// instead of a patch.
func (l *log) replaceAll(messages []message) {
	kept, compacts := 0, l.snapshot != nil
	for i := range messages {
		if place, ok := l.place(messages[i].id); ok {
			kept = max(kept, place+1)
		} else if l.parser.newEntry(&messages[i]).turn.Role == session.Summary {
			compacts = true
		}
	}
	if !compacts {
		l.rewindAt = kept
		l.settleRewind(true)
	}
	keeps := 0
	for i := range messages {
		if place, known := l.places[messages[i].id]; !known {
			l.put(&messages[i], 0)
		} else if l.update(&messages[i]); l.snapshot != nil && place < l.places[l.snapshot.turn.ID] && l.entries[place].isTurn() {
			keeps++
		}
	}
	if summary := l.snapshot; summary != nil && l.closeCompaction() {
		summary.turn.Keeps = max(summary.turn.Keeps, keeps)
	}
}

// closeCompaction drops the copies that follow a snapshot, and counts the turns
// that they stand for. In a fork there are no originals, so the copies stay.
func (l *log) closeCompaction() bool {
	summary, place := l.snapshot, l.places[l.snapshot.turn.ID]
	l.snapshot = nil
	original, passed := place, 0
	for original > 0 && !l.entries[original-1].isTurn() {
		original--
	}
	if original == 0 {
		return false
	}
	for _, copied := range slices.Backward(l.truncate(place + 1)) {
		l.copies[copied.turn.ID] = summary.turn.ID
		for copied.isTurn() && original > 0 && l.entries[original-1].turn.Role != session.Summary {
			original--
			e := l.entries[original]
			if !e.isTurn() {
				continue
			}
			if passed++; !e.forgotten && e.turn.Role == copied.turn.Role {
				l.copies[copied.turn.ID], summary.turn.Keeps = e.turn.ID, passed
				break
			}
		}
	}
	return true
}

// settleRewind carries out a rewind, unless it was the CLI taking back a request
// that was cancelled or got no reply.
func (l *log) settleRewind(stamped bool) {
	place, cancelled := l.rewindAt, l.cancelled
	if place < 0 {
		return
	}
	l.rewindAt, l.cancelled, l.snapshot = -1, false, nil
	unanswered := true
	for i := len(l.entries) - 1; i >= place && unanswered && !l.entries[i].forgotten; i-- {
		unanswered = l.entries[i].turn.Role != session.Assistant || !l.entries[i].isTurn()
	}
	if stamped && (cancelled || unanswered) {
		for i := len(l.entries) - 1; i >= place && !l.entries[i].forgotten; i-- {
			l.entries[i].forgotten = true
		}
		return
	}
	dropped := l.truncate(place)
	// A rewind into the turns that a compaction kept leaves its summary in context.
	var summary *entry
	turns := 0
	for i, e := range dropped {
		if e.turn.Role == session.Summary && turns > 0 && turns <= e.turn.Keeps {
			summary, dropped = e, slices.Delete(dropped, i, i+1)
			summary.turn.Keeps -= turns
			break
		} else if e.isTurn() {
			turns++
		}
	}
	l.entries = append(l.entries, &entry{rarities: &rarities{rewound: dropped}})
	if summary != nil {
		l.places[summary.turn.ID] = len(l.entries)
		l.entries = append(l.entries, summary)
	}
}

// truncate removes the entries from a place on, and returns them.
func (l *log) truncate(place int) []*entry {
	dropped := slices.Clone(l.entries[place:])
	for _, e := range dropped {
		delete(l.places, e.turn.ID)
	}
	l.entries = l.entries[:place]
	return dropped
}
