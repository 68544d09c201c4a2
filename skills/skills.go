// Package skills ties session-absorb into each CLI: it holds the chat commands,
// and puts them, the hooks and the program itself in place.
//
// Install can be run any number of times, and writes only what differs.
// Uninstall takes out what Install put in, and Diagnose says what stands between
// the user and a working chat command. Settings are merged and replaced
// atomically, or left alone; so is any file that the user wrote or edited.
package skills

import (
	"embed"
	"strings"

	"session-absorb/absorb/provider"
)

//go:embed text/*.md
var texts embed.FS

// skillFiles returns the chat commands in a CLI's format.
func skillFiles(cli provider.Configurable, program string) []provider.File {
	const sessionHint = "[here | last | SESSION [ACTION] | COMMAND | a description]"
	var files []provider.File
	for _, skill := range []provider.Skill{
		{Name: "absorb", Hint: sessionHint, Description: "Bring in what another Claude Code, Codex, Gemini CLI or OpenCode session found: digest, ask, search or fork it. Use when the user refers to another session or tab."},
		{Name: "session-absorb", Hint: sessionHint, Description: "The long name of the absorb command. Use only when the user types it."},
		{Name: "handoff", Hint: "[--done TEXT] [--pending TEXT] [--blocked TEXT] [--target-cli CLI]", Description: "Save this session's state as a brief for a later session or another CLI. Use when the user asks for a handoff."},
		{Name: "inbox", Hint: "[ID]", Description: "Read the handoffs that other sessions left for this one."},
		{Name: "ack", Hint: "ID [--note TEXT]", Description: "Record that a handoff has landed. Use only when the user asks."},
	} {
		name := strings.TrimPrefix(skill.Name, "session-")
		body, _ := texts.ReadFile("text/" + name + ".md")
		howTo, _ := texts.ReadFile("text/howto.md")
		skill.Body = strings.NewReplacer(
			"SKILL_", name, "PROGRAM_", "`"+commandLine(program)+"`", "PREFIX_", cli.CLI().SkillPrefix, "\r\n", "\n",
		).Replace(string(body) + string(howTo))
		files = append(files, cli.SkillFile(skill))
	}
	return files
}
