package index

import (
	"slices"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
)

// A lookup is a use of this program to read other sessions. It holds the words of
// a query and copies of what was found, so it would be the best hit of each later
// search for them. Lookups are not passages.

func isLookupCommand(word string) bool {
	switch word {
	case "search", "ask", "blame", "digest", "show", "brief", "here", "last", "list", "pick", "inbox",
		"status", "diff", "chat":
		return true
	}
	return false
}

// isLookup reports a prompt such as "/session-absorb search lease", or the words
// with which an agent announces a lookup.
func isLookup(turn *session.Turn) bool {
	if len(turn.Calls) > 0 {
		return !slices.ContainsFunc(turn.Calls, func(call session.Call) bool { return !isLookupCall(&call) })
	}
	skill := session.SkillOf(turn.Text)
	return turn.Role == session.User && (skill == "absorb" || shell.IsOwnProgram(skill))
}

func isLookupCall(call *session.Call) bool {
	if call.Kind != session.CommandTool {
		// Each CLI names an MCP tool after its server.
		return strings.Contains(call.Name, "session-absorb") || strings.Contains(call.Name, "session_absorb")
	}
	return slices.ContainsFunc(shell.OwnSteps(call.Subject), func(step shell.Step) bool {
		return slices.ContainsFunc(step.Args(), isLookupCommand)
	})
}
