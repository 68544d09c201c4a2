package providertest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"session-absorb/absorb/session"
)

// Facts are the right answers about one session. An empty string or Outline is
// not checked. Any other list or count is: leaving it out says there are none.
type Facts struct {
	Title, Cwd, Branch, Model string
	Parent                    string // any part of the id
	Stop                      session.Stop
	Prompts                   []string
	LastReply                 string
	Calls                     int      // without those of subagents
	Changed                   []string // by edit tools; sorted, relative to Cwd
	Tasks                     []string // the last list, as "completed: Buy domain"
	Outline                   []string // see Outline
}

// Calls lists the calls of turns, without those of subagents.
func Calls(turns []session.Turn) (calls []session.Call) {
	for _, turn := range turns {
		calls = append(calls, turn.Calls...)
	}
	return calls
}

// Check compares a session with the facts.
func (want Facts) Check(t testing.TB, s *session.Session) {
	t.Helper()
	var got Facts
	for _, turn := range s.Turns {
		got.Calls += len(turn.Calls)
		if turn.Role == session.User {
			got.Prompts = append(got.Prompts, turn.Text)
		} else if turn.Role == session.Assistant && turn.Text != "" {
			got.LastReply = turn.Text
		}
		for _, call := range turn.Calls {
			if call.Kind == session.TasksTool && call.Status == session.Succeeded {
				got.Tasks = nil
				for _, task := range call.Details().Tasks {
					got.Tasks = append(got.Tasks, fmt.Sprintf("%s: %s", task.Status, task.Text))
				}
			}
		}
	}
	for _, field := range [][3]string{
		{"title", s.Title, want.Title},
		{"cwd", s.Cwd, want.Cwd},
		{"branch", s.Branch, want.Branch},
		{"model", s.Model, want.Model},
		{"stop", string(s.Stop), string(want.Stop)},
		{"last reply", got.LastReply, want.LastReply},
	} {
		if field[2] != "" {
			Equal(t, field[0], field[1], field[2])
		}
	}
	if !strings.Contains(s.ParentID, want.Parent) {
		t.Errorf("parent = %q, want %q", s.ParentID, want.Parent)
	}
	Equal(t, "prompts", got.Prompts, want.Prompts)
	Equal(t, "calls", got.Calls, want.Calls)
	Equal(t, "changed files", changed(s.Turns, s.Cwd), want.Changed)
	Equal(t, "tasks", got.Tasks, want.Tasks)
	if want.Outline != nil {
		Equal(t, "outline", Outline(s.Turns), want.Outline)
	}
}

func changed(turns []session.Turn, cwd string) []string {
	var paths []string
	for _, turn := range turns {
		for _, call := range turn.Calls {
			paths = append(paths, changed(call.Details().Subagent, cwd)...)
			if call.Status != session.Succeeded {
				continue
			}
			for _, change := range call.Changes {
				paths = append(paths, strings.TrimPrefix(filepath.ToSlash(change.Path), filepath.ToSlash(cwd)+"/"))
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Outline gives each turn as one line, with its calls in brackets:
//
//	user: Fix it.
//	assistant: Looking. [Read ok] [Bash failed 1]
//	user (mid-turn): Keep the log line.
//	summary (keeps 1): …
func Outline(turns []session.Turn) []string {
	var lines []string
	for _, turn := range turns {
		line := string(turn.Role)
		if turn.MidTurn {
			line += " (mid-turn)"
		}
		if turn.Keeps > 0 {
			line += fmt.Sprintf(" (keeps %d)", turn.Keeps)
		}
		line = strings.TrimSpace(line + ": " + turn.Text)
		for _, call := range turn.Calls {
			exit := ""
			if call.Exit != 0 {
				exit = fmt.Sprint(" ", call.Exit)
			}
			line += fmt.Sprintf(" [%s %s%s]", call.Name, call.Status, exit)
		}
		lines = append(lines, line)
	}
	return lines
}
