package codex

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-faster/jx"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Read implements provider.Provider.
func (p *Provider) Read(ref provider.Ref) (*session.Session, error) {
	return p.read(ref, map[string]bool{ref.ID: true})
}

// read leaves out the subagents in visited, and adds those that it reads.
func (p *Provider) read(ref provider.Ref, visited map[string]bool) (*session.Session, error) {
	s := newSession(ref)
	chain, err := p.openChain(s)
	if err != nil {
		return nil, err
	}
	current := chain[len(chain)-1]
	c := newConversation(s, current)
	for _, part := range chain {
		rest := c.read(part, part.body, nil)
		if part != current && part.thread == ref.ID {
			c.readAbandoned(part, rest)
		}
		s.Warnings = append(s.Warnings, part.file.Warnings...)
	}
	if current.rewound() {
		p.readAbandonedFiles(c, chain)
	}
	c.finish(current)
	p.readSubagents(c, visited)
	p.describe(s, current)
	if len(s.Turns)+len(s.Shell)+len(s.Rewound) == 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s holds no messages that can be read: nothing was said yet, or its format is unknown", ref.Path))
	}
	return s, nil
}

func newSession(ref provider.Ref) *session.Session {
	return &session.Session{Header: session.Header{Key: ref.Key, Path: ref.Path, State: session.Idle}}
}

// describe completes a header from the first record and the first prompt.
func (p *Provider) describe(s *session.Session, current *part) {
	s.Branch, s.ParentID, s.Subagent = current.branch, current.parent, current.subagent
	s.Archived = host.Within(s.Path, p.archiveDir())
	if s.UpdatedAt.Before(s.CreatedAt) {
		s.UpdatedAt = s.CreatedAt
	}
	s.Title = current.title()
	if first := slices.IndexFunc(s.Turns, func(t session.Turn) bool { return t.IsPrompt() }); first >= 0 {
		s.Title, s.HasPrompt = session.TitleFrom(s.Turns[first].Text), true
	}
}

// read takes in a part's records from an offset, until its end or until enough
// says so. It returns the offset of the first line that it left.
func (c *conversation) read(p *part, from int64, enough func(offset int64) bool) (rest int64) {
	c.part = p
	var (
		r            record
		d            jx.Decoder
		damaged      int
		firstDamaged int64
	)
	rest = p.file.Size()
	for line := range p.file.Lines(from, rest) {
		err := r.decode(&d, line)
		ordinal := r.ordinal.number()
		if r.ordinal != nil && ordinal >= p.end || enough != nil && enough(line.Offset) {
			rest = line.Offset
			break
		}
		if err == nil && ordinal >= p.firstOwnEntry {
			c.take(&r)
		} else if err != nil {
			if damaged++; damaged == 1 {
				firstDamaged = line.Offset
			}
		}
	}
	if damaged > 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s: skipped %d damaged or unfinished line(s), the first at byte %d", p.file.Path(), damaged, firstDamaged))
	}
	return rest
}

// readAbandoned notes the turns that a rewind left behind in an older file.
func (c *conversation) readAbandoned(p *part, from int64) {
	whole := *p
	whole.end = noLimit
	abandoned := newConversation(new(session.Session), p)
	abandoned.read(&whole, from, nil)
	abandoned.closeRequest()
	c.noteRewind(abandoned.Turns)
}

// readAbandonedFiles notes the files of a thread that a later rewind went back
// past. Their edits too may still be on disk.
func (p *Provider) readAbandonedFiles(c *conversation, chain []*part) {
	for _, r := range p.rollouts() {
		if r.thread != c.ID || slices.ContainsFunc(chain, func(p *part) bool { return p.id == r.id }) {
			continue
		}
		skipped, err := openPart(r.path)
		if err != nil {
			c.Warnings = append(c.Warnings, err.Error())
			continue
		}
		noted := len(c.Rewound)
		c.readAbandoned(skipped, skipped.body)
		_ = skipped.file.Close() // nothing refers to it any more
		if len(c.Rewound) > noted {
			c.Rewound[noted].After = turnsBefore(c.Turns, skipped)
		}
	}
	slices.SortStableFunc(c.Rewound, func(a, b session.Rewind) int { return cmp.Compare(a.After, b.After) })
}

func turnsBefore(turns []session.Turn, p *part) int {
	if i := slices.IndexFunc(turns, func(t session.Turn) bool { return t.Time.After(p.created) }); i >= 0 {
		return i
	}
	return len(turns)
}

// maxSubagents bounds the files that one session holds open for its subagents.
const maxSubagents = 500

// readSubagents gives each call that spawned a thread that thread's turns.
func (p *Provider) readSubagents(c *conversation, visited map[string]bool) {
	for _, spawn := range c.spawns {
		if visited[spawn.thread] || spawn.turn >= len(c.Turns) || c.Turns[spawn.turn].ID != spawn.turnID {
			continue
		}
		if len(visited) > maxSubagents {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: only the first %d subagents were read", c.Path, maxSubagents))
			return
		}
		visited[spawn.thread] = true
		ref, ok := p.Locate(spawn.thread)
		if !ok {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: the transcript of subagent %q is missing, so its edits are not known", c.Path, spawn.thread))
			continue
		}
		child, err := p.read(ref, visited)
		if err != nil {
			c.Warnings = append(c.Warnings, err.Error())
			continue
		}
		c.Closers = append(c.Closers, child.Closers...)
		if len(child.Turns) > 0 {
			c.Warnings = append(c.Warnings, child.Warnings...)
			c.call(spawn.place).EditDetail().Subagent = child.Turns
		}
	}
}
