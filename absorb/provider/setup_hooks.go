package provider

import "time"

// Event is a moment at which a CLI runs a hook, as typed after "hook".
type Event string

// The events that session-absorb handles.
const (
	SessionStart Event = "session-start"
	Prompt       Event = "prompt"
	// Edit follows a tool's change to files. By then there is nothing to block or approve.
	Edit Event = "edit"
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
	Matcher string // the tools that it runs for
}

// HookAuditor knows why a CLI would skip hooks that are in its settings.
type HookAuditor interface {
	// AuditHooks looks at the hooks whose command line satisfies ours.
	AuditHooks(ours func(command string) bool) []Problem
}

// HookCodec reads and answers a CLI's hook calls.
type HookCodec interface {
	ParseHook(payload []byte) (HookCall, error)
	// EncodeReply drops what the CLI cannot take. It returns nil if nothing is left.
	EncodeReply(Event, HookReply) []byte
}

// SilentCompactor is a CLI that runs no hook after a compaction.
type SilentCompactor interface {
	// CompactionMarks are texts of which a compaction adds at least one to the transcript.
	CompactionMarks() []string
}

// FailureMarker lets a hook rule out a limit without reading a header, which for a session
// that moved or branched can take the whole transcript or a listing of the store.
type FailureMarker interface {
	// FailureMark is a text that a failed request leaves in the transcript.
	FailureMark() string
}

// UsageRecorder is a CLI whose transcripts say how much of its limits is used.
type UsageRecorder interface {
	// Usage reads the last record of that from the end of a transcript.
	Usage(transcript string) []Usage
}

// Usage is how much of one limit is used.
type Usage struct {
	Percent  int
	Window   time.Duration // the time that the limit covers
	ResetsAt time.Time
}

// HookCall is what a CLI tells a hook.
type HookCall struct {
	SessionID  string
	Cwd        string
	Transcript string // its path, if the CLI says
	Throwaway  bool   // the session will not be saved
	Subagent   bool   // the prompt or edit is a subagent's, under its parent's SessionID

	// Tab tells apart the running copies of the CLI. It is empty if that cannot be done.
	Tab string
	// Cleared is set when the session starts because the user cleared the last one.
	Cleared bool
	// Forked is set when it starts as a fork.
	Forked bool
	// Resumed is set when it is opened again, and Compacted when it starts over from a summary.
	Resumed, Compacted bool
	// StartIsMute is set if a reply to the start reaches only the user. The model is then
	// told with the first prompt.
	StartIsMute bool

	// Edited are the files that an edit changed. They may be relative to Cwd.
	Edited []string

	Prompt string // as typed
	// WakeUp is set if the CLI wrote the prompt itself, to carry on after a usage limit.
	WakeUp bool

	Title      string // one that the user or a hook has set
	TakesTitle bool   // a reply to a prompt can set the title
}

// HookReply is what a hook tells a CLI.
type HookReply struct {
	Context string // for the model
	Notice  string // for the user
	Title   string
	// Block stops the prompt from being sent, and is shown to the user as the reason.
	Block string
}
