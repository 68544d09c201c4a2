package handoff

import (
	"slices"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
)

// beforeHandingOff makes the calling session read as it stood before it asked for a
// brief of itself. Its CLI counts it as working on that very command.
func beforeHandingOff(lib *absorb.Library, s *session.Session) {
	if caller, _ := lib.Catalog.Caller(); caller != s.Key {
		return
	}
	if s.State == session.Working {
		s.State = session.Active
	}
	// Without a prompt hook, the command is a request that the model is still answering.
	command := lastPrompt(s.Turns)
	if s.Stop != session.Unfinished || command < 1 || !isHandoffCommand(s.Turns[command].Text) {
		return
	}
	s.Turns = s.Turns[:command]
	if last := s.Turns[command-1]; last.Role == session.Assistant && len(last.Calls) == 0 {
		s.Stop = session.Answered
	}
}

// lastPrompt returns an index into turns, or -1.
func lastPrompt(turns []session.Turn) int {
	for i := range slices.Backward(turns) {
		if turns[i].IsPrompt() {
			return i
		}
	}
	return -1
}

func isHandoffCommand(prompt string) bool {
	skill, rest := cutWord(prompt)
	action, _ := cutWord(rest)
	name := strings.TrimLeft(skill, "/$")
	return name != skill && (name == "handoff" || strings.HasSuffix(name, "absorb") && action == "handoff")
}
