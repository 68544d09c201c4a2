package codex

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// These bound the files that one session holds open.
const (
	maxChain     = 500
	maxSubagents = 500
)

// loader reads one session, with the threads that it refers to.
type loader struct {
	root *provider.Reader
	// family lists the store if no scan has, which most headers do not need.
	family    func() *family
	subagents int
}

// Fill implements provider.Store.
func (s *store) Fill(r *provider.Reader) error {
	l := &loader{root: r, family: sync.OnceValue(func() *family { return s.currentFamily(r) })}
	return l.fill(r)
}

func (l *loader) fill(r *provider.Reader) error {
	chain, err := l.openChain(r.Path)
	if err != nil {
		return err
	}
	current := chain[len(chain)-1]
	c := l.newConversation(r, current)
	if r.HeaderOnly {
		l.readEnds(c, chain)
	} else {
		l.readWhole(c, chain)
	}
	r.Branch = current.branch
	r.ParentID = current.parent
	r.Subagent = current.subagent
	r.Automated = current.isAutomated()
	r.Archived = host.Within(r.Path, filepath.Join(r.Base.Home, archiveDir))
	hasPrompt := slices.ContainsFunc(r.Turns, func(t session.Turn) bool { return t.IsPrompt() })
	if !hasPrompt && current.agentPath != "" { // its task is encrypted
		r.Title = "Subagent " + path.Base(current.agentPath)
	}
	return nil
}

// openChain opens a rollout and those that its history starts in, oldest first.
// The session closes them.
func (l *loader) openChain(path string) ([]*part, error) {
	last, err := openPart(path)
	if err != nil {
		return nil, err
	}
	l.root.Closers = append(l.root.Closers, last.file)
	chain := []*part{last}
	for last.hasBase() {
		base, err := l.openBase(chain, last.baseID)
		if err != nil {
			l.root.Warnf("the start of the history of %s is missing: %v", path, err)
			break
		}
		l.root.Closers = append(l.root.Closers, base.file)
		base.end = min(last.baseEnd, last.end)
		base.endByte = last.baseEndByte
		chain = append(chain, base)
		last = base
	}
	slices.Reverse(chain)
	return chain, nil
}

func (l *loader) openBase(chain []*part, id string) (*part, error) {
	switch {
	case holdsRollout(chain, id):
		return nil, fmt.Errorf("rollout %q is its own ancestor", id)
	case len(chain) == maxChain:
		return nil, fmt.Errorf("it spans more than %d files", maxChain)
	case len(l.family().byID[id]) == 0:
		return nil, fmt.Errorf("rollout %q is not in %s", id, l.root.Base.Home)
	}
	return openPart(mostCurrent(l.family().byID[id]).path)
}

func holdsRollout(chain []*part, id string) bool {
	return slices.ContainsFunc(chain, func(p *part) bool { return p.id == id })
}

func (l *loader) readWhole(c *conversation, chain []*part) {
	current := chain[len(chain)-1]
	for _, p := range chain {
		firstTurn := len(c.Turns)
		rest := c.read(p, p.body, nil)
		// Codex records the branch only where a file starts.
		if firstTurn < len(c.Turns) {
			c.Turns[firstTurn].Branch = p.branch
		}
		if p != current && p.thread == c.ID {
			l.readAbandoned(c, p, rest)
		}
		l.root.Warnings = append(l.root.Warnings, p.file.Warnings...)
	}
	if current.isRewind() {
		l.readAbandonedFiles(c, chain)
	}
	c.finish()
	l.readSubagents(c)
}

// readAbandoned notes the turns that a rewind left behind in an older file.
func (l *loader) readAbandoned(c *conversation, p *part, from int64) {
	whole := *p
	whole.end = noLimit
	abandoned := l.newConversation(l.root.Child(), p)
	abandoned.read(&whole, from, nil)
	abandoned.finish()
	c.addRewind(abandoned.Turns)
}

// readAbandonedFiles notes the files of a thread that a later rewind went back
// past. Their edits too may still be on disk.
func (l *loader) readAbandonedFiles(c *conversation, chain []*part) {
	for _, r := range l.family().byThread[c.ID] {
		if holdsRollout(chain, r.id) {
			continue
		}
		skipped, err := openPart(r.path)
		if err != nil {
			l.root.Warnf("%v", err)
			continue
		}
		noted := len(c.Rewound)
		l.readAbandoned(c, skipped, skipped.body)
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

// readSubagents gives each call that spawned a thread that thread's turns.
func (l *loader) readSubagents(c *conversation) {
	for _, spawn := range c.spawns {
		c.ReadSubagent(c.call(spawn.place), spawn.thread, func(child *provider.Reader) {
			if err := l.readSubagent(child); err != nil {
				l.root.Warnf("%s: %v", c.Path, err)
			}
		})
	}
}

func (l *loader) readSubagent(child *provider.Reader) error {
	l.subagents++
	child.Path = mostCurrent(l.family().byThread[child.ID]).path
	switch {
	case l.subagents == maxSubagents+1:
		return fmt.Errorf("only the first %d subagents were read", maxSubagents)
	case l.subagents > maxSubagents:
		return nil
	case child.Path == "":
		return fmt.Errorf("the transcript of subagent %q is missing, so its edits are not known", child.ID)
	}
	return l.fill(child)
}
