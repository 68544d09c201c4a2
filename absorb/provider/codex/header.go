package codex

import (
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// A header is read from the two ends of a history, no further in than maxWindow.
const (
	firstWindow = 8 << 10
	maxWindow   = 2 << 20
)

// Header implements provider.Provider.
func (p *Provider) Header(ref provider.Ref) (session.Header, error) {
	s := newSession(ref)
	chain, err := p.openChain(s)
	if err != nil {
		return session.Header{}, err
	}
	current := chain[len(chain)-1]
	c := newConversation(s, current)
	whole := true
	for _, part := range chain {
		whole = whole && c.readStart(part)
	}
	if !whole {
		end := readEnd(chain)
		s.Stop, s.StopDetail, s.UpdatedAt = end.Stop, end.StopDetail, end.UpdatedAt
		if s.UpdatedAt.IsZero() {
			s.UpdatedAt = ref.ModTime.UTC()
		}
	}
	p.describe(s, current)
	return s.Header, s.Close()
}

// readStart reads up to the first prompt, and reports whether that took all of
// the part.
func (c *conversation) readStart(p *part) (whole bool) {
	whole = true
	prompted := false
	c.read(p, p.body, func(offset int64) bool {
		// In a legacy file, a first prompt that got no reply may yet be rolled back.
		prompted = prompted && len(c.Turns) > 0 || c.last().IsPrompt()
		settled := prompted && (!c.last().IsPrompt() || p.paginated && c.Model != "" && c.lone != fromModel)
		whole = !settled && offset < maxWindow
		return !whole
	})
	return whole
}

// readEnd finds when and how a history stopped. A fork or a rewind in which
// nothing was said yet stopped where its base was cut.
func readEnd(chain []*part) session.Header {
	last := chain[len(chain)-1]
	for window := int64(firstWindow); ; window *= 4 {
		c := newConversation(new(session.Session), last)
		from := last.lineAfter(min(last.endByte, last.file.Size()) - window)
		c.read(last, from, nil)
		switch {
		case c.Stop != "" && !c.UpdatedAt.IsZero(), window >= maxWindow, from == last.body && len(chain) == 1:
			return c.Header
		case from == last.body:
			return readEnd(chain[:len(chain)-1])
		}
	}
}

// lineAfter returns the offset of the first line that starts after offset.
func (p *part) lineAfter(offset int64) int64 {
	if offset <= p.body {
		return p.body
	}
	for fragment := range p.file.Lines(offset, p.file.Size()) {
		return fragment.Offset + int64(len(fragment.Data))
	}
	return p.file.Size()
}
