package claude

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

type callPlace struct{ turn, call int32 }

// callNote is what a call's input or result says beyond session.Call.
type callNote struct {
	task    taskEdit
	agentID string
	brief   string // a subagent's prompt
}

func (c *conversation) note(id string) *callNote {
	if c.notes[id] == nil {
		c.notes[id] = new(callNote)
	}
	return c.notes[id]
}

// describe gives a tool's kind, and the keys of its input that can be its subject.
func describe(name string) (session.Kind, []string) {
	switch name {
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return session.EditTool, pathKeys
	case "Read", "NotebookRead", "LS":
		return session.ReadTool, pathKeys
	case "Grep", "Glob":
		return session.ReadTool, patternKeys
	case "Bash", "PowerShell":
		return session.CommandTool, commandKeys
	case "TodoWrite", "TaskCreate", "TaskUpdate":
		return session.TasksTool, taskKeys
	case "Agent", "Task":
		return session.SubagentTool, subagentKeys
	case "AskUserQuestion":
		return session.QuestionTool, nil
	}
	return session.OtherTool, otherKeys
}

var (
	pathKeys     = []string{"file_path", "notebook_path", "path"}
	patternKeys  = []string{"pattern"}
	commandKeys  = []string{"command"}
	taskKeys     = []string{"subject"}
	subagentKeys = []string{"description"}
	otherKeys    = []string{"query", "url", "skill", "command", "cmd", "file_path", "path", "pattern"}
)

func (c *conversation) addCall(r *record, b *block) {
	call := session.Call{ID: c.arena.Keep(b.id), Name: c.arena.Keep(b.name), Status: session.Unanswered, Input: c.inputs.Payload(r.line, b.value)}
	if b.value == nil {
		call.Input = session.Inline("{}")
	}
	var subjectKeys []string
	call.Kind, subjectKeys = describe(call.Name)
	call.Subject = c.arena.Keep(r.firstString(b.value, subjectKeys))
	cwd := c.side.cwd
	if len(r.cwd) > 0 && string(r.cwd) != cwd {
		cwd = valid(r.cwd)
	}
	switch call.Kind {
	case session.EditTool:
		if call.Subject != "" {
			call.Changes = []session.Change{{Path: provider.Resolve(cwd, call.Subject), Operation: session.Modified}}
		}
	case session.CommandTool:
		// The shell keeps its folder from one call to the next.
		if cwd != c.side.cwd {
			call.EditDetail().Dir = cwd
		}
	case session.TasksTool:
		c.note(call.ID).task = decodeTaskEdit(b.value)
	case session.SubagentTool:
		c.note(call.ID).brief = valid(r.firstString(b.value, []string{"prompt"}))
	}
	c.appendCall(call)
}

func (c *conversation) appendCall(call session.Call) {
	turn := &c.turns[len(c.turns)-1]
	c.calls[call.ID] = callPlace{int32(len(c.turns) - 1), int32(len(turn.Calls))}
	turn.Calls = append(turn.Calls, call)
}

// firstString returns the value of the first of an object's keys that is among
// keys. It stops there, since a whole file may follow.
func (r *record) firstString(object []byte, keys []string) []byte {
	var d jx.Decoder
	d.ResetBytes(object)
	if d.Next() != jx.Object {
		return nil
	}
	fields, err := d.ObjIter()
	for err == nil && fields.Next() {
		if d.Next() == jx.String && slices.Contains(keys, string(fields.Key())) {
			raw, _ := d.Raw() // the object was skipped once, and so is well formed
			return r.unquoted(raw)
		}
		err = d.Skip()
	}
	return nil
}

// decodeInput wraps input that is not an object, which a faulty model can send.
func decodeInput(raw []byte) string {
	input := jsonl.Verbatim(raw)
	if strings.HasPrefix(input, "{") {
		return input
	}
	return jsonl.ObjectOf("input", jsonl.Text(raw))
}
