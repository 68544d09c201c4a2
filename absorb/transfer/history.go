package transfer

import (
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// message is a turn of the source, or something between its turns, before it is cut to
// size. Only a turn has a Number.
type message struct {
	session.Turn
	// note is empty for a prompt or a reply. All else reaches the target as a note.
	note  session.NoteKind
	shell *session.Call
	// foreign marks absorbed context that came from an export.
	foreign bool
}

func heading(kind session.NoteKind) string {
	switch kind {
	case session.SummaryNote:
		return "Summary of the earlier conversation:"
	case session.DigestNote:
		return "Digest of the earlier conversation:"
	case session.PeerNote:
		return "Another agent wrote this, not the user:"
	case session.ShellNote:
		return "The user ran:"
	}
	return "Context that the session absorbed:"
}

func newNote(kind session.NoteKind, at time.Time, text string) message {
	return message{Turn: session.Turn{Role: session.User, Time: at, Text: text}, note: kind}
}

// history returns the messages that follow the source's first turns.
func (f *fitter) history(skipped int) []message {
	turns := f.source.Turns
	runs := f.source.Shell
	absorbed := f.source.Absorbed
	messages := make([]message, 0, len(turns)-skipped+len(runs)+len(absorbed))
	var at time.Time
	for number := 0; number <= len(turns); number++ {
		wanted := number > skipped || skipped == 0
		if wanted && number > 0 {
			at = turns[number-1].Time
			messages = appendTurn(messages, turns[number-1])
		}
		for ; len(runs) > 0 && runs[0].After <= number; runs = runs[1:] {
			if wanted {
				messages = f.appendShellRun(messages, at, &runs[0].Call)
			}
		}
		for ; len(absorbed) > 0 && absorbed[0].After <= number; absorbed = absorbed[1:] {
			if wanted {
				messages = append(messages, absorbedNote(at, absorbed[0]))
			}
		}
	}
	return messages
}

func appendTurn(messages []message, turn session.Turn) []message {
	m := message{Turn: turn}
	switch {
	case strings.HasPrefix(turn.Text, session.ClosingNote), turn.Text == session.ClosingAck:
		return messages // a copy without marks still has these, and they would contradict ours
	case turn.Role == session.Summary:
		m.note = session.SummaryNote
	case turn.Role == session.Peer:
		m.note = session.PeerNote
	}
	if turn.Role != session.Assistant {
		m.Role = session.User
		m.Calls = nil
	}
	return append(messages, m)
}

func (f *fitter) appendShellRun(messages []message, at time.Time, run *session.Call) []message {
	output := run.Output.Text()
	if session.IsAbsorbed(output) {
		return messages // it is among the Absorbed
	}
	m := newNote(session.ShellNote, at, termtext.Ends(f.Masker.Text(output), 4*shortText))
	m.shell = run
	return append(messages, m)
}

func absorbedNote(at time.Time, absorbed session.Absorbed) message {
	m := newNote(session.AbsorbedNote, at, absorbed.Text)
	if absorbed.Own {
		m.note = session.DigestNote
	}
	m.foreign = absorbed.Foreign
	return m
}

// sinceCompaction returns what the source's model had in its context: the last summary,
// the turns that it kept, and those after it. skipped is 0 if there is no summary to read.
func (f *fitter) sinceCompaction() (messages []message, skipped int) {
	for i, turn := range slices.Backward(f.source.Turns) {
		if turn.Role != session.Summary || turn.Text == "" {
			continue
		}
		skipped = i - min(max(turn.Keeps, 0), i)
		messages = slices.DeleteFunc(f.history(skipped), func(m message) bool { return m.note == session.SummaryNote })
		summary := newNote(session.SummaryNote, time.Time{}, turn.Text)
		summary.Number = skipped
		return slices.Insert(messages, 0, summary), skipped
	}
	return nil, 0
}

func latestTasks(turns []session.Turn) *session.Call {
	for i := range slices.Backward(turns) {
		for j := range slices.Backward(turns[i].Calls) {
			if call := &turns[i].Calls[j]; call.Kind == session.TasksTool && call.Status == session.Succeeded {
				return call
			}
		}
	}
	return nil
}
