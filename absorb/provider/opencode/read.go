package opencode

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// A header is made from the messages at the two ends of a session. A window
// grows only while it lacks what is looked for.
const (
	lastWindow = 512
	growth     = 8
)

// reader reads one session and its subagents.
type reader struct {
	provider *Provider
	archive  archive
	parser   parser
	opened   map[string]bool
	warnings []string
}

func (p *Provider) newReader(ref provider.Ref) (*reader, info, error) {
	source, err := p.archive(ref.Path)
	if err != nil {
		return nil, info{}, err
	}
	s, err := source.info(ref.ID)
	return &reader{provider: p, archive: source, opened: map[string]bool{ref.ID: true}}, s, err
}

// Header implements provider.Provider.
func (p *Provider) Header(ref provider.Ref) (session.Header, error) {
	r, s, err := p.newReader(ref)
	if err != nil {
		return session.Header{}, err
	}
	head, err := r.skim(s, window{count: 1}, func(c *conversation) bool { return c.HasPrompt })
	if err != nil {
		return session.Header{}, err
	}
	tail, err := r.skim(s, window{count: 1, last: true}, func(c *conversation) bool { return c.Stop != "" })
	if err != nil {
		return session.Header{}, err
	}
	tail.Title, tail.HasPrompt = head.Title, head.HasPrompt
	return completeHeader(tail.Header, s, ref), nil
}

func (r *reader) skim(s info, w window, enough func(*conversation) bool) (*conversation, error) {
	for ; ; w.count *= growth {
		messages, err := r.archive.messages(s, w, &r.parser)
		if err != nil {
			return nil, err
		}
		whole := len(messages) < w.count
		live, _ := splitUndone(messages, s)
		// Without its prompt, a command run with "!" looks like a call of the model's.
		if w.last && !whole && len(live) > 0 && live[0].role == "assistant" && live[0].finish == "" && live[0].failure == nil {
			live = live[1:]
		}
		c := r.conversation(s)
		c.subagent = nil
		if c.add(live); enough(c) || whole && r.parser.damaged == 0 || w.count >= lastWindow {
			return c, nil
		}
	}
}

func (r *reader) conversation(s info) *conversation {
	cwd := jsonl.Valid(s.Directory)
	if filepath.IsAbs(cwd) {
		cwd = filepath.Clean(cwd)
	}
	return &conversation{
		Session:  &session.Session{Header: session.Header{Cwd: cwd}},
		asTyped:  r.provider.commandsOf(cwd),
		subagent: r.subagent,
	}
}

func completeHeader(h session.Header, s info, ref provider.Ref) session.Header {
	h.Key, h.Path, h.State = ref.Key, ref.Path, session.Idle
	h.ParentID, h.Subagent, h.Archived = jsonl.Valid(s.ParentID), s.ParentID != "", s.Time.Archived != 0
	h.CreatedAt = time.UnixMilli(s.Time.Created).UTC()
	if h.UpdatedAt.Before(h.CreatedAt) {
		h.UpdatedAt = h.CreatedAt // a fork is younger than its messages
	}
	if title := session.TitleFrom(jsonl.Valid(s.Title)); !isPlaceholder(title) {
		h.Title, h.Named = title, true
	}
	return h
}

// isPlaceholder reports the title that a session has until the model names it.
func isPlaceholder(title string) bool {
	label, stamp, _ := strings.Cut(title, " - ")
	stamp, _, _ = strings.Cut(stamp, " (fork #")
	_, err := time.Parse(time.RFC3339, stamp)
	return title == "" || err == nil && (label == "New session" || label == "Child session")
}

// Read implements provider.Provider.
func (p *Provider) Read(ref provider.Ref) (*session.Session, error) {
	r, s, err := p.newReader(ref)
	if err != nil {
		return nil, err
	}
	r.parser.values = &values{archive: r.archive, budget: keptBytes}
	read, err := r.read(s)
	if err != nil {
		return nil, err
	}
	read.Header = completeHeader(read.Header, s, ref)
	read.Closers = append(read.Closers, r.parser.values)
	warn := func(format string, args ...any) {
		r.warnings = append(r.warnings, fmt.Sprintf("session %s in %s: ", ref.ID, ref.Path)+fmt.Sprintf(format, args...))
	}
	if r.parser.damaged > 0 {
		warn("skipped %s", termtext.Count(r.parser.damaged, "damaged record"))
	}
	if r.parser.oversized > 0 {
		warn("skipped %s over the limit of %d MiB", termtext.Count(r.parser.oversized, "record"), jsonl.MaxRecord>>20)
	}
	if db, ok := r.archive.(*database); ok && db.isNewer(ref.ID) {
		warn("it has messages in OpenCode's version 2 tables, which cannot be read yet")
	} else if len(read.Turns)+len(read.Shell)+len(read.Rewound) == 0 {
		warn("it holds no messages that could be read")
	}
	read.Warnings = r.warnings
	return read, nil
}

func (r *reader) read(s info) (*session.Session, error) {
	messages, err := r.archive.messages(s, window{}, &r.parser)
	if err != nil {
		return nil, err
	}
	live, undone := splitUndone(messages, s)
	c, abandoned := r.conversation(s), r.conversation(s)
	c.add(live)
	if abandoned.add(undone); len(abandoned.Turns) == 0 {
		return c.Session, nil
	}
	rewind := session.Rewind{After: len(c.Turns)}
	if provider.AddRewound(&rewind, c.Cwd, abandoned.Turns...); s.Revert.Snapshot != "" {
		rewind.Changes = nil // the undo put the files back too
	}
	c.Rewound = []session.Rewind{rewind}
	return c.Session, nil
}

// subagent reads a child session once, however often it was called on.
func (r *reader) subagent(id string) []session.Turn {
	if r.opened[id] {
		return nil
	}
	r.opened[id] = true
	s, err := r.archive.info(id)
	if err != nil {
		return nil // it was deleted, and the call holds its result
	}
	child, err := r.read(s)
	if err != nil {
		r.warnings = append(r.warnings, fmt.Sprintf("skipped subagent %s: %v", id, err))
	}
	return cmp.Or(child, new(session.Session)).Turns
}
