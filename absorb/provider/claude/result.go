package claude

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const exitPrefix = "Exit code "

func (c *conversation) addResults(r *record) {
	for i := range r.message.blocks {
		b := &r.message.blocks[i]
		if b.kind != resultBlock {
			continue
		}
		// Resuming on another branch can answer a call again, as interrupted.
		if call := c.findCall(valid(b.id)); call != nil && call.Status == session.Unanswered {
			c.addResult(r, b, call)
		}
	}
}

func (c *conversation) addResult(r *record, b *block, call *session.Call) {
	call.Status = session.Succeeded
	call.Output = c.outputs.Payload(r.line, b.value)
	if b.startsWith('[') {
		if images := c.images(r, blocksOf(b.value)); images != nil {
			call.EditDetail().Images = images
			call.Output = session.Inline(c.outputs.Decode(b.value))
		}
	}
	head := b.value[:min(len(b.value), 64)] // spares most results the cost of decoding
	if bytes.Contains(head, []byte("persisted-output")) {
		if whole, found := c.reader.findSavedOutput(jsonl.Text(b.value)); found {
			call.Output = whole
		}
	}
	switch {
	case b.isError:
		r.judgeFailure(call, jsonl.Text(b.value))
	case len(call.Changes) > 0:
		if bytes.Contains(head, []byte("File created")) || call.Name == "Write" && r.outcomeText("type") == "create" {
			call.Changes[0].Operation = session.Added
		}
	case call.Kind == session.CommandTool:
		c.runInBackground(call, r.outcomeText("backgroundTaskId"))
	case call.Kind == session.QuestionTool:
		if choices := r.choices(); choices != nil {
			call.EditDetail().Choices = choices
		}
	case call.Name == "TaskCreate":
		c.note(call.ID).task.id = createdTaskID(r.outcomeText("task.id"), jsonl.Text(b.value))
	case isPlanProposal(call):
		// The user may have edited the plan before approving it.
		plan := cmp.Or(r.outcomeText("plan"), planIn(jsonl.Text(b.value)), c.note(call.ID).plan)
		call.EditDetail().Plan = strings.TrimSpace(plan)
	case call.Name == "Workflow":
		call.Subject = cmp.Or(r.outcomeText("summary"), call.Subject)
		c.note(call.ID).runID = r.outcomeText("runId")
		c.runInBackground(call, r.outcomeText("taskId"))
	case startsSubagents(call):
		agentID := r.outcomeText("agentId")
		c.note(call.ID).agentID = agentID
		if gjson.GetBytes(r.outcome, "isAsync").Bool() {
			c.runInBackground(call, agentID)
			call.Output = session.Payload{} // it only tells the model to wait
		}
	}
}

// outcomeText returns a string in the structured form of a result.
func (r *record) outcomeText(path string) string {
	return jsonl.Valid(gjson.GetBytes(r.outcome, path).Str)
}

func planIn(approval string) string {
	_, rest, _ := strings.Cut(approval, "## Approved Plan")
	_, plan, _ := strings.Cut(rest, "\n")
	return plan
}

func (r *record) judgeFailure(call *session.Call, text string) {
	call.Status = session.Failed
	call.Exit, text = cutExit(strings.TrimPrefix(text, "<tool_use_error>"))
	switch {
	case string(r.ended) == "stopped_during_run", strings.HasPrefix(text, "[Request interrupted by user"),
		call.Exit == 0 && provider.HasAnyPrefix(text, "Interrupted by user", "[Tool call interrupted"):
		call.Status = session.Aborted
	case len(r.denial) > 0, call.Exit == 0 && isRefusal(text):
		call.Status = session.Refused
		if feedback := cmp.Or(valid(r.feedback), feedbackIn(text)); feedback != "" {
			call.EditDetail().Feedback = feedback
		}
	}
}

func isRefusal(text string) bool {
	return provider.HasAnyPrefix(text,
		"The user doesn't want to proceed with this tool use",
		"The user doesn't want to take this action",
		"The agent proposed a plan that was rejected",
		"Permission to use ",
		"Permission for this ",
		"Claude requested permissions to ")
}

const correctionHint = "\n\nNote: The user's next message may contain a correction"

func feedbackIn(refusal string) string {
	for _, lead := range []string{"the user said:", "The user said:", "following reason for the rejection:"} {
		if _, feedback, found := strings.Cut(refusal, lead); found {
			feedback, _, _ = strings.Cut(feedback, correctionHint)
			return session.SplitByAuthor(feedback).User
		}
	}
	return ""
}

// cutExit splits the line with a command's exit code from its output.
func cutExit(text string) (int, string) {
	if rest, found := strings.CutPrefix(text, exitPrefix); found {
		number, output, _ := strings.Cut(rest, "\n")
		if exit, err := strconv.Atoi(number); err == nil {
			return exit, output
		}
	}
	return 0, text
}

// unwrapOutput removes what the CLI wraps around a result for the model.
func unwrapOutput(_ []byte, text string) string {
	text = withoutTrailingReminders(text)
	for _, tag := range []string{"tool_use_error", "persisted-output"} {
		if openingTag(text) == tag {
			text = strings.TrimSpace(tagged(text, tag))
		}
	}
	if isRefusal(text) {
		text, _, _ = strings.Cut(text, correctionHint)
	}
	_, text = cutExit(text)
	return text
}

func withoutTrailingReminders(text string) string {
	for {
		inside, closed := strings.CutSuffix(strings.TrimRight(text, "\n"), "</system-reminder>")
		if !closed {
			return text
		}
		start := strings.LastIndex(inside, "<system-reminder>")
		if start < 0 || start > 0 && inside[start-1] != '\n' {
			return text // it is part of a file that was read
		}
		text = strings.TrimRight(inside[:start], "\n")
	}
}

// choices reads the user's answers to the agent's questions.
func (r *record) choices() (choices []session.Choice) {
	outcome := provider.ParseValue(string(r.outcome))
	notes := map[string]string{}
	for question, annotation := range outcome.Get("annotations").Fields() {
		notes[question] = annotation.Get("notes").Text()
	}
	for question, chosen := range outcome.Get("answers").Fields() {
		var options []string
		for option := range chosen.Items() {
			options = appendText(options, strings.TrimSpace(option.Text()))
		}
		answer := strings.Join(options, ", ")
		if note := notes[question]; note != "" && note != answer {
			answer += " (" + note + ")"
		}
		choices = append(choices, session.Choice{Question: jsonl.Valid(question), Answer: answer})
	}
	return choices
}
