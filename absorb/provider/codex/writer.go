package codex

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

const ourOriginator = "session-absorb"

// writer makes a paginated rollout. Each message goes out twice: as an item for
// the model, and as an event for the picker and the screen.
type writer struct {
	thread string
	now    time.Time

	out     *json.Encoder
	err     error
	cwd     string
	stamp   string // of the turn being written
	ordinal int
	task    string // the id of the open task, if one is
}

func (w *writer) write(ctx context.Context, out io.Writer, s *session.Session, modelProvider string) error {
	w.out = jsonl.NewEncoder(out)
	w.cwd = s.Cwd
	w.stamp = jsonl.Stamp(w.now)
	w.record("session_meta", sessionMeta{
		ID:            w.thread,
		Timestamp:     w.stamp,
		Cwd:           s.Cwd,
		Originator:    ourOriginator,
		CLIVersion:    "0.0.0",
		Source:        "cli",
		ModelProvider: modelProvider,
		HistoryMode:   "paginated",
		Git:           gitInfo{s.Branch},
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

func (w *writer) record(kind string, payload any) {
	if w.err == nil {
		w.err = w.out.Encode(envelope{Timestamp: w.stamp, Ordinal: w.ordinal, Type: kind, Payload: payload})
	}
	w.ordinal++
}

func (w *writer) forModel(item modelItem) { w.record("response_item", item) }

func (w *writer) forScreen(item any) {
	w.record("event_msg", itemEvent{Type: "item_completed", ThreadID: w.thread, TurnID: w.task, Item: item})
}

func (w *writer) endTask() {
	if w.task != "" {
		w.record("event_msg", taskEvent{"task_complete", w.task})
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
		w.record("event_msg", taskEvent{"task_started", w.task})
	}
	id := fmt.Sprint("item-", w.ordinal)
	if t.Role == session.User {
		w.forModel(modelItem{Type: "message", Role: "user", Content: content("input_", t.Text, t.Images)})
		w.forScreen(messageItem{"UserMessage", id, content("", t.Text, t.Images)})
	} else if t.Text != "" {
		w.forScreen(messageItem{"AgentMessage", id, []contentBlock{{Type: "Text", Text: t.Text}}})
		w.forModel(modelItem{Type: "message", Role: "assistant", Content: content("output_", t.Text, nil)})
	}
	items := make([]modelItem, len(t.Calls))
	for i := range t.Calls {
		items[i] = callItem(&t.Calls[i])
		w.forModel(items[i])
	}
	for i := range t.Calls {
		w.result(items[i].Type+"_output", &t.Calls[i])
	}
}

// content returns blocks of the types "text" and "image", with a prefix before each type.
func content(prefix, text string, images []session.Image) (blocks []contentBlock) {
	if text != "" {
		blocks = append(blocks, contentBlock{Type: prefix + "text", Text: text})
	}
	for _, image := range images {
		blocks = append(blocks, contentBlock{Type: prefix + "image", ImageURL: image.DataURL()})
	}
	return blocks
}

// callItem gives Codex's own tools back their namespace, and their free-text form.
func callItem(call *session.Call) modelItem {
	item := modelItem{Type: "function_call", CallID: call.ID, Arguments: cmp.Or(call.Input.Text(), "{}")}
	item.Namespace = cmp.Or(call.Details().Namespace, usualNamespace(call.Name))
	item.Name = cmp.Or(strings.TrimPrefix(call.Name, serverPrefix(item.Namespace)), call.Name)
	if call.Name != patchTool && call.Name != scriptTool {
		return item
	}
	if text := value(item.Arguments).get("input").text(); text != "" {
		item.Type = "custom_tool_call"
		item.Input = text
		item.Arguments = ""
	}
	return item
}

// usualNamespace serves a call from a Codex, or an export, that recorded none. The API is
// reported to refuse a call that lacks the namespace in which its tool is offered.
func usualNamespace(tool string) string {
	switch tool {
	case "spawn_agent", "wait_agent", "send_message", "followup_task", "interrupt_agent", "list_agents":
		return "collaboration"
	case "sleep":
		return "clock"
	}
	return ""
}

func (w *writer) result(kind string, call *session.Call) {
	output := call.Output.Text()
	w.showCall(call, output)
	output = withHeading(call, output)
	item := modelItem{Type: kind, CallID: call.ID, Output: output}
	if images := call.Details().Images; len(images) > 0 {
		item.Output = content("input_", output, images)
	}
	w.forModel(item)
}

// withHeading says how a call ended, since a result has no field for that. A success
// needs one only if its output could be taken for Codex's own wrapping.
func withHeading(call *session.Call, output string) string {
	if call.Status == session.Failed && call.Exit != 0 {
		return fmt.Sprint("Exit code: ", call.Exit, outputMark, output)
	}
	isWrapped := hasHeading(output) || strings.HasPrefix(output, jsonStart)
	readsAs := parseResult(output, func() string { return output }).status
	if call.Status == session.Succeeded && readsAs == session.Succeeded && !isWrapped {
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
		dir := filepath.ToSlash(cmp.Or(call.Details().Dir, w.cwd))
		location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(dir, "/")}
		w.forScreen(commandItem{
			Type:      "CommandExecution",
			ID:        call.ID,
			Command:   []string{"bash", "-lc", call.Subject},
			Cwd:       location.String(),
			ParsedCmd: []string{},
			Source:    "agent",
			Status:    status,
			Output:    output,
			ExitCode:  call.Exit,
		})
	case len(call.Changes) > 0:
		w.forScreen(changeItem{Type: "FileChange", ID: call.ID, Changes: changedFiles(call.Changes), Status: status})
	}
}

func changedFiles(changes []session.Change) map[string]changedFile {
	files := map[string]changedFile{}
	for _, change := range changes {
		switch change.Operation {
		case session.Added:
			files[change.Path] = changedFile{Type: "add"}
		case session.Deleted:
			files[change.Path] = changedFile{Type: "delete"}
		case session.Renamed:
			files[change.From] = changedFile{Type: "update", MovePath: change.Path}
		default:
			files[change.Path] = changedFile{Type: "update"}
		}
	}
	return files
}
