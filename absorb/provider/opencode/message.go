package opencode

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// info is a session's own row or file.
type info struct {
	ID, ParentID, Directory, Title string
	Time                           struct{ Created, Archived int64 }
	// Revert is where the user's undo begins. The rows stay until the next prompt.
	Revert struct{ MessageID, PartID, Snapshot string }
}

func (s *info) setRevert(data []byte) {
	if len(data) > 0 {
		_ = json.Unmarshal(data, &s.Revert) // OpenCode would show everything too
	}
}

// message is a prompt, or one step of the model.
type message struct {
	id, role, model, finish string
	created, completed      int64
	isSummary               bool
	failure                 *failure
	reasoning               int
	parts                   []part
}

type failure struct {
	name, message string
	status        int64
}

// part holds one of text, a call and an image, as its kind says.
type part struct {
	id, kind string
	// text is also a subtask's prompt, and the first message that a compaction kept.
	text     string
	injected bool
	call     *call
	image    *session.Image
}

// parser decodes messages and parts.
type parser struct {
	strings        jsonl.Strings
	decoder, input jx.Decoder
	tool           toolState
	values         *values
	damaged        int
	oversized      int
}

func inOrder(messages []*message) []*message {
	// Ids alone will not do: the clock in them wraps around.
	slices.SortFunc(messages, func(a, b *message) int { return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.id, b.id)) })
	for _, m := range messages {
		slices.SortFunc(m.parts, func(a, b part) int { return cmp.Compare(a.id, b.id) })
	}
	return messages
}

// decode reads one record, and reports whether it was whole.
func (p *parser) decode(data []byte, field func(d *jx.Decoder, key []byte) error) bool {
	if len(data) >= jsonl.MaxRecord {
		p.oversized++
		return false
	}
	p.decoder.ResetBytes(data)
	if jsonl.Record(&p.decoder, field) != nil {
		p.damaged++
		return false
	}
	return true
}

// message returns nil for a damaged record.
func (p *parser) message(id string, data []byte) *message {
	m := &message{id: jsonl.Valid(id)}
	if !p.decode(data, m.field) {
		return nil
	}
	return m
}

func (m *message) field(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "role":
		m.role, err = jsonl.String(d)
	case "modelID":
		m.model, err = jsonl.String(d)
	case "finish":
		m.finish, err = jsonl.String(d)
	case "summary": // on a prompt, an object with every diff of the turn
		m.isSummary, err = jsonl.Bool(d)
	case "created":
		m.created, err = jsonl.Int(d)
	case "completed":
		m.completed, err = jsonl.Int(d)
	case "time", "model":
		return jsonl.Object(d, m.field)
	case "error":
		if d.Next() == jx.Object {
			m.failure = new(failure)
		}
		return jsonl.Object(d, m.failure.field)
	default:
		return d.Skip()
	}
	return err
}

func (f *failure) field(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "name":
		f.name, err = jsonl.String(d)
	case "message":
		f.message, err = jsonl.String(d)
	case "statusCode":
		f.status, err = jsonl.Int(d)
	case "data":
		return jsonl.Object(d, f.field)
	default:
		return d.Skip()
	}
	return err
}

// addPart adds a part to its message, unless it is only bookkeeping.
func (p *parser) addPart(m *message, id string, data []byte) {
	pt := part{id: id}
	tool := &p.tool
	*tool = toolState{}
	var command string
	var url []byte
	whole := p.decode(data, func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "type":
			if pt.kind, err = p.strings.Read(d); pt.kind == "reasoning" || strings.HasPrefix(pt.kind, "step-") {
				return jsonl.ErrEnough
			}
		case "text", "prompt", "tail_start_id":
			pt.text, err = p.strings.Read(d)
		case "synthetic", "ignored":
			var set bool
			set, err = jsonl.Bool(d)
			pt.injected = pt.injected || set
		case "command":
			command, err = p.strings.Read(d)
		case "url":
			url, err = jsonl.Raw(d)
		case "tool":
			tool.name, err = p.strings.Read(d)
		case "callID":
			tool.id, err = p.strings.Read(d)
		case "state":
			return jsonl.Object(d, tool.field)
		default:
			return d.Skip()
		}
		return err
	})
	if !whole {
		return
	}
	switch place := (place{messageID: m.id, partID: id}); pt.kind {
	case "text", "compaction":
	case "reasoning":
		m.reasoning++
		return
	case "subtask":
		if command != "" {
			pt.text = "/" + command // its prompt is the command's template
		}
	case "tool":
		pt.call = p.newCall(tool, place)
	case "file":
		if pt.image = p.values.image(place.at("url"), url); pt.image == nil {
			return
		}
	default:
		return
	}
	m.parts = append(m.parts, pt)
}
