package session

import (
	"fmt"
	"time"
)

// Role says who spoke.
type Role string

// The roles of a turn.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Peer      Role = "peer"    // another agent, writing to this one
	Summary   Role = "summary" // a compaction; Text is empty if the CLI encrypted it
)

// Label names the speaker for a reader.
func (r Role) Label() string {
	if r == Peer {
		return "another agent"
	}
	return string(r)
}

// Turn is one message.
type Turn struct {
	// Number counts from 1 and shifts after a rewind; store ID instead.
	Number int
	// ID is the CLI's own, or one derived so that it is the same on every read.
	ID   string
	Role Role
	Time time.Time
	// Text is what was said, its blocks joined by a blank line. A skill or
	// custom command appears as it was typed: "/name arguments".
	Text string
	// Branch is the git branch that the CLI recorded with the turn, if it did.
	Branch string
	// MidTurn marks a prompt typed while the agent was working.
	MidTurn bool
	Images  []Image
	// Calls follow the text.
	Calls []Call
	// Reasoning counts the thinking blocks, whose text is never read.
	Reasoning int
	// Keeps is how many turns just before a Summary stayed in context verbatim.
	Keeps int
}

// Image is a picture in a prompt or a tool result.
type Image struct {
	MediaType string
	Base64    Payload
}

// DataURL loads the image as a "data:" URL.
func (i Image) DataURL() string { return "data:" + i.MediaType + ";base64," + i.Base64.Text() }

// Kind is what a tool does, whatever its CLI calls it.
type Kind string

// The kinds of tool.
const (
	EditTool     Kind = "edit"
	ReadTool     Kind = "read"
	CommandTool  Kind = "command"
	TasksTool    Kind = "tasks"
	SubagentTool Kind = "subagent"
	QuestionTool Kind = "question"
	OtherTool    Kind = "other"
)

// Status is how a call ended.
type Status string

// The ways a call ends.
const (
	Succeeded  Status = "ok"
	Failed     Status = "failed"  // for a command, also a non-zero exit
	Refused    Status = "refused" // by the user or a permission rule
	Aborted    Status = "interrupted"
	Unanswered Status = "unanswered" // the transcript holds no result
	Unknown    Status = "unknown"    // the CLI's format records no results at all
)

// WithExit adds a command's exit code unless that is 0, as in "failed, exit 2".
func (s Status) WithExit(exit int) string {
	if exit == 0 {
		return string(s)
	}
	return fmt.Sprintf("%s, exit %d", s, exit)
}

// Call is a tool call with its result.
type Call struct {
	ID     string
	Name   string // the CLI's own
	Kind   Kind
	Status Status
	// Subject is the shell command, the path that was read, the search pattern
	// or the subagent's task: whatever says in one phrase what the call was for.
	Subject string
	// Exit is a command's exit code, or 0 where the CLI recorded none.
	Exit int
	// Changes are the files that an edit tool tried to change. They landed only
	// if the call succeeded.
	Changes []Change
	// Input is a JSON object. A tool that takes free text has {"input": text}.
	Input Payload
	// Output is the result as text, without the CLI's wrapping.
	Output Payload
	// Detail is nil for most calls.
	Detail *Detail
}

// Detail is what only a few calls have.
type Detail struct {
	// Dir is where a command ran, if that was not the session's folder.
	Dir string
	// Tasks is the whole task list after a successful TasksTool call.
	Tasks []Task
	// Choices are the user's answers to a QuestionTool call.
	Choices []Choice
	// Feedback is what the user typed when refusing the call.
	Feedback string
	// Plan is the text of a plan that the user approved with this call.
	Plan string
	// Subagent holds a subagent's own turns, numbered from 1.
	Subagent []Turn
	// Inherited is set if Subagent was read from the files of the session that this one was
	// forked from. The fork's stamp does not cover those, so a cache must not keep it.
	Inherited bool
	Images    []Image
	// Namespace is the group of tools that the call's Name belongs to, if the CLI has groups.
	Namespace string
	// Origin is the session that made the call, if a transfer copied it from there. The
	// call has the same ID in that session and in every copy.
	Origin Key
}

// Details returns the call's Detail, which may be empty.
func (c *Call) Details() Detail {
	if c.Detail == nil {
		return Detail{}
	}
	return *c.Detail
}

// EditDetail returns the call's Detail for a reader to fill in.
func (c *Call) EditDetail() *Detail {
	if c.Detail == nil {
		c.Detail = new(Detail)
	}
	return c.Detail
}

// Operation is what happened to a file.
type Operation string

// The operations on a file.
const (
	Added    Operation = "added"
	Modified Operation = "modified"
	Deleted  Operation = "deleted"
	Renamed  Operation = "renamed"
)

// Change is one operation on one file. Paths are absolute whenever the
// transcript gives the folder.
type Change struct {
	Path      string    `json:"path"`
	Operation Operation `json:"change"`
	From      string    `json:"from,omitempty"` // the old path of a renamed file
}

// TaskStatus is the progress of a task.
type TaskStatus string

// The states of a task. Cancelled tasks are left out of the list.
const (
	Pending    TaskStatus = "pending"
	InProgress TaskStatus = "in_progress"
	Completed  TaskStatus = "completed"
)

// Task is an item of the agent's plan.
type Task struct {
	Text   string     `json:"text"`
	Status TaskStatus `json:"status"`
}

// Choice is the user's answer to a question that the agent put.
type Choice struct {
	Question string `json:"question"`
	Answer   string `json:"answer"`
}
