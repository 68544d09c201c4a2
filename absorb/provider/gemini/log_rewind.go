package gemini

import (
	"slices"

	"session-absorb/absorb/session"
)

// finishRewind carries out a rewind, unless it was the CLI taking back a request
// that was cancelled or got no reply.
func (l *log) finishRewind(stamped bool) {
	place := l.rewindAt
	cancelled := l.cancelled
	if place < 0 {
		return
	}
	l.rewindAt = -1
	l.cancelled = false
	l.snapshot = nil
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
			summary = e
			dropped = slices.Delete(dropped, i, i+1)
			summary.turn.Keeps -= turns
			break
		} else if e.isTurn() {
			turns++
		}
	}
	l.entries = append(l.entries, &entry{rewound: dropped})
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
