package gemini

import (
	"slices"
	"strings"

	"session-absorb/absorb/session"
)

// observe notes what a new message says about those around it.
func (l *log) observe(m *message, e *entry) {
	text := m.firstText()
	l.cancelled = m.author == "info" && (l.cancelled || text == cancelNotice)
	switch {
	case e.turn.Role == session.Summary:
		l.snapshot = e
	case text == snapshotThanks && m.isSynthetic() && len(l.entries) > 0:
		// A model may put other text before its snapshot, or leave out the tags.
		l.snapshot = l.entries[len(l.entries)-1]
		if l.snapshot.turn.Role == session.User {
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

// closeCompaction drops the copies that follow a snapshot, and counts the turns
// that they stand for. In a fork there are no originals, so the copies stay.
func (l *log) closeCompaction() bool {
	summary := l.snapshot
	place := l.places[summary.turn.ID]
	l.snapshot = nil
	original := place
	passed := 0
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
			passed++
			if !e.forgotten && e.turn.Role == copied.turn.Role {
				l.copies[copied.turn.ID] = e.turn.ID
				summary.turn.Keeps = passed
				break
			}
		}
	}
	return true
}
