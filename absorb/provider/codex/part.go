package codex

import (
	"cmp"
	"math"
	"strings"
	"time"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

const noLimit = math.MaxInt64

// part is an open rollout, and how much of it belongs to a history.
type part struct {
	rollout
	meta
	file *jsonl.File
	// body is the offset after the first line, if that holds the meta.
	body int64
	// end is the first ordinal that the history leaves out.
	end int64
	// endByte is about where that is: it is wrong once an editor has saved the file.
	endByte int64

	// These make the payloads that stay in the file.
	texts, arguments, freeText, results, commands, patches, images *jsonl.Values
}

// meta is the first record of a rollout. A later one is a parent's, copied.
type meta struct {
	created     time.Time
	cwd, branch string
	originator  string
	parent      string
	agentPath   string
	subagent    bool
	paginated   bool
	// baseID is the rollout that the history starts in, and the next two say where it is left.
	baseID               string
	baseEnd, baseEndByte int64
	// firstOwnOrdinal is where a subagent's copy of its parent's history ends.
	firstOwnOrdinal int64
}

func openPart(path string) (*part, error) {
	file, err := jsonl.Open(path)
	if err != nil {
		return nil, err
	}
	p := &part{
		rollout:   parsePath(path),
		file:      file,
		end:       noLimit,
		endByte:   noLimit,
		texts:     file.Texts(),
		arguments: file.Values(decodeArguments),
		freeText:  file.Values(decodeFreeText),
		results:   file.Wrapped(unwrapResult),
		commands:  file.Values(decodeCommand),
		patches:   file.Values(decodeChanges),
		images:    file.Values(provider.DecodeDataURL),
	}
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
			m.created = field.time()
		}
	}
	if kind == nil && id != nil { // the bare layout
		payload = line
	} else if !kind.is("session_meta") || payload == nil {
		return false
	}
	for key, field := range payload.fields {
		m.readField(string(key), field)
	}
	return true
}

func (m *meta) readField(key string, field value) {
	switch key {
	case "timestamp":
		m.created = cmp.Or(field.time(), m.created)
	case "cwd":
		m.cwd = localPath(field.text())
	case "git":
		m.branch = field.get("branch").text()
	case "originator":
		m.originator = field.text()
	case "forked_from_id":
		m.parent = cmp.Or(m.parent, field.text())
	case "parent_thread_id":
		m.parent = cmp.Or(field.text(), m.parent)
	case "agent_path":
		m.agentPath = field.text()
	case "source":
		// Codex's own helpers, such as the one that writes memories, are "internal".
		helper := field.get("subagent")
		m.subagent = helper != nil || field.get("internal") != nil
		m.parent = cmp.Or(helper.get("thread_spawn").get("parent_thread_id").text(), m.parent)
	case "history_mode":
		m.paginated = field.is("paginated")
	case "history_base":
		m.baseID = field.get("thread_id").text()
		m.baseEnd = field.get("end_ordinal_exclusive").number()
		m.baseEndByte = cmp.Or(max(field.get("end_byte_offset").number(), 0), noLimit)
	case "subagent_history_start_ordinal":
		m.firstOwnOrdinal = field.number()
	}
}

// hasBase is false of a subagent: what precedes its own records is its parent's.
func (m *meta) hasBase() bool { return m.baseID != "" && m.firstOwnOrdinal == 0 }

// isAutomated goes by the names that the SDKs give themselves, such as "codex_sdk_ts".
func (m *meta) isAutomated() bool { return strings.Contains(strings.ToLower(m.originator), "sdk") }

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
