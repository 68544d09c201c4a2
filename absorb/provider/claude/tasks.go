package claude

import (
	"cmp"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// maxTasks bounds a list that is copied for each change to it.
const maxTasks = 200

// taskEdit is the input of TaskCreate or TaskUpdate.
type taskEdit struct{ id, text, status string }

func editsOneTask(call *session.Call) bool {
	return call.Name == "TaskCreate" || call.Name == "TaskUpdate"
}

func decodeTaskEdit(input provider.Value) taskEdit {
	id := input.Get("taskId") // a string or a number
	return taskEdit{
		id:     cmp.Or(id.Text(), id.JSON()),
		text:   input.First("subject content").Text(),
		status: input.Get("status").Text(),
	}
}

func (c *conversation) applyTasks(turn *session.Turn) {
	for i := range turn.Calls {
		call := &turn.Calls[i]
		if editsOneTask(call) && call.Status == session.Succeeded {
			call.EditDetail().Tasks = c.tasks.apply(call.Name, c.note(call.ID).task)
		}
	}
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
	id string
	session.Task
}

// apply carries out a successful call, and returns the whole list.
func (l *taskList) apply(tool string, edit taskEdit) []session.Task {
	status, stands := provider.TaskStatus(edit.status)
	i := slices.IndexFunc(*l, func(task listedTask) bool { return task.id == edit.id && edit.id != "" })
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
