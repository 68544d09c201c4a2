package codex

import (
	"bytes"
	"errors"
	"strconv"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// value is undecoded JSON, a slice of the line that holds it. It is empty for a
// field that is absent or null. A value of an unexpected type reads as empty.
type value []byte

// is compares with a word that needs no escaping.
func (v value) is(word string) bool { return string(v.word()) == word }

// word is a string as it was written, without its quotes.
func (v value) word() []byte {
	if len(v) < 2 || v[0] != '"' {
		return nil
	}
	return v[1 : len(v)-1]
}

func (v value) text() string {
	if len(v) == 0 {
		return ""
	}
	text, _ := jsonl.String(jx.DecodeBytes(v))
	return text
}

func (v value) number() int64 {
	if len(v) == 0 {
		return 0
	}
	number, _ := strconv.ParseInt(string(v), 10, 64)
	return number
}

func (v value) isArray() bool { return len(v) > 0 && v[0] == '[' }

func (v value) fields(yield func(key []byte, v value) bool) {
	d := jx.DecodeBytes(v)
	if d.Next() != jx.Object {
		return
	}
	for fields, err := d.ObjIter(); err == nil && fields.Next(); {
		var field value
		if field, err = next(d); err == nil && !yield(fields.Key(), field) {
			return
		}
	}
}

func (v value) elements(yield func(v value) bool) {
	d := jx.DecodeBytes(v)
	if d.Next() != jx.Array {
		return
	}
	for elements, err := d.ArrIter(); err == nil && elements.Next(); {
		var element value
		if element, err = next(d); err == nil && !yield(element) {
			return
		}
	}
}

func (v value) get(name string) value {
	for key, field := range v.fields {
		if string(key) == name {
			return field
		}
	}
	return nil
}

func next(d *jx.Decoder) (value, error) {
	if d.Next() == jx.Null {
		return nil, d.Null()
	}
	raw, err := d.Raw()
	return value(raw), err
}

// record is a line with its envelope, payload and item laid flat, so that it is
// scanned once, in whatever order its fields come.
type record struct {
	line jsonl.Line
	// types holds the type of the envelope, of its payload and of the payload's item.
	types                [3]value
	timestamp, ordinal   value
	id, callID, role     value
	content, passthrough value
	message, phase       value
	name, namespace      value
	arguments, input     value
	action, output       value
	command, cwd, source value
	status, exitCode     value
	success, changes     value
	stdout, stderr       value
	failure              value
	errorInfo, numTurns  value
	model, author        value
	agentThread, images  value
}

var (
	errNotRecord = errors.New("not a JSON object")
	errUnwanted  = errors.New("the record says nothing of the conversation")
)

// decode gives up with errUnwanted as soon as it can, since most bytes of a
// rollout lie in records that nobody reads.
func (r *record) decode(d *jx.Decoder, line jsonl.Line) error {
	*r = record{line: line}
	d.ResetBytes(line.Data)
	if d.Next() != jx.Object {
		return errNotRecord
	}
	return r.decodeObject(d, 0)
}

func (r *record) decodeObject(d *jx.Decoder, depth int) error {
	fields, err := d.ObjIter()
	for err == nil && fields.Next() {
		key := fields.Key()
		switch field := r.field(key, depth); {
		case field != nil:
			*field, err = next(d)
			if field == &r.types[depth] && unwanted(*field) ||
				field == &r.role && r.role.is("developer") && !bytes.Contains(r.line.Data, []byte(session.QuoteNotice)) {
				return errUnwanted
			}
		case (depth == 0 && string(key) == "payload" || depth == 1 && string(key) == "item") && d.Next() == jx.Object:
			err = r.decodeObject(d, depth+1)
		case depth == 0 && string(key) == "metadata" && r.types[1] != nil && r.timestamp != nil && r.ordinal != nil:
			return nil
		default:
			err = d.Skip()
		}
	}
	if err != nil {
		return err
	}
	return fields.Err()
}

func unwanted(kind value) bool {
	switch string(kind.word()) {
	case "world_state", "token_usage_record", "token_count", "thread_settings_applied", "additional_tools",
		"retained_context", "Reasoning", "agent_reasoning", "agent_reasoning_raw_content", "ghost_snapshot", "session_meta":
		return true
	}
	return false
}

func (r *record) field(key []byte, depth int) *value {
	switch string(key) {
	case "type":
		return &r.types[depth]
	case "timestamp":
		if depth == 0 {
			return &r.timestamp
		}
	case "ordinal":
		if depth == 0 {
			return &r.ordinal
		}
	case "id":
		return &r.id
	case "call_id":
		return &r.callID
	case "role":
		return &r.role
	case "content":
		return &r.content
	case "internal_chat_message_metadata_passthrough":
		return &r.passthrough
	case "message", "text":
		return &r.message
	case "phase":
		return &r.phase
	case "name":
		return &r.name
	case "namespace":
		return &r.namespace
	case "arguments":
		return &r.arguments
	case "input":
		return &r.input
	case "action":
		return &r.action
	case "output", "aggregated_output":
		return &r.output
	case "command":
		return &r.command
	case "cwd":
		return &r.cwd
	case "source":
		return &r.source
	case "status":
		return &r.status
	case "exit_code":
		return &r.exitCode
	case "success":
		return &r.success
	case "changes":
		return &r.changes
	case "stdout":
		return &r.stdout
	case "stderr":
		return &r.stderr
	case "error":
		return &r.failure
	case "codex_error_info":
		return &r.errorInfo
	case "num_turns":
		return &r.numTurns
	case "model":
		return &r.model
	case "author", "agent_path":
		return &r.author
	case "agent_thread_id":
		return &r.agentThread
	case "images":
		return &r.images
	}
	return nil
}

func parseTime(v value) time.Time {
	var t time.Time
	if len(v) == 0 || t.UnmarshalText(v.word()) != nil {
		return time.Time{}
	}
	return t.UTC()
}
