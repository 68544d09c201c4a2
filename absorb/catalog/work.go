package catalog

import (
	"slices"
	"time"

	"session-absorb/absorb/session"
	"session-absorb/absorb/shell"
)

// surelyWorkSize is a transcript's size that no amount of absorbing alone reaches.
const surelyWorkSize = 1 << 20

// hasWork reports that a session did more than look at others, as with /absorb or /inbox.
func (c *Catalog) hasWork(h *Cached) bool {
	titleIsRequest := !h.Header.Named && h.Header.Title != "" && !isChatCommand(h.Header.Title)
	return titleIsRequest || h.Ref.Size > surelyWorkSize || c.hasWorkSince(h, time.Time{})
}

// hasWorkSince reads the transcript for a request or an edit. One that cannot be read
// counts as having some, so that it is not hidden.
func (c *Catalog) hasWorkSince(h *Cached, since time.Time) bool {
	p, err := c.providers.Named(h.Ref.Source)
	if err != nil {
		return true
	}
	s, err := p.Read(*h.Ref)
	if err != nil {
		return true
	}
	defer s.Close()
	isLaterWork := func(turn session.Turn) bool { return !turn.Time.Before(since) && isWork(turn) }
	return slices.ContainsFunc(s.Turns, isLaterWork)
}

func isWork(turn session.Turn) bool {
	if turn.IsPrompt() {
		return !isChatCommand(turn.Text)
	}
	return slices.ContainsFunc(turn.Calls, func(call session.Call) bool {
		return call.Kind == session.EditTool || call.Kind == session.CommandTool && shell.OwnSteps(call.Subject) == nil
	})
}

func isChatCommand(prompt string) bool {
	return slices.Contains(session.OwnSkills, session.SkillOf(prompt))
}
