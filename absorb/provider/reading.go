package provider

import (
	"strconv"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
)

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix[T string | []byte](text T, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

// StopFor tells a rate or usage limit from any other failure by its message.
func StopFor(message string) session.Stop {
	message = strings.NewReplacer("_", " ", "-", " ").Replace(strings.ToLower(message))
	signs := [...]string{
		"rate limit", "usage limit", "quota", "resource exhausted", "too many requests", "exhausted your capacity",
	}
	for _, sign := range signs {
		if strings.Contains(message, sign) {
			return session.RateLimited
		}
	}
	return session.Errored
}

// NumberAfter returns the number that follows a label in text, such as an exit code.
func NumberAfter(text, label string) (number int, found bool) {
	_, rest, found := strings.Cut(text, label)
	digits := len(rest) - len(strings.TrimLeft(rest, "-0123456789"))
	number, err := strconv.Atoi(rest[:digits])
	return number, found && err == nil
}

// ShellCall returns a successful call for a command that the user ran with "!".
func ShellCall(id, tool, command string) session.Call {
	return session.Call{
		ID: id, Name: tool, Kind: session.CommandTool, Status: session.Succeeded,
		Subject: command, Input: session.Inline(jsonl.ObjectOf("command", command)),
	}
}

// TaskStatus reads a task's status, and reports whether it is still on the list.
func TaskStatus(name string) (status session.TaskStatus, stands bool) {
	status = session.TaskStatus(name)
	if status == session.Completed || status == session.InProgress {
		return status, true
	}
	return session.Pending, name != "deleted" && name != "cancelled"
}

// AppendTask adds an item to a task list, unless it was withdrawn.
func AppendTask(tasks []session.Task, text, status string) []session.Task {
	if status, stands := TaskStatus(status); stands {
		return append(tasks, session.Task{Text: text, Status: status})
	}
	return tasks
}

const base64Separator = ";base64,"

// DataURLType returns the media type of a "data:" URL in base64, of which the start is enough.
func DataURLType(url string) (mediaType string, found bool) {
	head, _, isBase64 := strings.Cut(url, base64Separator)
	mediaType, isData := strings.CutPrefix(head, "data:")
	if !isBase64 || !isData {
		return "", false
	}
	return strings.Clone(mediaType), true // lets the URL be freed
}

// DecodeDataURL returns the base64 of a "data:" URL in a JSON string. It suits Value.PayloadOf.
func DecodeDataURL(json []byte) string {
	_, data, _ := strings.Cut(jsonl.Text(json), base64Separator)
	return data
}
