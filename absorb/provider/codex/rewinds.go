package codex

import (
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
)

// summaryPreamble opens the line that Codex puts before a summary.
const summaryPreamble = "Another language model started to solve this problem"

// compact adds a summary. A readable one was first recorded as a reply.
func (c *conversation) compact(r *record) {
	text := strings.TrimSpace(r.message.text())
	if strings.HasPrefix(text, "Another language model") {
		_, text, _ = strings.Cut(text, "\n")
		text = strings.TrimSpace(text)
	}
	c.closeScripts()
	last := c.last()
	if text != "" && last.Text == text && last.ID == c.beforeReply.turnID && len(last.Calls) == 0 {
		c.truncate(len(c.Turns) - 1)
		c.End(time.Time{}, c.beforeReply.stop, c.beforeReply.detail)
		c.UpdatedAt = c.beforeReply.updated
	}
	c.firstCopy = 0
	c.addTurn(r, session.Summary, text)
}

// rollBack drops the last prompts with all that followed them.
func (c *conversation) rollBack(prompts int64) {
	if prompts <= 0 {
		return
	}
	c.finish()
	c.callIndex = newCallIndex()
	kept := len(c.Turns)
	for ; kept > 0 && prompts > 0; kept-- {
		if c.Turns[kept-1].Role == session.User {
			prompts--
		}
	}
	dropped := c.Turns[kept:]
	c.truncate(kept)
	c.addRewind(dropped)
	c.End(time.Time{}, session.Answered, "")
}

func (c *conversation) truncate(kept int) {
	c.Turns = c.Turns[:kept]
	c.spawns = slices.DeleteFunc(c.spawns, func(s spawn) bool { return s.turn >= kept })
	c.Absorbed = dropWhileLast(c.Absorbed, func(a session.Absorbed) bool { return a.After > kept })
	c.Shell = dropWhileLast(c.Shell, func(run session.ShellRun) bool { return run.After > kept })
}

func dropWhileLast[T any](list []T, drop func(T) bool) []T {
	for len(list) > 0 && drop(list[len(list)-1]) {
		list = list[:len(list)-1]
	}
	return list
}

// addRewind records turns as abandoned. Earlier rewinds from within them join their branch.
func (c *conversation) addRewind(dropped []session.Turn) {
	if len(dropped) == 0 {
		return
	}
	rewind := session.Rewind{After: len(c.Turns), Turns: len(dropped)}
	outer := dropWhileLast(c.Rewound, func(r session.Rewind) bool { return r.After > len(c.Turns) })
	for i, inner := range c.Rewound[len(outer):] {
		rewind.Turns += inner.Turns
		if i == 0 {
			rewind.Changes = inner.Changes // not copied, or a rewind step by step would take quadratic time
		} else {
			rewind.Changes = append(rewind.Changes, inner.Changes...)
		}
	}
	for _, turn := range dropped {
		for i := range turn.Calls {
			rewind.Changes = append(rewind.Changes, changes.Of(&turn.Calls[i], c.Cwd)...)
		}
	}
	c.Rewound = append(outer, rewind)
}
