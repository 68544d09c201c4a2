package codex

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// The model puts a plan between these.
const (
	planStart = "<proposed_plan>"
	planEnd   = "</proposed_plan>"
)

// reply takes one copy of a message of the model.
func (c *conversation) reply(r *record, from channel) {
	text := strings.TrimSpace(r.prose())
	if text == "" {
		return
	}
	if c.isSecondCopyOfReply(text, from) {
		c.takeSecondCopy(r)
	} else {
		c.addReply(r, text)
		c.firstCopy = from
	}
	if from == fromModel {
		c.propose(between(text, planStart, planEnd))
	}
	if text == session.ClosingAck {
		c.inCopy = false
	}
}

func (c *conversation) isSecondCopyOfReply(text string, from channel) bool {
	if c.last().Role != session.Assistant || !c.awaitsCopy(from) {
		return false
	}
	written := text
	shown := c.last().Text
	if from == fromEvent {
		written, shown = shown, written
	}
	// What is shown lacks the markup for citations and plans.
	return strings.Contains(written, shown) || strings.Contains(written, planStart)
}

func (c *conversation) addReply(r *record, text string) {
	turn := c.addTurn(r, session.Assistant, text)
	turn.Reasoning = c.reasoning
	c.reasoning = 0
	c.beforeReply = ending{turnID: turn.ID, stop: c.Stop, detail: c.StopDetail, updated: c.UpdatedAt}
	if r.phase.is("commentary") {
		c.progress(r, session.Unfinished)
	} else {
		c.progress(r, session.Answered)
	}
}

func (c *conversation) propose(plan string) {
	if plan = strings.TrimSpace(plan); plan != "" && !c.inCopy {
		c.plan = plan
	}
}

// approvePlan records the proposed plan as approved, if a prompt is the one that Codex's
// terminal or app sends for that. Codex has no tool for it, so the call is ours.
func (c *conversation) approvePlan(prompt string) {
	approves := provider.HasAnyPrefix(prompt, "Implement the plan.", "PLEASE IMPLEMENT THIS PLAN")
	if !approves || c.plan == "" || c.last().Role != session.Assistant {
		return
	}
	c.addCallTo(len(c.Turns)-1, session.Call{
		ID:     "plan_" + c.last().ID,
		Name:   "proposed_plan",
		Status: session.Succeeded,
		Output: session.Inline("The user approved the plan."),
		Detail: &session.Detail{Plan: c.plan},
	})
	c.plan = ""
}
