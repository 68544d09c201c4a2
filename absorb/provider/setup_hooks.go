package provider

import "time"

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

// HookCodec reads and answers a CLI's hook calls.
type HookCodec interface {
	ParseHook(payload []byte) (HookCall, error)
	// EncodeReply drops what the CLI cannot take. It returns nil if nothing is left.
	EncodeReply(Event, HookReply) []byte
}

// HookCall is what a CLI tells a hook.
type HookCall struct {
	SessionID string
	Cwd       string
	Throwaway bool // the session will not be saved
	Subagent  bool // the prompt is a model's, under its parent's SessionID

	// Tab tells apart the running copies of the CLI. It is empty if that cannot be done.
	Tab string
	// Cleared is set when the session starts because the user cleared the last one.
	Cleared bool
	// Forked is set when it starts as a fork.
	Forked bool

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
