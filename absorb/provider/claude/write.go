package claude

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/google/uuid"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// maxTitle is in characters. A title may be a whole first prompt.
const maxTitle = 200

// writer writes compact JSON: the CLI's picker reads it by pattern, not by parsing.
type writer struct {
	jsonl.Encoder
	id, cwd, branch string
	parent          string
	time            time.Time
}

func writeSession(ctx context.Context, out io.Writer, s *session.Session, id, cwd string, now time.Time) (err error) {
	w := writer{id: id, cwd: cwd, branch: s.Branch, time: cmp.Or(s.CreatedAt, now)}
	line := func(fields func()) {
		if err == nil {
			_, err = out.Write(w.Line(fields))
		}
	}
	for i := range s.Turns {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		turn := &s.Turns[i]
		if turn.Time.After(w.time) { // times never run backwards in a transcript
			w.time = turn.Time
		}
		line(func() { w.turn(turn) })
		for j := range turn.Calls {
			line(func() { w.result(&turn.Calls[j]) })
		}
	}
	if s.Title != "" {
		line(func() {
			w.Text("type", "custom-title")
			w.Text("customTitle", fmt.Sprintf("%.*s", maxTitle, s.Title))
			w.Text("sessionId", id)
		})
	}
	return err
}

// record writes the fields of one link in the chain around a message's content field.
func (w *writer) record(role session.Role, stopReason string, content func()) {
	id := uuid.NewString()
	if w.FieldStart("parentUuid"); w.parent == "" {
		w.Null()
	} else {
		w.Str(w.parent)
	}
	w.FieldStart("isSidechain")
	w.Bool(false)
	w.Text("type", string(role))
	w.Object("message", func() {
		if role == session.Assistant {
			w.Text("id", "msg_"+strings.ReplaceAll(id, "-", ""))
			w.Text("type", "message")
			w.Text("stop_reason", stopReason)
		}
		w.Text("role", string(role))
		content()
	})
	w.Text("uuid", id)
	w.Text("timestamp", jsonl.Stamp(w.time))
	w.Text("userType", "external")
	w.Text("entrypoint", "cli")
	w.Text("cwd", w.cwd)
	w.Text("sessionId", w.id)
	if w.branch != "" {
		w.Text("gitBranch", w.branch)
	}
	w.parent = id
}

func (w *writer) turn(turn *session.Turn) {
	stopReason := "end_turn"
	if len(turn.Calls) > 0 {
		stopReason = "tool_use"
	}
	w.record(turn.Role, stopReason, func() {
		if turn.Role == session.User && len(turn.Images) == 0 {
			w.Text("content", turn.Text)
			return
		}
		w.List("content", func() {
			w.blocks(turn.Text, turn.Images)
			for i := range turn.Calls {
				w.block("tool_use", func() { w.call(&turn.Calls[i]) })
			}
		})
	})
}

func (w *writer) block(kind string, fields func()) {
	w.Object("", func() {
		w.Text("type", kind)
		fields()
	})
}

func (w *writer) blocks(text string, images []session.Image) {
	if strings.TrimSpace(text) != "" { // the API rejects an empty block
		w.block("text", func() { w.Text("text", text) })
	}
	for _, image := range images {
		w.block("image", func() {
			w.Object("source", func() {
				w.Text("type", "base64")
				w.Text("media_type", image.MediaType)
				w.Text("data", image.Base64.Text())
			})
		})
	}
}

func (w *writer) call(call *session.Call) {
	w.Text("id", call.ID)
	w.Text("name", call.Name)
	input := strings.TrimSpace(call.Input.Text())
	if !strings.HasPrefix(input, "{") || !jx.Valid([]byte(input)) {
		input = jsonl.ObjectOf("input", input)
	}
	w.Embed("input", input)
}

func (w *writer) result(call *session.Call) {
	output, images, failed := call.Output.Text(), call.Details().Images, call.Status != session.Succeeded
	if failed && call.Exit != 0 {
		output = exitPrefix + strconv.Itoa(call.Exit) + "\n" + output
	} else if failed && strings.TrimSpace(output) == "" {
		output = "(" + string(call.Status) + ")" // the API rejects an error with no content
	}
	fields := func() {
		w.Text("tool_use_id", call.ID)
		if len(images) == 0 || failed { // an error may hold only text
			w.Text("content", output)
		} else {
			w.List("content", func() { w.blocks(output, images) })
		}
		w.FieldStart("is_error")
		w.Bool(failed)
	}
	w.record(session.User, "", func() { w.List("content", func() { w.block("tool_result", fields) }) })
	switch call.Status {
	case session.Refused:
		w.Text("toolDenialKind", "user-rejected")
	case session.Aborted:
		w.Text("toolCallEnded", "stopped_during_run")
	}
}
