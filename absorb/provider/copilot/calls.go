package copilot

import (
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// shellKey names a shell, which each agent numbers by itself.
type shellKey struct {
	agent *provider.Reader
	id    string
}

func (c *conversation) addResult(r *provider.Reader, data provider.Value) {
	var id string
	var succeeded bool
	var body, failure, exit provider.Value
	for key, field := range data.Fields() {
		switch key {
		case "toolCallId":
			id = field.Text()
		case "success":
			succeeded = field.Bool()
		case "result":
			body = field
		case "error":
			failure = field
		case "shellExecution":
			exit = field.Get("exitCode")
		}
	}
	content := body.Get("content")
	result := session.Result{Exit: exit.Int(), Output: content.Payload()}
	result.Images = c.images(body.Get("binaryResultsForLlm"))
	call := r.FindCall(id)
	if typed, isTyped := c.typed[id]; isTyped {
		call = &typed
		defer func() { r.AddShellRun(typed) }()
	}
	switch {
	case call == nil:
	case !succeeded:
		fail(call, result, failure)
	case call.Kind == session.CommandTool, provider.HasAnyPrefix(call.Name, "read_bash", "read_powershell"):
		c.answerShell(r, call, result, content)
	default:
		call.Answer(result)
		if call.Kind == session.QuestionTool {
			readChoice(call, content.Text())
		}
	}
}

func fail(call *session.Call, result session.Result, failure provider.Value) {
	result.Status = session.Failed
	result.Output = failure.Get("message").Payload()
	if code := failure.Get("code").Text(); code == "denied" || code == "rejected" {
		result.Status = session.Refused
		if _, feedback, found := strings.Cut(failure.Get("message").Text(), "User feedback: "); found {
			call.EditDetail().Feedback = feedback
		}
	}
	call.Answer(result)
}

func readChoice(call *session.Call, output string) {
	if speaker, answer, found := strings.Cut(output, ": "); found && strings.HasPrefix(speaker, "User ") {
		call.EditDetail().Choices = []session.Choice{{Question: call.Subject, Answer: answer}}
	}
}

// answerShell gives a result to a command, or to a call that reads the output of one. A command that
// outlasts its wait goes on in the background, and is unanswered until its end is read or announced.
func (c *conversation) answerShell(
	r *provider.Reader, call *session.Call, result session.Result, content provider.Value,
) {
	_, status := cutStatus(content.Text())
	_, shell, _ := strings.Cut(status, "shellId: ")
	shell, _, _ = strings.Cut(shell, " ")
	key := shellKey{r, shell}
	exit, hasEnded := provider.NumberAfter(status, "exit code ")
	if hasEnded {
		result.Exit = exit
		result.Output = content.PayloadOf(withoutStatus)
	}
	switch {
	case call.Kind != session.CommandTool:
		call.Answer(session.Result{Output: content.Payload()})
		if started, runs := c.shells[key]; runs && hasEnded {
			r.FindCall(started).Answer(result)
			delete(c.shells, key)
		}
	case shell != "" && !hasEnded:
		call.Output = result.Output
		c.shells[key] = call.ID
	default:
		call.Answer(result)
	}
}

func (c *conversation) noteExit(r *provider.Reader, notice provider.Value) {
	started, runs := c.shells[shellKey{r, notice.Get("shellId").Text()}]
	if call, exit := r.FindCall(started), notice.Get("exitCode"); runs && call != nil && exit.Exists() {
		call.Answer(session.Result{Exit: exit.Int(), Output: call.Output})
	}
}

// cutStatus splits off a last line such as "<shellId: 1 completed with exit code 3>".
func cutStatus(text string) (output, status string) {
	at := strings.LastIndex(text, "\n") + 1
	if !provider.HasAnyPrefix(text[at:], "<shellId: ", "<command ", "<exited ") || !strings.HasSuffix(text, ">") {
		return text, ""
	}
	return text[:at], text[at+1 : len(text)-1]
}

func withoutStatus(json []byte) string {
	output, _ := cutStatus(jsonl.Text(json))
	return output
}
