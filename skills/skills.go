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

// chatSkills returns the chat commands, without their bodies.
func (j *job) chatSkills() []provider.Skill {
	var names []string
	for _, cli := range j.lib.CLIs() {
		names = append(names, cli.Name)
	}
	const sessionHint = "[here | last | SESSION...] [anything] | status | a question"
	return []provider.Skill{{
		Name: "absorb",
		Hint: sessionHint,
		Description: "Bring in what another session (" + strings.Join(names, ", ") + ") found: " +
			"digest, ask, search or fork it. Use when the user refers to another session or tab.",
	}, {
		Name:        "session-absorb",
		Hint:        sessionHint,
		Description: "The long name of the absorb command. Use only when the user types it.",
	}, {
		Name: "handoff",
		Hint: "[CLI:] [a note] [--done TEXT] [--pending TEXT] [--blocked TEXT] | undo",
		Description: "Save this session's state as a brief for a later session or another CLI. " +
			"Use when the user asks for a handoff.",
	}, {
		Name:        "inbox",
		Hint:        "[ID]",
		Description: "Read the handoffs that other sessions left for this one.",
	}, {
		Name:        "ack",
		Hint:        "[ID... | all] [a note]",
		Description: "Record that a handoff has landed. Use only when the user asks.",
	}}
}

// skillFiles returns the chat commands in a CLI's format.
func (j *job) skillFiles(cli provider.Installable) []provider.File {
	var files []provider.File
	for _, skill := range j.chatSkills() {
		name := strings.TrimPrefix(skill.Name, "session-")
		body, _ := texts.ReadFile("text/" + name + ".md")
		howTo, _ := texts.ReadFile("text/howto.md")
		skill.Body = strings.NewReplacer(
			"SKILL_", name,
			"PROGRAM_", "`"+commandLine(j.program)+"`",
			"PREFIX_", cli.CLI().SkillPrefix,
			"\r\n", "\n",
		).Replace(string(body) + string(howTo))
		files = append(files, cli.SkillFile(skill))
	}
	return files
}
