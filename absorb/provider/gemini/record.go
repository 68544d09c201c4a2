package gemini

import (
	"bytes"
	"strings"
	"time"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// record is one line of a log, or the whole of a document.
type record struct {
	metadata
	message
	messages []message
	// The fields below are the operations on earlier messages.
	set      bool // "$set"
	replaces bool // its messages are the whole history
	rewindTo string
	patch    bool
	removed  []string
}

type metadata struct {
	sessionID, projectHash, kind, summary string
	started, lastUpdated                  time.Time
}

type message struct {
	id, author, model string
	time              time.Time
	content, typed    content // typed is what the user saw, where that differs
	thoughts          int
	calls             []toolCall
}

type content struct {
	isList   bool
	texts    []string
	thoughts int
	images   []session.Image
	calls    []toolCall
	results  []result
}

// toolCall and result hold slices of the line that is being read.
type toolCall struct {
	id, name, status, agentID string
	args                      []byte
	results                   []result
}

type result struct {
	id     string
	failed bool
	value  []byte
	images []session.Image
}

// parser decodes records, and leaves their bulky values in the file.
type parser struct {
	line                     jsonl.Line
	strings                  jsonl.Strings
	decoder, args            jx.Decoder
	inputs, texts, shellText *jsonl.Values
	toolText                 *jsonl.Values
}

func newParser(file *jsonl.File) *parser {
	return &parser{
		inputs: file.Values(jsonl.Verbatim), texts: file.Texts(),
		toolText: file.Values(toolOutput), shellText: file.Values(shellOutput),
	}
}

// parse fills r with as much as it could read, also when it fails.
func (p *parser) parse(line jsonl.Line, r *record, wantsResults bool) error {
	p.line = line
	p.decoder.ResetBytes(line.Data)
	return jsonl.Record(&p.decoder, func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "$set":
			r.set = true
			return jsonl.Object(d, func(d *jx.Decoder, key []byte) error {
				r.replaces = r.replaces || string(key) == "messages" && d.Next() == jx.Array
				return p.recordField(d, key, r)
			})
		case "content":
			if !wantsResults && r.author == "user" && r.id != "" && holdsOnlyResults(line.Data) {
				return jsonl.ErrEnough
			}
		case "$rewindTo":
			r.rewindTo, err = p.strings.Read(d)
			return err
		case "$patch":
			r.patch = true
			return jsonl.Object(d, func(d *jx.Decoder, key []byte) error { return p.recordField(d, key, r) })
		}
		return p.recordField(d, key, r)
	})
}

// holdsOnlyResults spots the messages that repeat results: a quarter of a transcript.
func holdsOnlyResults(line []byte) bool {
	const contentWithin = 160
	return bytes.Contains(line[:min(len(line), contentWithin)], []byte(`"content":[{"functionResponse":`)) && bytes.HasSuffix(line, []byte(`"}}}]}`)) &&
		!bytes.Contains(line, []byte(`{"text":`))
}

func (p *parser) recordField(d *jx.Decoder, key []byte, r *record) (err error) {
	switch string(key) {
	case "sessionId":
		r.sessionID, err = p.strings.Read(d)
	case "projectHash":
		r.projectHash, err = p.strings.Read(d)
	case "kind":
		r.kind, err = p.strings.Read(d)
	case "summary":
		r.summary, err = p.strings.Read(d)
	case "startTime":
		r.started, err = jsonl.Time(d)
	case "lastUpdated":
		r.lastUpdated, err = jsonl.Time(d)
	case "messages", "updates":
		return jsonl.Array(d, func(d *jx.Decoder) error {
			var m message
			err := jsonl.Object(d, func(d *jx.Decoder, key []byte) error { return p.messageField(d, key, &m) })
			if err == nil && m.id+m.author != "" {
				r.messages = append(r.messages, m)
			}
			return err
		})
	case "removeIds":
		return jsonl.Array(d, func(d *jx.Decoder) error {
			id, err := p.strings.Read(d)
			r.removed = append(r.removed, id)
			return err
		})
	default:
		return p.messageField(d, key, &r.message)
	}
	return err
}

