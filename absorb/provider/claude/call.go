package claude

import (
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type callPlace struct {
	entry *entry
	index int
}

// callNote is what a call's input or result says beyond session.Call.
type callNote struct {
	task    taskEdit
	agentID string
	runID   string // of a workflow
	brief   string // a subagent's prompt
	plan    string // as it was proposed
}

func (c *conversation) note(id string) *callNote {
	if c.notes[id] == nil {
		c.notes[id] = new(callNote)
	}
	return c.notes[id]
}

func (c *conversation) addCall(r *record, b *block) {
	call := session.Call{
		ID:     valid(b.id),
		Name:   valid(b.name),
		Status: session.Unanswered,
		Input:  c.inputs.Payload(r.line, b.value),
	}
	input := provider.ParseValue(string(b.value))
	tools.Describe(&call, input)
	call.Subject = strings.TrimSpace(call.Subject)
	switch {
	case editsOneTask(&call):
		c.note(call.ID).task = decodeTaskEdit(input)
	case startsSubagents(&call):
		c.note(call.ID).brief = strings.TrimSpace(input.Get("prompt").Text())
	case isPlanProposal(&call):
		c.note(call.ID).plan = input.Get("plan").Text()
	}
	c.appendCall(c.reply, call)
}

func (c *conversation) appendCall(e *entry, call session.Call) {
	c.calls[call.ID] = callPlace{e, len(e.turn.Calls)}
	e.turn.Calls = append(e.turn.Calls, call)
}

// findCall looks over the whole file, since results fall off the chain.
func (c *conversation) findCall(id string) *session.Call {
	place, found := c.calls[id]
	if !found {
		return nil
	}
	return &place.entry.turn.Calls[place.index]
}

func isPlanProposal(call *session.Call) bool {
	return call.Name == "ExitPlanMode" || call.Name == "exit_plan_mode"
}

// decodeInput wraps input that is not an object, which a faulty model can send.
func decodeInput(raw []byte) string {
	input := jsonl.Verbatim(raw)
	if strings.HasPrefix(input, "{") {
		return input
	}
	return jsonl.ObjectOf("input", jsonl.Text(raw))
}
