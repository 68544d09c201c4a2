package digest

import (
	"strings"
	"testing"
	"time"

	"session-absorb/absorb/redact"
	"session-absorb/absorb/session"
)

var start = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)

// story makes a session in /p of turns, or of calls that each get a turn.
func story(parts ...any) *session.Session {
	s := &session.Session{Header: session.Header{Cwd: "/p", Stop: session.Answered, CreatedAt: start, UpdatedAt: start}}
	for i, part := range parts {
		turn, isTurn := part.(session.Turn)
		if !isTurn {
			turn = session.Turn{Role: session.Assistant, Calls: []session.Call{part.(session.Call)}}
		}
		turn.Number, turn.Time = i+1, start
		s.Turns = append(s.Turns, turn)
	}
	return s
}

func user(text string) session.Turn  { return session.Turn{Role: session.User, Text: text} }
func agent(text string) session.Turn { return session.Turn{Role: session.Assistant, Text: text} }

func run(command string, exit int, output string) session.Call {
	call := session.Call{Kind: session.CommandTool, Status: session.Succeeded, Subject: command, Exit: exit,
		Output: session.Inline(output)}
	if exit != 0 {
		call.Status = session.Failed
	}
	return call
}

func edit(operation session.Operation, path string, status session.Status) session.Call {
	return session.Call{Kind: session.EditTool, Status: status,
		Changes: []session.Change{{Path: path, Operation: operation}}}
}

func render(s *session.Session, options Options) string {
	options.Masker = redact.New()
	return Build(s, options).Markdown(Label{Title: "Title", Name: "P01", Folder: "/p", Now: start})
}

// expect checks that text holds each of wanted, and none that starts with "!".
func expect(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if part, absent := strings.CutPrefix(want, "!"); strings.Contains(text, part) == absent {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
}
