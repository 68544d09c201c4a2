package chat

import (
	"cmp"
	"slices"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
)

// Spell writes the words after "sa" as a chat command of the caller's CLI:
// "inbox 3" is "/inbox 3", and "list" is "/absorb list", or in Codex "$absorb list".
func Spell(lib *absorb.Library, command string) string {
	prefix := cmp.Or(lib.CLI(lib.Catalog.CallerSource()).SkillPrefix, "/")
	name, _, _ := strings.Cut(command, " ")
	if slices.Contains(session.OwnSkills, name) {
		return prefix + command
	}
	return prefix + "absorb " + command
}

// respell turns the commands that a message quotes, such as "sa list", into chat commands.
func (c *Chat) respell(message string) string {
	parts := strings.Split(message, `"sa `)
	for i := 1; i < len(parts); i++ {
		command, rest, closed := strings.Cut(parts[i], `"`)
		name, _, _ := strings.Cut(command, " ")
		if closed && !needsTerminal(name) {
			parts[i] = `"` + Spell(c.lib, command) + `"` + rest
		} else {
			parts[i] = `"sa ` + parts[i]
		}
	}
	return strings.Join(parts, "")
}

// needsTerminal reports a command that a chat does not run.
func needsTerminal(command string) bool {
	return isOneOf(command, "install", "uninstall", "web", "mcp", "hook", "chat", "export", "demo", "index",
		"completion", "complete", absorb.RetitleCommand)
}

const helpText = `/absorb                        choose a session and an action
/absorb here                   bring in the other session of this project; "last" looks everywhere
/absorb SHOP01 and finish it   bring in one or more sessions, then do as you ask
/absorb SHOP01 ACTION          diff, show, ask QUESTION, fork, resume, brief, handoff, other or a CLI's name
/absorb where did I fix X?     search all sessions; with a file's name, say who changed it
/absorb status [WHEN]          where each piece of work in this project stands
/absorb list                   a numbered menu of sessions
/absorb switch [CLI]           hand this session's work to another CLI for good
/handoff [CLI:] [NOTE]         leave this session's work in the inbox; "/handoff undo" withdraws it
/inbox [ID]                    read the handoffs that wait here
/ack [ID... | all] [NOTE]      record that they landed; by default, the one just read
Add --help to a command for its flags.`

func (c *Chat) help() Answer {
	prefix := strings.TrimSuffix(Spell(c.lib, "inbox"), "inbox")
	return Answer{
		Lead:   "The user asked what can be typed. Show them the block as it is.",
		Output: strings.ReplaceAll(helpText, "/", prefix),
		Again:  "sa --help",
	}
}
