package claude

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/go-faster/jx"
	"github.com/google/uuid"

	"session-absorb/absorb/session"
)

// maxTitle is in characters. A title may be a whole first prompt.
const maxTitle = 200

// writer writes compact JSON: the CLI's picker reads it by pattern, not by parsing.
type writer struct {
	jx.Encoder
	id, cwd, branch string
	parent          string
	time            time.Time
}

func writeSession(ctx context.Context, file io.Writer, s *session.Session, id, cwd string, now time.Time) error {
	w := writer{id: id, cwd: cwd, branch: s.Branch, time: s.CreatedAt}
	if w.time.IsZero() {
		w.time = now
	}
	out := bufio.NewWriterSize(file, 64<<10)
	line := func(fields func()) {
		w.Reset()
		w.ObjStart()
		fields()
		w.ObjEnd()
		_, _ = out.Write(w.Bytes()) // Flush reports the first failure
		_ = out.WriteByte('\n')
	}
	for i := range s.Turns {
		if err := ctx.Err(); err != nil {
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
			w.str("type", "custom-title")
			w.str("customTitle", fmt.Sprintf("%.*s", maxTitle, s.Title))
			w.str("sessionId", id)
		})
	}
	return out.Flush()
}

func (w *writer) str(key, value string) {
	w.FieldStart(key)
	w.Str(value)
}

// record writes the fields of one link in the chain around a message's content.
func (w *writer) record(role session.Role, stopReason string, content func()) {
	id := uuid.NewString()
	if w.FieldStart("parentUuid"); w.parent == "" {
		w.Null()
	} else {
		w.Str(w.parent)
	}
	w.FieldStart("isSidechain")
	w.Bool(false)
	w.str("type", string(role))
	w.FieldStart("message")
	w.ObjStart()
	if role == session.Assistant {
		w.str("id", "msg_"+strings.ReplaceAll(id, "-", ""))
		w.str("type", "message")
		w.str("stop_reason", stopReason)
	}
	w.str("role", string(role))
	w.FieldStart("content")
	content()
	w.ObjEnd()
	w.str("uuid", id)
	w.str("timestamp", w.time.UTC().Format("2006-01-02T15:04:05.000Z"))
	w.str("userType", "external")
	w.str("entrypoint", "cli")
	w.str("cwd", w.cwd)
	w.str("sessionId", w.id)
	if w.branch != "" {
		w.str("gitBranch", w.branch)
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
			w.Str(turn.Text)
			return
		}
		w.ArrStart()
		w.blocks(turn.Text, turn.Images)
		for i := range turn.Calls {
			w.call(&turn.Calls[i])
		}
		w.ArrEnd()
	})
}

func (w *writer) blocks(text string, images []session.Image) {
	if strings.TrimSpace(text) != "" { // the API rejects an empty block
		w.ObjStart()
		w.str("type", "text")
		w.str("text", text)
		w.ObjEnd()
	}
	for _, image := range images {
		w.ObjStart()
		w.str("type", "image")
		w.FieldStart("source")
		w.ObjStart()
		w.str("type", "base64")
		w.str("media_type", image.MediaType)
		w.str("data", image.Base64.Text())
		w.ObjEnd()
		w.ObjEnd()
	}
}

func (w *writer) call(call *session.Call) {
	w.ObjStart()
	w.str("type", "tool_use")
	w.str("id", call.ID)
	w.str("name", call.Name)
	input := strings.TrimSpace(call.Input.Text())
	if w.FieldStart("input"); strings.HasPrefix(input, "{") && jx.Valid([]byte(input)) {
		// In valid JSON a line break can only be spacing.
		w.RawStr(strings.ReplaceAll(strings.ReplaceAll(input, "\n", ""), "\r", ""))
	} else {
		w.ObjStart()
		w.str("input", input)
		w.ObjEnd()
	}
	w.ObjEnd()
}

func (w *writer) result(call *session.Call) {
	output, images, failed := call.Output.Text(), call.Details().Images, call.Status != session.Succeeded
	if failed && call.Exit != 0 {
		output = exitPrefix + strconv.Itoa(call.Exit) + "\n" + output
	} else if failed && strings.TrimSpace(output) == "" {
		output = "(" + string(call.Status) + ")" // the API rejects an error with no content
	}
	w.record(session.User, "", func() {
		w.ArrStart()
		w.ObjStart()
		w.str("type", "tool_result")
		w.str("tool_use_id", call.ID)
		if w.FieldStart("content"); len(images) == 0 || failed { // an error may hold only text
			w.Str(output)
		} else {
			w.ArrStart()
			w.blocks(output, images)
			w.ArrEnd()
		}
		w.FieldStart("is_error")
		w.Bool(failed)
		w.ObjEnd()
		w.ArrEnd()
	})
	switch call.Status {
	case session.Refused:
		w.str("toolDenialKind", "user-rejected")
	case session.Aborted:
		w.str("toolCallEnded", "stopped_during_run")
	}
}
