package provider

import "time"

// Installable is a CLI to which skills and an MCP server can be added. Its
// methods describe files; package skills does the writing.
type Installable interface {
	Provider
	// ConfigDir holds the user's settings. It exists once the CLI has been run.
	ConfigDir() string
	SkillFile(Skill) File
	MCPEntry(Server) Entry
}

// Server is an MCP server that speaks over standard input and output.
type Server struct {
	Name string
	Argv []string
	// Vars are the environment variables that it needs from the CLI.
	Vars []string
}

// Skill is a chat command, before it is put in a CLI's format.
type Skill struct {
	Name        string
	Description string
	Hint        string // the arguments, as shown while typing
	Body        string // Markdown with no shell blocks
}

// SkillFileName is the file of a skill that has a folder to itself.
const SkillFileName = "SKILL.md"

// File is a whole file that belongs to session-absorb. A comment in it holds generated.Mark.
type File struct {
	Path string
	Text string
	// ConflictingPaths are where the user may keep another command of the same name.
	ConflictingPaths []string
}

// Format is the syntax of a settings file.
type Format int

// The formats of settings files.
const (
	JSON  Format = iota // comments are kept, but a trailing comma is an error
	JSONC               // with trailing commas too
	TOML
)

// Entry is one named value in a settings file that others write too.
type Entry struct {
	Path   string
	Format Format
	Table  string // the top-level key that holds it
	Name   string
	Value  any // marshalled in the file's format
}

// Pluggable is a CLI that has a plugin in place of hooks.
type Pluggable interface {
	// Plugin calls program, an absolute path, when a session starts.
	Plugin(program string) File
}

// Forgetful is a CLI that deletes old sessions.
type Forgetful interface {
	Retention() Retention
}

// Retention is how long a CLI keeps sessions, and the setting that decides it.
type Retention struct {
	// MaxAge is 0 if sessions are kept for good.
	MaxAge time.Duration
	// IsChosen is set if the settings say anything about it.
	IsChosen bool
	// Path is a JSON file, in which the value Keep at Pointer has sessions kept for good.
	Path, Pointer string
	Keep          any
}

// Problem is a fault in a setup, in sentences.
type Problem struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
	// Harmless is set if everything works in spite of it.
	Harmless bool `json:"harmless,omitempty"`
}
