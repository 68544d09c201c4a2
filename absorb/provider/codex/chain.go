package codex

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

const (
	// maxChain bounds the files that one history is pieced together from.
	maxChain = 500
	noLimit  = math.MaxInt64
)

// part is an open rollout, and how much of it belongs to a history.
type part struct {
	rollout
	meta
	file *jsonl.File
	// body is the offset after the first line, if that holds the meta.
	body int64
	// end is the first ordinal that the history leaves out. endByte is about
	// where that is: it is wrong once an editor has saved the file.
	end, endByte int64

	prose, arguments, freeText, results, commands, patches, images *jsonl.Values
}

// meta is the first record of a rollout. A later one is a parent's, copied.
type meta struct {
	created                time.Time
	cwd, branch            string
	parent, agent          string
	subagent, paginated    bool
	baseID                 string // the rollout that the history starts in
	baseEnd, firstOwnEntry int64  // ordinals
	baseEndByte            int64
}

func openPart(path string) (*part, error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	p := &part{
		file: file, end: noLimit, endByte: noLimit,
		prose: file.Texts(), arguments: file.Values(decodeArguments), freeText: file.Values(decodeFreeText),
		results: file.Wrapped(unwrapResult), commands: file.Values(decodeCommand), patches: file.Values(decodeChanges),
		images: file.Values(decodeImage),
	}
	p.rollout, _ = parsePath(path)
	for line := range file.Lines(0, file.Size()) {
		if p.readMeta(line.Data) {
			p.body = line.Offset + int64(len(line.Data))
		}
		break
	}
	return p, nil
}

func (m *meta) readMeta(line value) (ok bool) {
	var kind, payload, id value
	for key, field := range line.fields {
		switch string(key) {
		case "type":
			kind = field
		case "payload":
			payload = field
		case "id":
			id = field
		case "timestamp":
			m.created = parseTime(field)
		}
	}
	if kind == nil && id != nil {
		payload = line
	} else if !kind.is("session_meta") || payload == nil {
		return false
	}
	for key, field := range payload.fields {
		switch string(key) {
		case "timestamp":
			m.created = cmp.Or(parseTime(field), m.created)
		case "cwd":
			m.cwd = localPath(field.text())
		case "git":
			m.branch = field.get("branch").text()
		case "forked_from_id":
			m.parent = cmp.Or(m.parent, field.text())
		case "parent_thread_id":
			m.parent = cmp.Or(field.text(), m.parent)
		case "agent_path":
			m.agent = field.text()
		case "source":
			// Codex's own helpers, such as the one that writes memories, are "internal".
			helper := field.get("subagent")
			m.subagent = helper != nil || field.get("internal") != nil
			m.parent = cmp.Or(helper.get("thread_spawn").get("parent_thread_id").text(), m.parent)
		case "history_mode":
			m.paginated = field.is("paginated")
		case "history_base":
			m.baseID, m.baseEnd = field.get("thread_id").text(), field.get("end_ordinal_exclusive").number()
			m.baseEndByte = cmp.Or(max(field.get("end_byte_offset").number(), 0), noLimit)
		case "subagent_history_start_ordinal":
			m.firstOwnEntry = field.number()
		}
	}
	return true
}

// title names a subagent, whose task is encrypted.
func (m *meta) title() string {
	if m.agent == "" {
		return ""
	}
	return "Subagent " + path.Base(m.agent)
}

// openChain opens a rollout and those that its history starts in, oldest first.
// The session closes them.
func (p *Provider) openChain(s *session.Session) ([]*part, error) {
	last, err := openPart(s.Path)
	if err != nil {
		return nil, err
	}
	s.Closers = append(s.Closers, last.file)
	chain := []*part{last}
	// What precedes a subagent's own entries is its parent's.
	for last.baseID != "" && last.firstOwnEntry == 0 {
		base, err := p.openBase(chain, last.baseID)
		if err != nil {
			s.Warnings = append(s.Warnings, fmt.Sprintf("the start of the history of %s is missing: %v", s.Path, err))
			break
		}
		s.Closers = append(s.Closers, base.file)
		base.end, base.endByte = min(last.baseEnd, last.end), last.baseEndByte
		chain, last = append(chain, base), base
	}
	slices.Reverse(chain)
	return chain, nil
}

func (p *Provider) openBase(chain []*part, id string) (*part, error) {
	if slices.ContainsFunc(chain, func(p *part) bool { return p.id == id }) {
		return nil, fmt.Errorf("rollout %q is its own ancestor", id)
	}
	if len(chain) == maxChain {
		return nil, fmt.Errorf("it spans more than %d files", maxChain)
	}
	w := p.newWalker()
	defer w.close()
	r, ok := w.find(func(r rollout) bool { return r.id == id })
	if !ok {
		return nil, fmt.Errorf("rollout %q is not in %s", id, p.home)
	}
	return openPart(r.path)
}
