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

// A header is made from the two ends of a transcript. A window grows only while
// it lacks what is looked for.
const (
	firstWindow = 16 << 10
	lastWindow  = 4 << 20
	growth      = 4
	// A document cannot be read from its end, so more of them are read whole.
	smallDocument = 256 << 10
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
	size := file.Size()
	var head *log
	for window := int64(firstWindow); ; window *= growth {
		if size <= 2*window || isDocument(path) && size <= smallDocument {
			return load(file, size), nil
		}
		if head = load(file, window); window >= lastWindow || head.firstPrompt() != nil {
			break
		}
	}
	if isDocument(path) {
		head.skipToEnd(file.Bytes(nil, size-firstWindow, firstWindow))
		return head, nil
	}
	for window := int64(firstWindow); ; window *= growth {
		if size <= window {
			return load(file, size), nil
		}
		tail := newLog(file)
		tail.replay(size-window, size)
		if window >= lastWindow || tail.header().Model != "" {
			head.entries = append(head.entries, tail.entries...)
			head.summary = cmp.Or(tail.summary, head.summary)
			return head, nil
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
		if e.isTurn() && e.turn.IsPrompt() {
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
