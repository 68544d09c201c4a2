package claude

import (
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// maxTasks bounds a list that is copied for each change to it.
const maxTasks = 200

// taskEdit is the input of TodoWrite, which replaces the list, or of TaskCreate
// or TaskUpdate, which change one task.
type taskEdit struct {
	id, text, status string
	todos            []session.Task
}

func decodeTaskEdit(input []byte) (edit taskEdit) {
	_ = jsonl.Object(jx.DecodeBytes(input), func(d *jx.Decoder, key []byte) error {
		if string(key) != "todos" {
			return edit.decodeField(d, key)
		}
		return jsonl.Array(d, func(d *jx.Decoder) error {
			var todo taskEdit
			err := jsonl.Object(d, todo.decodeField)
			if todo.text != "" {
				edit.todos = provider.AppendTask(edit.todos, todo.text, todo.status)
			}
			return err
		})
	})
	return edit
}

func (e *taskEdit) decodeField(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "taskId":
		var raw []byte
		raw, err = d.Raw()
		e.id = jsonl.Text(raw) // a string or a number
	case "subject", "content":
		e.text, err = jsonl.String(d)
	case "status":
		e.status, err = jsonl.String(d)
	default:
		err = d.Skip()
	}
	return err
}

// createdTaskID falls back on the result's text, which is all that a subagent's
// transcript or a transferred session has.
func createdTaskID(id, result string) string {
	if rest, found := strings.CutPrefix(result, "Task #"); id == "" && found {
		id, _, _ = strings.Cut(rest, " ")
	}
	return id
}

// taskList is the list that TaskCreate and TaskUpdate work on.
type taskList []listedTask

type listedTask struct {
	ID string `json:"id"`
	session.Task
}

// apply carries out a successful call, and returns the whole list.
func (l *taskList) apply(tool string, edit taskEdit) []session.Task {
	if tool == "TodoWrite" {
		return edit.todos
	}
	status, stands := provider.TaskStatus(edit.status)
	i := slices.IndexFunc(*l, func(task listedTask) bool { return task.ID == edit.id && edit.id != "" })
	switch {
	case i < 0 && stands && edit.text != "":
		l.makeRoom()
		*l = append(*l, listedTask{edit.id, session.Task{Text: edit.text, Status: status}})
	case i < 0: // another agent made it
	case !stands:
		*l = slices.Delete(*l, i, i+1)
	default:
		if edit.text != "" {
			(*l)[i].Text = edit.text
		}
		if edit.status != "" || tool == "TaskCreate" {
			(*l)[i].Status = status
		}
	}
	tasks := make([]session.Task, len(*l))
	for i, task := range *l {
		tasks[i] = task.Task
	}
	return tasks
}

// makeRoom forgets the oldest completed task, or else the oldest.
func (l *taskList) makeRoom() {
	if len(*l) >= maxTasks {
		i := max(0, slices.IndexFunc(*l, func(task listedTask) bool { return task.Status == session.Completed }))
		*l = slices.Delete(*l, i, i+1)
	}
}
