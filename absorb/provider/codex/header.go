package codex

import (
	"cmp"

	"session-absorb/absorb/session"
)

// A header is read from the two ends of a history, no further in than maxWindow.
const (
	firstWindow = 8 << 10
	maxWindow   = 2 << 20
)

func (l *loader) readEnds(c *conversation, chain []*part) {
	for _, p := range chain {
		if c.readStart(p) {
			continue
		}
		end := l.readEnd(chain)
		c.End(cmp.Or(end.UpdatedAt, c.Ref.ModTime.UTC()), end.Stop, end.StopDetail)
		c.ResetsAt = end.ResetsAt
		c.StopCopied = end.StopCopied
		return
	}
}

// readStart reads up to the first prompt, and reports whether that took all of the part.
func (c *conversation) readStart(p *part) (whole bool) {
	whole = true
	prompted := false
	c.read(p, p.body, func(offset int64) bool {
		// In a legacy file, a first prompt that got no reply may yet be rolled back.
		prompted = prompted && len(c.Turns) > 0 || c.last().IsPrompt()
		isFinal := !c.last().IsPrompt() || p.paginated && c.Model != "" && c.firstCopy != fromModel
		hasEnough := prompted && isFinal
		whole = !hasEnough && offset < maxWindow
		return !whole
	})
	return whole
}

// readEnd finds when and how a history stopped. A fork or a rewind in which
// nothing was said yet stopped where its base was cut.
func (l *loader) readEnd(chain []*part) session.Header {
	last := chain[len(chain)-1]
	for window := int64(firstWindow); ; window *= 4 {
		c := l.newConversation(l.root.Child(), last)
		from := last.lineAfter(min(last.endByte, last.file.Size()) - window)
		c.read(last, from, nil)
		// How a fresh copy stopped is in the note before its last turn.
		lacksNote := len(c.Turns) < 2 && c.last().Text == session.ClosingAck
		isKnown := c.Stop != "" && !c.UpdatedAt.IsZero() && !lacksNote
		switch {
		case isKnown, window >= maxWindow, from == last.body && len(chain) == 1:
			session.RestoreCopy(&c.Session)
			return c.Header
		case from == last.body:
			return l.readEnd(chain[:len(chain)-1])
		}
	}
}
