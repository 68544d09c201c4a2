package codex

import (
	"bytes"
	"errors"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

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

const passthroughKey = "internal_chat_message_metadata_passthrough"

var errDamaged = errors.New("not a whole JSON object")

// decode stops as soon as it can, since most bytes of a rollout lie in records
// and fields that nobody reads. A record in an unusual order is read to its end.
func (r *record) decode(d *jx.Decoder, line jsonl.Line) error {
	*r = record{line: line}
	d.ResetBytes(line.Data)
	if d.Next() != jx.Object || line.Data[len(line.Data)-1] != '}' {
		return errDamaged
	}
	if err := r.decodeObject(d, 0); err != jsonl.ErrEnough { //nolint:errorlint // never wrapped, and compared for every line
		return err
	}
	return nil
}

func (r *record) decodeObject(d *jx.Decoder, depth int) error {
	fields, err := d.ObjIter()
	for err == nil && fields.Next() {
		key := fields.Key()
		switch field := r.field(key, depth); {
		case (field == &r.input || field == &r.output) && r.jumpOver(key, field):
			return jsonl.ErrEnough
		case field != nil:
			if *field, err = next(d); err == nil && r.isEnough(field, depth) {
				return jsonl.ErrEnough
			}
		case (depth == 0 && string(key) == "payload" || depth == 1 && string(key) == "item") && d.Next() == jx.Object:
			if err = r.decodeObject(d, depth+1); err == nil && depth == 0 && r.hasEnvelope() {
				return jsonl.ErrEnough
			}
		case string(key) == passthroughKey && r.hasEnvelope() && r.types[1] != nil:
			return jsonl.ErrEnough
		default:
			err = d.Skip()
		}
	}
	if err != nil {
		return err
	}
	return fields.Err()
}

func (r *record) hasEnvelope() bool { return r.types[0] != nil && r.timestamp != nil }

// isEnough reports whether the field just read is the last one that matters.
func (r *record) isEnough(field *value, depth int) bool {
	switch field {
	case &r.types[depth]:
		return unwanted(*field) || r.hasEnvelope() && (field.is("reasoning") || field.is("task_started"))
	case &r.role:
		return r.role.is("developer") && !bytes.Contains(r.line.Data, []byte(session.QuoteNotice))
	case &r.model:
		return r.cwd != nil && r.types[0].is("turn_context")
	case &r.message:
		return r.hasEnvelope() && r.types[0].is("compacted")
	}
	return false
}

// jumpOver takes a tool's input or output without scanning it, if all else that
// is needed came before. Blocks are taken with the rest of the line behind them.
func (r *record) jumpOver(key []byte, field *value) bool {
	isResult := field == &r.output && r.callID != nil && bytes.HasSuffix(r.types[1].word(), []byte("_call_output"))
	isCommand := field == &r.output && r.command != nil && r.cwd != nil && r.source != nil && r.status != nil && r.id != nil
	isInput := field == &r.input && r.callID != nil && r.name != nil && r.types[1].is("custom_tool_call")
	at := cap(r.line.Data) - cap(key) // unless the key had escapes, and so was copied
	if !r.hasEnvelope() || !isResult && !isCommand && !isInput || at < 0 || at >= len(r.line.Data) || &r.line.Data[at] != &key[0] {
		return false
	}
	rest := valueAfter(r.line.Data[at+len(key)+len(`"`):])
	if isResult && rest.isArray() {
		*field = rest
		return true
	}
	text, ok := jsonl.LeadingString(rest)
	if !ok {
		return false
	}
	if *field = text; isCommand {
		if _, code, found := bytes.Cut(rest[len(text):], []byte(`"exit_code"`)); found {
			r.exitCode = leadingNumber(valueAfter(code))
		}
	}
	return true
}

func valueAfter(key []byte) value { return bytes.TrimLeft(key, " \t:") }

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
	case passthroughKey:
		if r.role != nil && !r.role.is("assistant") {
			return &r.passthrough
		}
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
