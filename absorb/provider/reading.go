package provider

import (
	"path/filepath"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/session"
)

// Resolve makes a path in a transcript absolute, if the session's folder is known.
func Resolve(cwd, path string) string {
	if cwd == "" || path == "" || filepath.IsAbs(path) || strings.HasPrefix(path, "/") {
		return path
	}
	return filepath.Join(cwd, path)
}

// StopFor tells a rate or usage limit from any other failure by its message.
func StopFor(message string) session.Stop {
	message = strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(message))
	for _, sign := range [...]string{"rate limit", "usage limit", "quota", "resource exhausted", "too many requests", "exhausted your capacity"} {
		if strings.Contains(message, sign) {
			return session.RateLimited
		}
	}
	return session.Errored
}

// ShellCall returns a successful call for a command that the user ran with "!".
func ShellCall(id, tool, command string) session.Call {
	var input jx.Encoder
	input.Obj(func(e *jx.Encoder) { e.Field("command", func(e *jx.Encoder) { e.Str(command) }) })
	return session.Call{ID: id, Name: tool, Kind: session.CommandTool, Status: session.Succeeded, Subject: command, Input: session.Inline(input.String())}
}

// AppendTask adds an item to a task list, unless it was cancelled.
func AppendTask(tasks []session.Task, text, status string) []session.Task {
	switch state := session.TaskStatus(status); state {
	case "cancelled":
		return tasks
	case session.Completed, session.InProgress:
		return append(tasks, session.Task{Text: text, Status: state})
	}
	return append(tasks, session.Task{Text: text, Status: session.Pending})
}

// PatchChanges lists the files that a "*** Begin Patch" text sets out to change,
// by the paths that it gives.
func PatchChanges(patch string) (changes []session.Change) {
	for line := range strings.Lines(patch) {
		if !strings.HasPrefix(line, "*** ") {
			continue
		}
		verb, path, _ := strings.Cut(line, ": ")
		path = strings.Clone(strings.TrimSpace(path)) // lets the patch be freed
		switch last := len(changes) - 1; {
		case verb == "*** Add File":
			changes = append(changes, session.Change{Path: path, Operation: session.Added})
		case verb == "*** Update File":
			changes = append(changes, session.Change{Path: path, Operation: session.Modified})
		case verb == "*** Delete File":
			changes = append(changes, session.Change{Path: path, Operation: session.Deleted})
		case verb == "*** Move to" && last >= 0:
			changes[last] = session.Change{Path: path, Operation: session.Renamed, From: changes[last].Path}
		}
	}
	return changes
}
