package provider

import (
	"path/filepath"
	"slices"

	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
)

// CLI describes a coding agent. It is plain data, so it costs nothing at start-up.
type CLI struct {
	Source  session.Source
	Name    string // "Claude Code"
	Program string // "claude"
	// TestedWith is the release that the real-CLI suite runs, or "" if it runs none.
	TestedWith string
	// Revision is raised when the reader's results change, which empties what is cached of them.
	Revision int
	// Emoji, Glyph and Color (of the 256 ANSI colours) are its cues in lists.
	Emoji, Glyph string
	Color        int
	// SkillPrefix is typed before a skill's name: "/" or "$".
	SkillPrefix string
	// PluginByDefault has install add a Pluggable's plugin without being asked.
	PluginByDefault bool

	Home Dir
	// StoreVars are the variables besides Home's that move or choose its store.
	StoreVars []string
	Store     Store
	Tools     Tools
	// HeaderFromEnds has a list read only the first and last messages of a large session.
	// The read function must then make sense of any run of records.
	HeaderFromEnds bool
	// HeaderRecords then names the "type" of those records between the ends that may give
	// the title, the parent or a new folder. Only they are parsed there.
	HeaderRecords []string
	// ModelOnlyOnChange is set if replies do not name their model, so a list does not seek the last that does.
	ModelOnlyOnChange bool

	// Resume and Fork are the program's arguments for that, with ID or Path in them.
	// They are nil if the CLI cannot do it.
	Resume, Fork []string
	// FirstPrompt is added to the arguments of a new session or a fork, with PromptText in it.
	FirstPrompt []string
	// ResumePrompt is added to Resume in the same way. It is nil unless the CLI sends the history first.
	ResumePrompt []string

	// IDVar holds the session's id in the commands that the CLI runs. InsideVar is set
	// there even if the id is not.
	IDVar, InsideVar string
	// SessionVars are all the variables that tie a child process to a session.
	SessionVars []string
	// MCPSessionKey is where in an MCP call's metadata the CLI names the session.
	MCPSessionKey string
}

// Placeholders in a CLI's arguments. ID also stands in the patterns of Files.
const (
	ID         = "{id}"
	Path       = "{path}" // of the transcript
	PromptText = "{prompt}"
)

// Dir is a folder that a variable can move.
type Dir struct {
	Var     string
	Default string // below the user's home folder, with slashes
	Below   string // added to either
}

// Path returns the folder.
func (d Dir) Path(env host.Env) string {
	return filepath.Join(env.Folder(d.Var, d.Default), d.Below)
}

// LocationVars lists every variable that decides where the CLI's sessions are found.
func (c CLI) LocationVars() []string {
	if c.Home.Var == "" {
		return c.StoreVars
	}
	return slices.Concat([]string{c.Home.Var}, c.StoreVars)
}
