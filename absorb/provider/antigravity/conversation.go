package antigravity

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// conversation turns steps into turns.
type conversation struct {
	*provider.Reader
	// waiting holds the ids of the last reply's calls that have no result yet. Results name no call.
	waiting []string
	// background holds the id of the call behind each task that outlasted it.
	background map[string]string
}

func play(r *provider.Reader, steps []*step) {
	slices.SortStableFunc(steps, func(a, b *step) int { return a.index - b.index })
	c := conversation{Reader: r, background: map[string]string{}}
	for i, s := range steps {
		isUpdatedLater := i+1 < len(steps) && steps[i+1].index == s.index && steps[i+1].kind == s.kind
		if !isUpdatedLater {
			c.add(s)
		}
		steps[i] = nil // a long session's steps take as much memory as its turns
	}
}

func (c *conversation) add(s *step) {
	switch s.kind {
	case userInput:
		for _, branch := range s.replaced {
			child := c.Child()
			play(child, branch)
			c.Rewind(child)
		}
		c.addPrompt(s.turn)
	case modelResponse:
		c.Reply(s.turn)
		c.waiting = nil
		for _, call := range s.turn.Calls {
			c.waiting = append(c.waiting, call.ID)
		}
	case systemMessage:
		c.addMessage(s.turn)
	case errorMessage:
		c.addError(s.turn.Time, withoutTimes(s.turn.Text))
	default:
		c.addResult(s.turn.Time, s.result)
	}
}

func (c *conversation) addPrompt(turn session.Turn) {
	c.waiting = nil
	request, notes, _ := strings.Cut(turn.Text, "</USER_REQUEST>")
	if _, change, found := strings.Cut(notes, "`Model Selection` from "); found {
		c.Model = provider.Between(change, " to ", ". ")
	}
	turn.Text = provider.Between(request, "<USER_REQUEST>", "</USER_REQUEST>")
	c.Prompt(turn)
}

// addMessage reads "[Message] timestamp=… sender=… content=…", from the CLI, a task or another agent.
func (c *conversation) addMessage(turn session.Turn) {
	head, text, _ := strings.Cut(turn.Text, " content=")
	text = strings.TrimSuffix(strings.TrimSpace(text), "</SYSTEM_MESSAGE>")
	sender := provider.Between(head, " sender=", " ")
	if id, isTask := c.background[sender]; isTask {
		if notice, output, ended := strings.Cut(text, " with result:"); ended {
			c.FindCall(id).Answer(taskResult(notice, strings.TrimSpace(output)))
		}
		return
	}
	if sender == "system" || !provider.IsName(sender) {
		return
	}
	turn.Role = session.Peer
	turn.Text = text
	skippedStart := c.Partial && c.Window.Last
	if len(c.Turns) == 0 && !skippedStart { // a subagent's task
		c.Subagent = true
		c.ParentID = sender
		turn.Role = session.User
	}
	c.Add(turn)
}

func (c *conversation) addError(at time.Time, text string) {
	if len(c.waiting) > 0 {
		c.addResult(at, result{Result: session.Result{Status: session.Failed, Output: session.Inline(text)}})
		return
	}
	c.End(at, provider.StopFor(text), text)
}

func (c *conversation) addResult(at time.Time, r result) {
	if len(c.waiting) == 0 {
		return
	}
	call := c.FindCall(c.waiting[0])
	c.waiting = c.waiting[1:]
	if r.task != "" {
		c.background[r.task] = call.ID
	}
	if call.Kind == session.CommandTool && r.Status == "" {
		r.Status = session.Unknown // "DONE" is also said of one that failed
	}
	call.Answer(r.Result)
	if r.created && len(call.Changes) == 1 {
		call.Changes[0].Operation = session.Added
	}
	if r.Status == session.Aborted {
		c.End(at, session.Interrupted, "")
	}
	for _, id := range r.subagents {
		c.readSubagent(call, id)
	}
}

// readSubagent adds to a call's turns, since one call may start several subagents.
func (c *conversation) readSubagent(call *session.Call, id string) {
	earlier := call.Details().Subagent
	c.ReadSubagent(call, id, func(child *provider.Reader) {
		call.EditDetail().Inherited = true // it is a session too, with a stamp of its own
		for _, turn := range earlier {
			child.Add(turn)
		}
		readLog(child, filepath.Join(c.Base.Home, "brain", id, logsFolder))
	})
}
