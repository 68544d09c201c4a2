package gemini

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// A header is made from the two ends of a transcript, each at most maxEnd long,
// unless the transcript is small. A document cannot be read from its end, so
// more of them count as small.
const (
	smallLog      = 32 << 10
	smallDocument = 256 << 10
	maxEnd        = 4 << 20
	maxReplies    = 64
	growth        = 4
)

// Header implements provider.Provider.
func (p *Provider) Header(ref provider.Ref) (session.Header, error) {
	l, err := skim(ref.Path)
	if err != nil {
		return session.Header{}, err
	}
	return p.headerOf(l, ref), nil
}

// skim replays a small transcript whole, and a large one's ends. The result has
// no payloads.
func skim(path string) (*log, error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch size := file.Size(); {
	case size <= smallLog, size <= smallDocument && isDocument(path):
		return load(file, size), nil
	case isDocument(path):
		return skimDocument(file), nil
	}
	head := newLog(file)
	head.replay(0, maxEnd, func() bool { return len(head.entries) > 0 && head.entries[len(head.entries)-1].isPrompt() })
	for replies := 1; ; replies *= growth {
		from, more := lastReplies(file, replies)
		if from == 0 {
			return load(file, file.Size()), nil
		}
		tail := newLog(file)
		// With no model named, the replies were rewound or are a compaction's copies.
		if tail.replay(from, file.Size(), nil); !more || replies >= maxReplies || tail.header().Model != "" {
			head.entries = append(head.entries, tail.entries...)
			head.summary = cmp.Or(tail.summary, head.summary)
			return head, nil
		}
	}
}

// lastReplies returns the offset of about the last count replies, and whether
// more could be looked for.
func lastReplies(file *jsonl.File, count int) (from int64, more bool) {
	for line := range file.Backward() {
		if file.Size()-line.Offset > maxEnd {
			return cmp.Or(from, line.Offset), false
		}
		const typeWithin = 160
		if from = line.Offset; bytes.Contains(line.Data[:min(len(line.Data), typeWithin)], []byte(`"gemini"`)) {
			if count--; count == 0 {
				return from, true
			}
		}
	}
	return 0, false
}

func skimDocument(file *jsonl.File) *log {
	for size := int64(smallLog); ; size *= growth {
		if head := load(file, size); size >= file.Size() {
			return head
		} else if size*growth > maxEnd || head.firstPrompt() != nil {
			head.skipToEnd(file.Bytes(nil, file.Size()-smallLog, smallLog))
			return head
		}
	}
}

// skipToEnd takes a document's title from its last bytes. Its last message
// cannot be found from there, so how it stopped stays unknown.
func (l *log) skipToEnd(end []byte) {
	const key = `"summary":`
	if at := bytes.LastIndex(end, []byte(key)); at > bytes.LastIndexByte(end, ']') {
		l.summary, _ = jsonl.String(jx.DecodeBytes(end[at+len(key):]))
	}
	l.entries = append(l.entries, &entry{turn: session.Turn{Time: l.lastUpdated}, rarities: &rarities{stop: unknownStop}})
}

const unknownStop session.Stop = "unknown"

func (l *log) firstPrompt() *session.Turn {
	for _, e := range l.entries {
		if e.isPrompt() {
			return &e.turn
		}
	}
	return nil
}

// header returns what the transcript alone says.
func (l *log) header() session.Header {
	h := session.Header{CreatedAt: l.started, Subagent: l.kind == "subagent", Path: l.file.Path()}
	if prompt := l.firstPrompt(); prompt != nil {
		h.HasPrompt, h.Title, h.CreatedAt = true, session.TitleFrom(prompt.Text), cmp.Or(h.CreatedAt, prompt.Time)
	}
	if title := session.TitleFrom(l.summary); title != "" && !h.Subagent { // a subagent's summary is its result
		h.Title, h.Named = title, true
	}
	for _, e := range slices.Backward(l.entries) {
		h.Model = cmp.Or(h.Model, e.model)
		if stop := e.stopped(); h.Stop == "" && stop != "" {
			if h.Stop, h.UpdatedAt = stop, e.turn.Time; e.rarities != nil {
				h.StopDetail = e.detail
			}
		}
		if h.Model != "" && h.Stop != "" {
			break
		}
	}
	if h.Stop == unknownStop {
		h.Stop = ""
	}
	if h.UpdatedAt = cmp.Or(h.UpdatedAt, l.lastUpdated); h.UpdatedAt.Before(h.CreatedAt) {
		h.UpdatedAt = h.CreatedAt // a fork is younger than its messages
	}
	return h
}

// stopped says how the request ended if nothing follows this entry.
func (e *entry) stopped() session.Stop {
	switch {
	case e.rarities != nil && e.stop != "":
		return e.stop
	case !e.isTurn(), e.turn.Role == session.Summary:
		return ""
	case e.turn.Role == session.Assistant && len(e.turn.Calls) == 0:
		return session.Answered
	}
	return session.Unfinished
}

func (p *Provider) headerOf(l *log, ref provider.Ref) session.Header {
	h := l.header()
	h.Key, h.Cwd, h.State = ref.Key, p.cwd(l), session.Idle
	h.UpdatedAt = cmp.Or(h.UpdatedAt, ref.ModTime.UTC())
	h.CreatedAt = cmp.Or(h.CreatedAt, h.UpdatedAt)
	if name := filepath.Base(l.forkedFrom); strings.HasPrefix(name, filePrefix) {
		parent, _ := identify(filepath.Join(filepath.Dir(ref.Path), name)) // it may be gone
		h.ParentID = parent.ID
	}
	return h
}
