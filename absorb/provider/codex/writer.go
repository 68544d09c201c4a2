package codex

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// writer makes a paginated rollout. Each message goes out twice: as an item for
// the model, and as an event for the picker and the screen.
type writer struct {
	thread string
	now    time.Time

	jsonl.Encoder
	out     io.Writer
	err     error
	cwd     string
	stamp   string // of the turn being written
	ordinal int
	task    string // the id of the open task, if one is
}

func (w *writer) write(ctx context.Context, out io.Writer, s *session.Session, modelProvider string) error {
	w.out, w.cwd, w.stamp = out, s.Cwd, jsonl.Stamp(w.now)
	w.record("session_meta", func() {
		w.Text("id", w.thread)
		w.Text("timestamp", w.stamp)
		w.Text("cwd", s.Cwd)
		w.Text("originator", "session-absorb")
		w.Text("cli_version", "0.0.0")
		w.Text("source", "cli")
		w.Text("model_provider", modelProvider)
		w.Text("history_mode", "paginated")
		if s.Branch != "" {
			w.Object("git", func() { w.Text("branch", s.Branch) })
		}
	})
	for i := range s.Turns {
		if err := cmp.Or(w.err, ctx.Err()); err != nil {
			return err
		}
		w.turn(&s.Turns[i])
	}
	w.endTask()
	return w.err
}

func (w *writer) number(key string, n int) {
	w.FieldStart(key)
	w.Int(n)
}

func (w *writer) record(kind string, payload func()) {
	if w.err != nil {
		return
	}
	_, w.err = w.out.Write(w.Line(func() {
		w.Text("timestamp", w.stamp)
		w.number("ordinal", w.ordinal)
		w.Text("type", kind)
		w.Object("payload", payload)
	}))
	w.ordinal++
}

// tell writes an item for the model. It has no id: the API checks ids against
// those that it issued.
func (w *writer) tell(kind string, fields func()) {
	w.record("response_item", func() {
		w.Text("type", kind)
		fields()
	})
}

func (w *writer) show(kind, id string, fields func()) {
	w.record("event_msg", func() {
		w.Text("type", "item_completed")
		w.Text("thread_id", w.thread)
		w.Text("turn_id", w.task)
		w.Object("item", func() {
			w.Text("type", kind)
			w.Text("id", id)
			fields()
		})
	})
}

func (w *writer) markTask(kind string) {
	w.record("event_msg", func() {
		w.Text("type", kind)
		w.Text("turn_id", w.task)
	})
}

func (w *writer) endTask() {
	if w.task != "" {
		w.markTask("task_complete")
		w.task = ""
	}
}

func (w *writer) turn(t *session.Turn) {
	if t.Role == session.User && !t.MidTurn {
		w.endTask()
	}
	if !t.Time.IsZero() {
		w.stamp = jsonl.Stamp(t.Time)
	}
	if w.task == "" {
		w.task = fmt.Sprint("turn-", w.ordinal)
		w.markTask("task_started")
	}
	id := fmt.Sprint("item-", w.ordinal)
	if t.Role == session.User {
		w.message("user", "input_text", t.Text, t.Images)
		w.show("UserMessage", id, func() { w.blocks("content", "text", t.Text, "image", t.Images) })
	} else if t.Text != "" {
		w.show("AgentMessage", id, func() { w.blocks("content", "Text", t.Text, "", nil) })
		w.message("assistant", "output_text", t.Text, nil)
	}
	kinds := make([]string, len(t.Calls))
	for i := range t.Calls {
		kinds[i] = w.call(&t.Calls[i])
	}
	for i := range t.Calls {
		w.result(kinds[i]+"_output", &t.Calls[i])
	}
}

func (w *writer) message(role, textType, text string, images []session.Image) {
	w.tell("message", func() {
		w.Text("role", role)
		w.blocks("content", textType, text, "input_image", images)
	})
}

func (w *writer) blocks(key, textType, text, imageType string, images []session.Image) {
	block := func(kind, key, value string) {
		w.Object("", func() {
			w.Text("type", kind)
			w.Text(key, value)
		})
	}
	w.List(key, func() {
		if text != "" {
			block(textType, "text", text)
		}
		for _, image := range images {
			block(imageType, "image_url", "data:"+image.MediaType+";base64,"+image.Base64.Text())
		}
	})
}

// call gives Codex's own free-text tools back their form, and returns the item's type.
func (w *writer) call(call *session.Call) string {
	kind, key, input := "function_call", "arguments", cmp.Or(call.Input.Text(), "{}")
	if call.Name == patchTool || call.Name == scriptTool {
		if text := value(input).get("input").text(); text != "" {
			kind, key, input = "custom_tool_call", "input", text
		}
	}
	w.tell(kind, func() {
		w.Text("name", call.Name)
		w.Text(key, input)
		w.Text("call_id", call.ID)
	})
	return kind
}

func (w *writer) result(kind string, call *session.Call) {
	output := call.Output.Text()
	w.showCall(call, output)
	output = w.withHeading(call, output)
	w.tell(kind, func() {
		w.Text("call_id", call.ID)
		if images := call.Details().Images; len(images) > 0 {
			w.blocks("output", "input_text", output, "input_image", images)
		} else {
			w.Text("output", output)
		}
	})
}

// withHeading says how a call ended, since a result has no field for that.
func (w *writer) withHeading(call *session.Call, output string) string {
	if call.Status == session.Failed && call.Exit != 0 {
		return fmt.Sprint("Exit code: ", call.Exit, outputMark, output)
	}
	w.Reset()
	w.Str(output[:min(len(output), 256)])
	if call.Status == session.Succeeded && !hasHeading(output) && !strings.HasPrefix(output, jsonStart) && judge(w.Bytes()).status == session.Succeeded {
		return output
	}
	return statusHeading + string(call.Status) + outputMark + output
}

// showCall puts commands and edits on the screen, whatever the tool was called.
func (w *writer) showCall(call *session.Call, output string) {
	var status string
	switch call.Status {
	case session.Succeeded:
		status = "completed"
	case session.Failed:
		status = "failed"
	case session.Refused:
		status = "declined"
	default:
		return
	}
	switch {
	case call.Kind == session.CommandTool:
		dir := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(cmp.Or(call.Details().Dir, w.cwd)), "/")}
		w.show("CommandExecution", call.ID, func() {
			w.List("command", func() {
				for _, word := range []string{"bash", "-lc", call.Subject} {
					w.Str(word)
				}
			})
			w.Text("cwd", dir.String())
			w.List("parsed_cmd", func() {})
			w.Text("source", "agent")
			w.Text("status", status)
			w.Text("aggregated_output", output)
			w.number("exit_code", call.Exit)
		})
	case len(call.Changes) > 0:
		w.show("FileChange", call.ID, func() {
			w.Object("changes", func() {
				for _, change := range call.Changes {
					w.showChange(change)
				}
			})
			w.Text("status", status)
		})
	}
}

// showChange names a file without its lines, which only the source CLI's own
// input to the tool holds.
func (w *writer) showChange(change session.Change) {
	kind, path := "update", change.Path
	switch change.Operation {
	case session.Added:
		kind = "add"
	case session.Deleted:
		kind = "delete"
	case session.Renamed:
		path = change.From
	}
	w.FieldStart(path)
	w.Object("", func() {
		w.Text("type", kind)
		w.Text("content", "")
		w.Text("unified_diff", "")
		if change.Operation == session.Renamed {
			w.Text("move_path", change.Path)
		}
	})
}
