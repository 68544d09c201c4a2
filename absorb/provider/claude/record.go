package claude

import (
	"bytes"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
)

type recordKind uint8

const (
	ignoredRecord recordKind = iota // bookkeeping, some of which repeats the conversation
	userRecord
	assistantRecord
	systemRecord
	attachmentRecord
	progressRecord
	queueRecord
	relocatedRecord
	customTitleRecord
	generatedTitleRecord
	legacyTitleRecord
)

func kindOf(name []byte) recordKind {
	switch string(name) {
	case "user":
		return userRecord
	case "assistant":
		return assistantRecord
	case "system":
		return systemRecord
	case "attachment":
		return attachmentRecord
	case "progress":
		return progressRecord
	case "relocated":
		return relocatedRecord
	case "queue-operation":
		return queueRecord
	case "custom-title":
		return customTitleRecord
	case "ai-title":
		return generatedTitleRecord
	case "summary":
		return legacyTitleRecord
	}
	return ignoredRecord
}

// record is one line of a transcript. Its byte slices point into the line.
type record struct {
	line jsonl.Line
	kind recordKind
	time time.Time

	uuid, parent, logicalParent []byte
	isRoot                      bool // the parent is null, rather than left out
	isSidechain                 bool
	cwd, branch, entrypoint     []byte
	// requestSession and forkedFrom name the session that a fork copied this from.
	requestSession, forkedFrom []byte

	message           message
	origin            []byte // who wrote a user record
	isMeta, isSummary bool
	summarizesEnd     bool // "Summarize from here": what came before stays in context

	isAPIError bool
	apiError   []byte
	apiStatus  int64
	resetsAt   time.Time

	denial, ended []byte // why a call did not run, or not to its end
	feedback      []byte
	outcome       []byte // JSON: the structured form of a tool result

	subtype    []byte
	preserved  []string // the records that a compaction kept verbatim
	attachment attachment

	operation, reason []byte // of the queue
	content           []byte // JSON
	title             string
	leaf              []byte // the record that a legacy title describes

	decoder jx.Decoder
	scratch []byte
}

type attachment struct {
	kind, mode []byte
	prompt     []byte // JSON
	content    []byte // JSON
}

// decode reads a line, and reports whether it is whole. A crash can leave half a record
// in front of the next one.
func (r *record) decode(line jsonl.Line) (whole bool) {
	if r.decodeFrom(line, 0) == nil {
		return true
	}
	start := bytes.LastIndex(line.Data, []byte(`{"parentUuid":`))
	if start <= 0 || r.decodeFrom(line, start) != nil {
		*r = record{line: line}
	}
	return false
}

func (r *record) decodeFrom(line jsonl.Line, start int) error {
	*r = record{line: line, message: message{blocks: r.message.blocks[:0]}, scratch: r.scratch}
	r.decoder.ResetBytes(line.Data[start:])
	return r.decoder.ObjBytes(r.decodeField)
}

func (r *record) decodeField(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "type":
		var name []byte
		name, err = jsonl.Bytes(d)
		r.kind = kindOf(name)
	case "toolUseResult":
		r.outcome, err = jsonl.Raw(d)
	case "entrypoint":
		r.entrypoint, err = jsonl.Bytes(d)
	case "quotaLimits":
		var limits []byte
		limits, err = jsonl.Raw(d)
		r.resetsAt = provider.ParseValue(string(limits)).Get("resetsAt").Time()
	case "uuid":
		r.uuid, err = jsonl.Bytes(d)
	case "parentUuid":
		r.isRoot = d.Next() == jx.Null
		r.parent, err = jsonl.Bytes(d)
	case "logicalParentUuid":
		r.logicalParent, err = jsonl.Bytes(d)
	case "isSidechain":
		r.isSidechain, err = jsonl.Bool(d)
	case "timestamp":
		r.time, err = jsonl.Time(d)
	case "cwd", "relocatedCwd":
		r.cwd, err = jsonl.Bytes(d)
	case "gitBranch":
		r.branch, err = jsonl.Bytes(d)
	case "requestSessionId":
		r.requestSession, err = jsonl.Bytes(d)
	case "forkedFrom":
		r.forkedFrom, err = member(d, "sessionId")
	case "message":
		err = r.message.decode(d)
	case "origin":
		r.origin, err = member(d, "kind")
	case "isMeta":
		r.isMeta, err = jsonl.Bool(d)
	case "isCompactSummary":
		r.isSummary, err = jsonl.Bool(d)
	case "summarizeMetadata":
		var direction []byte
		direction, err = member(d, "direction")
		r.summarizesEnd = string(direction) == "from"
	case "isApiErrorMessage":
		r.isAPIError, err = jsonl.Bool(d)
	case "error":
		r.apiError, err = jsonl.Bytes(d)
	case "apiErrorStatus":
		r.apiStatus, err = jsonl.Int(d)
	case "toolDenialKind":
		r.denial, err = jsonl.Bytes(d)
	case "userFeedback":
		r.feedback, err = jsonl.Bytes(d)
	case "toolCallEnded":
		r.ended, err = jsonl.Bytes(d)
	case "subtype":
		r.subtype, err = jsonl.Bytes(d)
	case "compactMetadata":
		err = r.decodePreserved(d)
	case "attachment":
		err = r.decodeAttachment(d)
	case "operation":
		r.operation, err = jsonl.Bytes(d)
	case "reason":
		r.reason, err = jsonl.Bytes(d)
	case "content":
		r.content, err = d.Raw()
	case "customTitle", "aiTitle", "summary":
		r.title, err = jsonl.String(d)
	case "leafUuid":
		r.leaf, err = jsonl.Bytes(d)
	default:
		err = d.Skip()
	}
	return err
}

func (r *record) decodePreserved(d *jx.Decoder) error {
	keep := func(d *jx.Decoder) error {
		uuid, err := jsonl.String(d)
		r.preserved = append(r.preserved, uuid)
		return err
	}
	return jsonl.Object(d, func(d *jx.Decoder, key []byte) error {
		if string(key) != "preservedMessages" && string(key) != "preservedSegment" {
			return d.Skip()
		}
		return jsonl.Object(d, func(d *jx.Decoder, key []byte) error {
			switch string(key) {
			case "uuids":
				return jsonl.Array(d, keep)
			case "headUuid":
				return keep(d)
			}
			return d.Skip()
		})
	})
}

func (r *record) decodeAttachment(d *jx.Decoder) error {
	return jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
		switch a := &r.attachment; string(key) {
		case "type":
			a.kind, err = jsonl.Bytes(d)
		case "commandMode":
			a.mode, err = jsonl.Bytes(d)
		case "prompt":
			a.prompt, err = d.Raw()
		case "content":
			a.content, err = d.Raw()
		case "origin":
			r.origin, err = member(d, "kind")
		case "isMeta":
			r.isMeta, err = jsonl.Bool(d)
		default:
			err = d.Skip()
		}
		return err
	})
}

// member reads one string out of an object.
func member(d *jx.Decoder, name string) (value []byte, err error) {
	err = jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
		if string(key) != name {
			return d.Skip()
		}
		value, err = jsonl.Bytes(d)
		return err
	})
	return value, err
}

// valid copies bytes out of a line.
func valid(text []byte) string { return jsonl.Valid(string(text)) }

// unquote decodes a JSON string, without the space around it.
func (r *record) unquote(raw []byte) string {
	var d jx.Decoder
	d.ResetBytes(raw)
	r.scratch, _ = d.StrAppend(r.scratch[:0]) // any other value is no text
	return valid(bytes.TrimSpace(r.scratch))
}
