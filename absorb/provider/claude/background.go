package claude

import (
	"cmp"
	"strconv"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// runInBackground leaves a call unanswered until its task's notification.
func (c *conversation) runInBackground(call *session.Call, taskID string) {
	if taskID != "" {
		call.Status = session.Unanswered
		c.background[taskID] = call.ID
	}
}

// addForkedSkill records a skill that the user ran as a subagent. The model made
// no call, so one is made up to hold the subagent's work.
func (c *conversation) addForkedSkill(r *record, node int) {
	launch := provider.ParseValue(tagged(r.unquote(r.content), "forked-skill-launch"))
	agentID := launch.Get("agentId").Text()
	if agentID == "" {
		return
	}
	skill := launch.Get("skillName").Text()
	call := session.Call{
		ID: agentPrefix + agentID, Name: "Skill", Kind: session.SubagentTool, Status: session.Unanswered,
		Subject: skill, Input: session.Inline(jsonl.ObjectOf("skill", skill)),
	}
	c.appendCall(c.addTurn(r, node, session.Turn{Role: session.Assistant}), call)
	c.note(call.ID).agentID = agentID
	c.background[agentID] = call.ID
}

// addNotification gives a call that ran in the background its real result.
func (c *conversation) addNotification(text string) {
	head, _, _ := strings.Cut(text, "<result>")
	var status session.Status
	switch tagged(head, "status") {
	case "completed":
		status = session.Succeeded
	case "failed":
		status = session.Failed
	case "killed", "stopped":
		status = session.Aborted
	default:
		return // news of a task that goes on
	}
	call := c.findCall(cmp.Or(c.background[tagged(head, "task-id")], tagged(head, "tool-use-id")))
	if call == nil {
		return
	}
	result := unescape(cmp.Or(tagged(text, "result"), tagged(head, "summary")))
	call.Status = status
	call.Output = session.Inline(result)
	const exitLead = "exit code "
	if at := strings.LastIndex(result, exitLead); at >= 0 && call.Kind == session.CommandTool {
		call.Exit, _ = strconv.Atoi(strings.TrimRight(result[at+len(exitLead):], ")"))
	}
}

// unescape undoes the escaping of text in the CLI's own elements.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&").Replace(text)
}
