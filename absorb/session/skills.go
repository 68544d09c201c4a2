package session

import (
	"slices"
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

// AsksForNoWork is true of a chat command of ours that only looks something up or leaves
// a note, and false of "/absorb here and finish it".
func AsksForNoWork(prompt string) bool {
	const mostLookupWords = 2
	skill := SkillOf(prompt)
	if !slices.Contains(OwnSkills, skill) {
		return false
	}
	words := strings.Fields(strings.ToLower(prompt))[1:]
	if !strings.HasSuffix(skill, "absorb") || len(words) <= mostLookupWords {
		return true
	}
	lookups := strings.Fields("status search blame list digest diff show ask switch handoff who where when what")
	return slices.Contains(lookups, words[0]) || slices.Contains([]string{"diff", "ask"}, words[1])
}
