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

	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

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

type envelope struct {
	Timestamp string `json:"timestamp"`
	Ordinal   int    `json:"ordinal"`
	Type      string `json:"type"`
	Payload   any    `json:"payload"`
}

type sessionMeta struct {
	ID            string   `json:"id"`
	Timestamp     string   `json:"timestamp"`
	Cwd           string   `json:"cwd"`
	Originator    string   `json:"originator"`
	CLIVersion    string   `json:"cli_version"`
	Source        string   `json:"source"`
	ModelProvider string   `json:"model_provider"`
	HistoryMode   string   `json:"history_mode"`
	Git           *gitInfo `json:"git,omitempty"`
}

type gitInfo struct {
	Branch string `json:"branch"`
}

// modelItem has no id: the API checks ids against those that it issued.
type modelItem struct {
	Type      string         `json:"type"`
	Role      string         `json:"role,omitempty"`
	Content   []contentBlock `json:"content,omitempty"`
	Name      string         `json:"name,omitempty"`
	Arguments string         `json:"arguments,omitempty"`
	Input     string         `json:"input,omitempty"`
	CallID    string         `json:"call_id,omitempty"`
	Output    any            `json:"output,omitempty"` // a string or blocks
}

type contentBlock struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
}

type event struct {
	Type     string `json:"type"`
	ThreadID string `json:"thread_id,omitempty"`
	TurnID   string `json:"turn_id"`
	Item     any    `json:"item,omitempty"`
}

type shownMessage struct {
	Type    string         `json:"type"`
	ID      string         `json:"id"`
	Content []contentBlock `json:"content"`
}

type shownCommand struct {
	Type     string     `json:"type"`
	ID       string     `json:"id"`
	Command  []string   `json:"command"`
	Cwd      string     `json:"cwd"`
	Parsed   []struct{} `json:"parsed_cmd"`
	Source   string     `json:"source"`
	Status   string     `json:"status"`
	Output   string     `json:"aggregated_output"`
	ExitCode int        `json:"exit_code"`
}

type shownPatch struct {
	Type    string                 `json:"type"`
	ID      string                 `json:"id"`
	Changes map[string]shownChange `json:"changes"`
	Status  string                 `json:"status"`
}

// shownChange names a file without its lines, which only the source CLI's own
// input to the tool holds.
type shownChange struct {
	Type     string `json:"type"`
	Content  string `json:"content"`
	Diff     string `json:"unified_diff"`
	MovePath string `json:"move_path,omitempty"`
}

func (w *writer) write(ctx context.Context, out io.Writer, s *session.Session, modelProvider string) error {
	w.out, w.cwd, w.stamp = json.NewEncoder(out), s.Cwd, jsonl.Stamp(w.now)
	w.out.SetEscapeHTML(false)
	meta := sessionMeta{
		ID: w.thread, Timestamp: jsonl.Stamp(w.now), Cwd: s.Cwd, Originator: "session-absorb", CLIVersion: "0.0.0",
		Source: "cli", ModelProvider: modelProvider, HistoryMode: "paginated",
	}
	if s.Branch != "" {
		meta.Git = &gitInfo{s.Branch}
	}
	w.record("session_meta", meta)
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
		w.err = w.out.Encode(envelope{w.stamp, w.ordinal, kind, payload})
		w.ordinal++
	}
}

func (w *writer) tell(item modelItem) { w.record("response_item", item) }
func (w *writer) show(item any) {
	w.record("event_msg", event{"item_completed", w.thread, w.task, item})
}

func (w *writer) endTask() {
	if w.task != "" {
		w.record("event_msg", event{Type: "task_complete", TurnID: w.task})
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
		w.record("event_msg", event{Type: "task_started", TurnID: w.task})
	}
	id := fmt.Sprint("item-", w.ordinal)
	if t.Role == session.User {
		w.tell(modelItem{Type: "message", Role: "user", Content: blocksOf("input_text", t.Text, "input_image", t.Images)})
		w.show(shownMessage{"UserMessage", id, blocksOf("text", t.Text, "image", t.Images)})
	} else if t.Text != "" {
		w.show(shownMessage{"AgentMessage", id, []contentBlock{{Type: "Text", Text: t.Text}}})
		w.tell(modelItem{Type: "message", Role: "assistant", Content: []contentBlock{{Type: "output_text", Text: t.Text}}})
	}
	items := make([]modelItem, len(t.Calls))
	for i := range t.Calls {
		items[i] = callItem(&t.Calls[i])
		w.tell(items[i])
	}
	for i := range t.Calls {
		call := &t.Calls[i]
		output := call.Output.Text()
		w.showCall(call, output)
		result := modelItem{Type: items[i].Type + "_output", CallID: call.ID, Output: withHeading(call, output)}
		if images := call.Details().Images; len(images) > 0 {
			result.Output = blocksOf("input_text", withHeading(call, output), "input_image", images)
		}
		w.tell(result)
	}
}

func blocksOf(textType, text, imageType string, images []session.Image) (blocks []contentBlock) {
	if text != "" {
		blocks = append(blocks, contentBlock{Type: textType, Text: text})
	}
	for _, image := range images {
		blocks = append(blocks, contentBlock{Type: imageType, ImageURL: "data:" + image.MediaType + ";base64," + image.Base64.Text()})
	}
	return blocks
}

// callItem gives Codex's own free-text tools back their form.
func callItem(call *session.Call) modelItem {
	input := cmp.Or(call.Input.Text(), "{}")
	if call.Name == patchTool || call.Name == scriptTool {
		if text := value(input).get("input").text(); text != "" {
			return modelItem{Type: "custom_tool_call", Name: call.Name, Input: text, CallID: call.ID}
		}
	}
	return modelItem{Type: "function_call", Name: call.Name, Arguments: input, CallID: call.ID}
}

// withHeading says how a call ended, since a result has no field for that.
func withHeading(call *session.Call, output string) string {
	if call.Status == session.Failed && call.Exit != 0 {
		return fmt.Sprint("Exit code: ", call.Exit, outputMark, output)
	}
	start, _ := json.Marshal(output[:min(len(output), 256)]) // strings always encode
	if call.Status == session.Succeeded && !hasHeading(output) && !strings.HasPrefix(output, jsonStart) && judge(start).status == session.Succeeded {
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
		w.show(shownCommand{"CommandExecution", call.ID, []string{"bash", "-lc", call.Subject}, dir.String(), []struct{}{}, "agent", status, output, call.Exit})
	case len(call.Changes) > 0:
		changes := make(map[string]shownChange, len(call.Changes))
		for _, change := range call.Changes {
			switch change.Operation {
			case session.Added:
				changes[change.Path] = shownChange{Type: "add"}
			case session.Deleted:
				changes[change.Path] = shownChange{Type: "delete"}
			case session.Renamed:
				changes[change.From] = shownChange{Type: "update", MovePath: change.Path}
			default:
				changes[change.Path] = shownChange{Type: "update"}
			}
		}
		w.show(shownPatch{"FileChange", call.ID, changes, status})
	}
}
