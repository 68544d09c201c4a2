package codex

import (
	"errors"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
)

// record is a line with its envelope, payload and item laid flat, so that it is
// scanned once, in whatever order its fields come.
type record struct {
	line jsonl.Line
	// types holds the type of the envelope, of its payload and of the payload's item.
	types              [3]value
	timestamp, ordinal value

	// Of messages.
	role, content, message, phase value
	passthrough, images, author   value
	// Of calls and their results.
	id, callID, name, namespace value
	arguments, input, action    value
	output                      value
	// Of the events that end a command, a patch or an MCP call.
	command, cwd, source      value
	status, exitCode, success value
	changes, stdout, stderr   value
	server, tool, result      value
	// Of other events.
	failure, errorInfo, rateLimits value
	numTurns, model, agentThread   value
}

var errNotObject = errors.New("not a JSON object")

// decode reads the object at the start of a line, and leaves d after it.
func (r *record) decode(d *jx.Decoder, line jsonl.Line) error {
	*r = record{line: line}
	d.ResetBytes(line.Data)
	if d.Next() != jx.Object {
		return errNotObject
	}
	return r.decodeObject(d, 0)
}

func (r *record) decodeObject(d *jx.Decoder, depth int) error {
	return d.ObjBytes(func(d *jx.Decoder, key []byte) (err error) {
		if field := r.field(key, depth); field != nil {
			*field, err = next(d)
			return err
		}
		isInner := depth == 0 && string(key) == "payload" || depth == 1 && string(key) == "item"
		if isInner && d.Next() == jx.Object {
			return r.decodeObject(d, depth+1)
		}
		return d.Skip()
	})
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
	case "role":
		return &r.role
	case "content":
		return &r.content
	case "message", "text":
		return &r.message
	case "phase":
		return &r.phase
	case "internal_chat_message_metadata_passthrough":
		return &r.passthrough
	case "images":
		return &r.images
	case "author", "agent_path":
		return &r.author
	case "id":
		return &r.id
	case "call_id":
		return &r.callID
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
	case "server":
		return &r.server
	case "tool":
		return &r.tool
	case "result":
		return &r.result
	case "error":
		return &r.failure
	case "codex_error_info":
		return &r.errorInfo
	case "rate_limits":
		return &r.rateLimits
	case "num_turns":
		return &r.numTurns
	case "model":
		return &r.model
	case "agent_thread_id":
		return &r.agentThread
	}
	return nil
}

// eventID is the id of the call that an event reports on.
func (r *record) eventID() string {
	if r.callID != nil {
		return r.callID.text()
	}
	return r.id.text()
}
