package provider

import "time"

// Configurable is a CLI to which skills and an MCP server can be added. Its
// methods describe files; package skills does the writing.
type Configurable interface {
	Provider
	// ConfigDir holds the user's settings. It exists once the CLI has been run.
	ConfigDir() string
	SkillFile(Skill) File
	// MCPEntry registers argv as a stdio server.
	MCPEntry(name string, argv []string) Entry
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
	// Rivals are where the user may keep another command of the same name.
	Rivals []string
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

// Event is a moment at which a CLI runs a hook, as typed after "hook".
type Event string

// The events that session-absorb handles.
const (
	SessionStart Event = "session-start"
	Prompt       Event = "prompt"
)

// Timeout is how long the CLI should wait. A prompt may ask a live question.
func (e Event) Timeout() time.Duration {
	if e == Prompt {
		return 3 * time.Minute
	}
	return 10 * time.Second
}

// Hookable is a CLI whose settings file lists hooks, in groups by event:
//
//	{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "…"}]}]}}
type Hookable interface {
	HookSettings() (path string, hooks []Hook)
}

// Hook is how a CLI's settings name an event.
type Hook struct {
	Event   Event
	Name    string
	Timeout int    // in the CLI's unit
	Label   string // shown in place of the command line, where the CLI takes one
}

// HookAuditor knows why a CLI would skip hooks that are in its settings.
type HookAuditor interface {
	// AuditHooks looks at the hooks whose command line satisfies ours.
	AuditHooks(ours func(command string) bool) []Problem
}

// Problem is a fault in a setup, in sentences.
type Problem struct {
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

// HookSpeaker reads and answers a CLI's hook calls.
type HookSpeaker interface {
	ParseHook(payload []byte) (HookCall, error)
	// EncodeReply drops what the CLI cannot take. It returns nil if nothing is left.
	EncodeReply(Event, HookReply) []byte
}

// HookCall is what a CLI tells a hook.
type HookCall struct {
	SessionID  string
	Cwd        string
	Throwaway  bool   // the session will not be saved
	Subagent   bool   // the prompt is a model's, under its parent's SessionID
	Prompt     string // as typed
	Title      string // one that the user or a hook has set
	TakesTitle bool   // a reply to a prompt can set the title
}

// HookReply is what a hook tells a CLI.
type HookReply struct {
	Context string // for the model
	Notice  string // for the user
	Title   string
}

// Chooser is a CLI whose model has tools for settling a choice. Each method
// returns an instruction to the model, and the tool's input as one line of JSON.
type Chooser interface {
	// AskUser shows up to four questions, of two to MaxOptions options each.
	AskUser(questions []Question) (instruction, input string)
	// AskSmallModel hands a task to a cheap subagent.
	AskSmallModel(task string) (instruction, input string)
}

// MaxOptions is the most that a Question can offer.
const MaxOptions = 4

// Question is a choice put to the user.
type Question struct {
	Header  string // at most 12 characters
	Text    string
	Options []Option
}

// Option is one answer to a Question.
type Option struct {
	Label       string
	Description string
}
