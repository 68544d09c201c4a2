package session

import (
	"strings"
	"unicode"
)

// OwnSkills are the chat commands of session-absorb, as typed after a CLI's prefix.
var OwnSkills = []string{"absorb", "session-absorb", "handoff", "inbox", "ack"}

// SkillOf returns the skill or command that a prompt starts with, or "". The name is
// in lower case, without its prefix and without that of a plugin, as in "/plugin:name".
func SkillOf(prompt string) string {
	if !strings.HasPrefix(prompt, "/") && !strings.HasPrefix(prompt, "$") {
		return ""
	}
	name := prompt[1:]
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name = name[:end]
	}
	name = strings.TrimRight(name, ":")
	return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:])
}
