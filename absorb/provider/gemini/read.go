package gemini

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// maxDocument bounds a transcript of the older kind, which is read in one piece.
const maxDocument = 512 << 20

// load replays the first bytes of a transcript of either kind.
func load(file *jsonl.File, size int64) *log {
	l := newLog(file)
	if !isDocument(file.Path()) {
		l.replay(0, size, nil)
		return l
	}
	var r record
	if l.parser.parse(file.Document(int(min(size, maxDocument))), &r, true) != nil {
		l.damaged++ // the messages before the fault still count
	}
	l.apply(&r, 0)
	return l
}

// Read implements provider.Provider.
func (p *Provider) Read(ref provider.Ref) (*session.Session, error) {
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	if isDocument(ref.Path) && file.Size() > maxDocument {
		_ = file.Close()
		return nil, fmt.Errorf("%s is larger than %d MiB, the limit for a .json chat. Resume it once in Gemini CLI, which converts it", ref.Path, maxDocument>>20)
	}
	l := load(file, file.Size())
	s := build(l, p.headerOf(l, ref), 0)
	if len(s.Turns)+len(s.Shell)+len(s.Rewound) == 0 {
		s.Warnings = append(s.Warnings, ref.Path+" holds no messages that could be read")
	}
	return s, nil
}

// ReadTail implements provider.Tailer. A cursor is the offset and id of a prompt.
func (p *Provider) ReadTail(ref provider.Ref, checkpoint session.Checkpoint) (*session.Session, error) {
	file, err := jsonl.Open(ref.Path)
	if err != nil {
		return nil, err
	}
	offsetText, id, _ := strings.Cut(checkpoint.Cursor, " ")
	offset, _ := strconv.ParseInt(offsetText, 10, 64)
	l := newLog(file)
	l.replay(offset, file.Size(), nil)
	// A message that is no younger than the prompt may replace one from before it.
	if l.dangling || l.unnamed > 0 || len(l.entries) == 0 || l.entries[0].turn.ID != id || l.entries[0].turn.Role != session.User ||
		slices.ContainsFunc(l.entries[1:], func(e *entry) bool { return e.isTurn() && !e.turn.Time.After(l.entries[0].turn.Time) }) {
		_ = file.Close()
		return nil, provider.ErrRewritten
	}
	if first := newLog(file); l.projectHash == "" {
		first.replay(0, idWindow, nil)
		l.projectHash = first.projectHash
	}
	return build(l, p.headerOf(l, ref), checkpoint.Turn-1), nil
}

// builder turns replayed logs into a session.
type builder struct {
	*session.Session
	chats  string
	opened map[string]bool // subagents
}

func build(l *log, h session.Header, skipped int) *session.Session {
	b := builder{&session.Session{Header: h}, filepath.Dir(h.Path), map[string]bool{}}
	b.adopt(l)
	b.Turns = make([]session.Turn, 0, len(l.entries)/2)
	reasoning := 0
	for _, e := range l.entries {
		if reasoning += e.turn.Reasoning; e.isTurn() {
			turn := b.finish(e, h.ID)
			turn.Number, turn.Keeps = skipped+len(b.Turns)+1, min(turn.Keeps, len(b.Turns))
			if turn.Role == session.Assistant {
				turn.Reasoning = reasoning // with that of replies which held nothing else
			}
			b.Turns, reasoning = append(b.Turns, turn), 0
			if turn.Role == session.User && !turn.MidTurn && e.offset > 0 {
				b.Checkpoint = session.Checkpoint{Turn: turn.Number, Cursor: strconv.FormatInt(e.offset, 10) + " " + turn.ID}
			}
		}
		if e.rarities != nil {
			b.addRarities(e.rarities, skipped+len(b.Turns))
		}
	}
	return b.Session
}

func (b *builder) adopt(l *log) {
	b.Closers = append(b.Closers, l.file)
	b.Warnings = append(b.Warnings, l.file.Warnings...)
	if l.damaged > 0 {
		b.Warnings = append(b.Warnings, fmt.Sprintf("%s: skipped %s", l.file.Path(), termtext.Count(l.damaged, "damaged record")))
	}
}

func (b *builder) addRarities(r *rarities, after int) {
	if r.shell != nil {
		b.Shell = append(b.Shell, session.ShellRun{After: after, Call: *r.shell})
	}
	for _, text := range r.absorbed {
		b.Absorbed = append(b.Absorbed, session.Absorbed{After: after, Text: text})
	}
	rewind := session.Rewind{After: after}
	if b.countRewound(&rewind, r.rewound); rewind.Turns > 0 {
		b.Rewound = append(b.Rewound, rewind)
	}
}

// countRewound keeps its own stack, because rewinds nest without limit.
func (b *builder) countRewound(rewind *session.Rewind, entries []*entry) {
	for stack := [][]*entry{entries}; len(stack) > 0; {
		top := len(stack) - 1
		if len(stack[top]) == 0 {
			stack = stack[:top]
			continue
		}
		e := stack[top][0]
		if stack[top] = stack[top][1:]; e.rarities != nil {
			stack = append(stack, e.rewound)
		}
		if e.isTurn() {
			provider.AddRewound(rewind, b.Cwd, b.finish(e, b.ID))
		}
	}
}

// finish completes the calls of a turn of the session named owner.
func (b *builder) finish(e *entry, owner string) session.Turn {
	for i := range e.turn.Calls {
		call := &e.turn.Calls[i]
		addDetail(call)
		provider.ResolveCall(b.Cwd, call)
		if e.rarities != nil && e.agents[call.ID] != "" {
			call.EditDetail().Subagent = b.subagent(owner, e.agents[call.ID])
		}
	}
	return e.turn
}

func (b *builder) subagent(parent, id string) (turns []session.Turn) {
	name := filepath.Join(parent, id+".jsonl")
	if b.opened[id] || !filepath.IsLocal(name) {
		return nil
	}
	b.opened[id] = true
	file, err := jsonl.Open(filepath.Join(b.chats, name))
	if err != nil {
		return nil // older releases kept none, and the call holds the result
	}
	l := load(file, file.Size())
	b.adopt(l)
	for _, e := range l.entries {
		if e.isTurn() {
			turn := b.finish(e, id)
			turn.Number, turn.Keeps = len(turns)+1, min(turn.Keeps, len(turns))
			turns = append(turns, turn)
		}
	}
	return turns
}