func (p *parser) messageField(d *jx.Decoder, key []byte, m *message) (err error) {
	switch string(key) {
	case "id":
		m.id, err = p.strings.Read(d)
	case "type":
		m.author, err = p.strings.Read(d)
	case "model":
		m.model, err = p.strings.Read(d)
	case "timestamp":
		m.time, err = jsonl.Time(d)
	case "content":
		return p.content(d, &m.content)
	case "displayContent":
		return p.content(d, &m.typed)
	case "thoughts":
		return jsonl.Array(d, func(d *jx.Decoder) error {
			m.thoughts++
			return d.Skip()
		})
	case "toolCalls":
		return jsonl.Array(d, func(d *jx.Decoder) error { return p.call(d, &m.calls) })
	default:
		return d.Skip()
	}
	return err
}

// content reads a string, a part, or a list of either.
func (p *parser) content(d *jx.Decoder, c *content) error {
	if d.Next() != jx.Array {
		return p.part(d, c)
	}
	c.isList = true
	return d.Arr(func(d *jx.Decoder) error { return p.part(d, c) })
}

func (p *parser) part(d *jx.Decoder, c *content) (err error) {
	var text string
	var thought bool
	if d.Next() == jx.String {
		text, err = p.strings.Read(d)
	} else {
		err = jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
			switch string(key) {
			case "text":
				text, err = p.strings.Read(d)
			case "thought":
				thought, err = jsonl.Bool(d)
			case "inlineData":
				return p.image(d, &c.images)
			case "functionCall":
				return p.call(d, &c.calls)
			case "functionResponse":
				return p.result(d, &c.results)
			default:
				return d.Skip()
			}
			return err
		})
	}
	if thought {
		c.thoughts++
	} else if text != "" {
		c.texts = append(c.texts, text)
	}
	return err
}

func (p *parser) image(d *jx.Decoder, images *[]session.Image) error {
	var image session.Image
	err := jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "mimeType":
			image.MediaType, err = p.strings.Read(d)
			return err
		case "data":
			raw, err := jsonl.Raw(d)
			image.Base64 = p.texts.Payload(p.line, raw)
			return err
		}
		return d.Skip()
	})
	if strings.HasPrefix(image.MediaType, "image/") {
		*images = append(*images, image)
	}
	return err
}

func (p *parser) call(d *jx.Decoder, calls *[]toolCall) error {
	var call toolCall
	err := jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "id":
			call.id, err = p.strings.Read(d)
		case "name":
			call.name, err = p.strings.Read(d)
		case "status":
			call.status, err = p.strings.Read(d)
		case "agentId":
			call.agentID, err = p.strings.Read(d)
		case "args":
			call.args, err = jsonl.Raw(d)
		case "result":
			var c content
			err = p.content(d, &c)
			// Older models take a result's images as the parts that follow it.
			if call.results = c.results; len(c.results) == 1 {
				call.results[0].images = append(call.results[0].images, c.images...)
			}
		default:
			return d.Skip()
		}
		return err
	})
	if call.id+call.name != "" {
		*calls = append(*calls, call)
	}
	return err
}

func (p *parser) result(d *jx.Decoder, results *[]result) error {
	var r result
	err := jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "id":
			r.id, err = p.strings.Read(d)
			return err
		case "parts":
			return jsonl.Array(d, func(d *jx.Decoder) error {
				return jsonl.Object(d, func(d *jx.Decoder, key []byte) error {
					if string(key) != "inlineData" {
						return d.Skip()
					}
					return p.image(d, &r.images)
				})
			})
		case "response":
			return jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
				switch {
				case string(key) == "error" && d.Next() != jx.Null:
					r.failed = true
					r.value, err = jsonl.Raw(d)
				case !r.failed && (string(key) == "output" || r.value == nil):
					r.value, err = jsonl.Raw(d)
				default:
					return d.Skip()
				}
				return err
			})
		}
		return d.Skip()
	})
	*results = append(*results, r)
	return err
}
