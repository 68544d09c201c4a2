package antigravity

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// result is what a step says of a call. Only its first line tells how the call ended.
type result struct {
	session.Result
	created   bool     // a file
	task      string   // the id under which a command goes on in the background
	subagents []string // the ids of their sessions
}

func parseResult(status string, content provider.Value) (r result) {
	const longestHead = 512
	first, _, _ := strings.Cut(withoutTimes(content.Start(longestHead)), "\n")
	r.Output = content.PayloadOf(outputText)
	r.Status, r.Exit = commandOutcome(first)
	hasFailed := status == "ERROR" || strings.HasPrefix(first, "Encountered error")
	isRefusal := strings.Contains(first, "permission check failed") || strings.Contains(first, "denied permission")
	switch {
	case hasFailed && isRefusal:
		r.Status = session.Refused
	case hasFailed:
		r.Status = session.Failed
	case status == "CANCELED":
		r.Status = session.Aborted
	case status != "DONE":
		r.Status = session.Unanswered
	}
	r.created = strings.HasPrefix(first, "Created file ")
	if task, found := strings.CutPrefix(first, "Tool is running as a background task with task id: "); found {
		r.task = strings.Clone(task)
		r.Status = session.Unanswered
	}
	if strings.HasPrefix(first, "Created the following subagent") {
		for _, rest := range strings.Split(content.Text(), `"conversationId":`)[1:] {
			r.subagents = append(r.subagents, provider.Between(rest, `"`, `"`))
		}
	}
	return r
}

// commandOutcome gives no status unless the line says how a command ended.
func commandOutcome(line string) (status session.Status, exit int) {
	for _, label := range []string{"The command failed with exit code: ", "ommand exited with code "} {
		if exit, found := provider.NumberAfter(line, label); found {
			return session.Succeeded, exit // an exit code other than 0 overrides it
		}
	}
	if strings.HasPrefix(line, "The command completed successfully") {
		return session.Succeeded, 0
	}
	return "", 0
}

// taskResult is how a background task ended.
func taskResult(notice, output string) session.Result {
	first, _, _ := strings.Cut(output, "\n")
	result := session.Result{Output: session.Inline(output)}
	result.Status, result.Exit = commandOutcome(first)
	switch {
	case strings.HasSuffix(notice, "canceled"):
		result.Status = session.Aborted
	case strings.HasSuffix(notice, "failed"):
		result.Status = session.Failed
	case result.Status == "":
		result.Status = session.Unknown
	}
	return result
}

func withoutTimes(text string) string {
	for provider.HasAnyPrefix(text, "Created At: ", "Completed At: ") {
		_, text, _ = strings.Cut(text, "\n")
	}
	return strings.TrimSpace(text)
}

// outputText drops the line on how a command ended, and the labels of its streams.
func outputText(json []byte) string {
	text := withoutTimes(provider.ParseValue(string(json)).Text())
	first, rest, _ := strings.Cut(text, "\n")
	if status, _ := commandOutcome(first); status == "" {
		return text
	}
	var output strings.Builder
	for line := range strings.Lines(rest) {
		if !provider.HasAnyPrefix(strings.TrimLeft(line, "\t"), "Output:\n", "Stdout:\n", "Stderr:") {
			output.WriteString(line)
		}
	}
	return strings.TrimSpace(output.String())
}
