package session

import "strings"

// NotePrefix opens each turn that a transfer adds to the history that it moves.
const NotePrefix = "[session-absorb] "

// IsNote reports a turn that a transfer wrote, and nobody in the session said.
func (t *Turn) IsNote() bool { return strings.HasPrefix(t.Text, NotePrefix) }

// IsPrompt reports a turn in which the user spoke.
func (t *Turn) IsPrompt() bool { return t.Role == User && !t.IsNote() }
