package claude

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

const exitPrefix = "Exit code "

// findCall joins by id over the whole file, since results fall off the chain.
func (c *conversation) findCall(id []byte) *session.Call {
	at, found := c.calls[valid(id)]
	if !found {
		c.reachesBack = true
		return nil
	}
	return &c.turns[at.turn].Calls[at.call]
}

func (c *conversation) addResults(r *record) {
	for i := range r.message.blocks {
		b := &r.message.blocks[i]
		if b.kind != resultBlock {
			continue
		}
		// Resuming on another branch can answer a call again, as interrupted.
		if call := c.findCall(b.id); call != nil && call.Status == session.Unanswered {
			c.addResult(r, b, call)
		}
	}
}

func (c *conversation) addResult(r *record, b *block, call *session.Call) {
	call.Status, call.Output = session.Succeeded, c.outputs.Payload(r.line, b.value)
	if b.startsWith('[') && bytes.Contains(b.value, []byte(`"image"`)) {
		if images := c.images(r, blocksOf(b.value)); images != nil {
			call.EditDetail().Images = images
			call.Output = session.Inline(c.outputs.Decode(b.value))
		}
	}
	head := b.value[:min(len(b.value), 64)]
	if bytes.Contains(head, []byte("persisted-output")) {
		if whole, found := c.side.spilled(jsonl.Text(b.value)); found {
			call.Output = whole
		}
	}
	switch {
	case b.isError:
		r.judgeFailure(call, failureText(b.value))
	case call.Kind == session.EditTool:
		if call.Changes != nil && (bytes.Contains(head, []byte("File created")) || call.Name == "Write" && r.decodeOutcome().created) {
			call.Changes[0].Operation = session.Added
		}
	case call.Kind == session.CommandTool:
		if bytes.Contains(r.line.Data, []byte(`TaskId"`)) { // spares the rest the cost of decoding
			c.runInBackground(call, r.decodeOutcome().backgroundID)
		}
	case call.Kind == session.QuestionTool:
		if choices := r.decodeOutcome().choices; choices != nil {
			call.EditDetail().Choices = choices
		}
	case call.Name == "TaskCreate":
		c.note(call.ID).task.id = createdTaskID(r.decodeOutcome().taskID, jsonl.Text(b.value))
	case call.Kind == session.SubagentTool || call.Name == "Skill":
		outcome := r.decodeOutcome()
		c.note(call.ID).agentID = outcome.agentID
		if outcome.isAsync {
			c.runInBackground(call, outcome.agentID)
			call.Output = session.Payload{} // it only tells the model to wait
		}
	}
}

// failureText leaves out the output that follows an exit code, which can be long.
func failureText(raw []byte) string {
	if rest, found := bytes.CutPrefix(raw, []byte(`"`+exitPrefix)); found && !bytes.Contains(rest[:min(len(rest), 64)], []byte("[Request")) {
		if number, _, found := bytes.Cut(rest, []byte(`\n`)); found {
			return exitPrefix + string(number)
		}
	}
	return jsonl.Text(raw)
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
	return provider.HasAnyPrefix(text, "The user doesn't want to proceed with this tool use", "The user doesn't want to take this action",
		"The agent proposed a plan that was rejected", "Permission to use ", "Permission for this ", "Claude requested permissions to ")
}

const correctionHint = "\n\nNote: The user's next message may contain a correction"

func feedbackIn(refusal string) string {
	for _, lead := range []string{"the user said:", "The user said:", "following reason for the rejection:"} {
		if _, feedback, found := strings.Cut(refusal, lead); found {
			feedback, _, _ = strings.Cut(feedback, correctionHint)
			return strings.TrimSpace(withoutInjections(feedback))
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
	for {
		inside, closed := strings.CutSuffix(strings.TrimRight(text, "\n"), "</system-reminder>")
		if !closed {
			break
		}
		start := strings.LastIndex(inside, "<system-reminder>")
		if start < 0 || start > 0 && inside[start-1] != '\n' {
			break // it is part of a file that was read
		}
		text = strings.TrimRight(inside[:start], "\n")
	}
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

// outcome is what the structured copy of a result adds to its text.
type outcome struct {
	created, isAsync              bool
	agentID, taskID, backgroundID string
	choices                       []session.Choice
}

// decodeOutcome can be called once for a record. It returns what precedes any damage.
func (r *record) decodeOutcome() (o outcome) {
	if r.outcome == nil {
		return o
	}
	notes := map[string]string{}
	_ = jsonl.Object(r.outcome(), func(d *jx.Decoder, key []byte) (err error) {
		var value []byte
		switch string(key) {
		case "type":
			value, err = jsonl.Bytes(d)
			o.created = string(value) == "create"
		case "isAsync":
			o.isAsync, err = jsonl.Bool(d)
		case "backgroundTaskId":
			o.backgroundID, err = jsonl.String(d)
		case "agentId":
			o.agentID, err = jsonl.String(d)
		case "task":
			value, err = member(d, "id")
			o.taskID = valid(value)
		case "answers":
			err = jsonl.Object(d, func(d *jx.Decoder, question []byte) error {
				answer, err := d.Raw()
				o.choices = append(o.choices, session.Choice{Question: valid(question), Answer: r.answer(answer)})
				return err
			})
		case "annotations":
			err = jsonl.Object(d, func(d *jx.Decoder, question []byte) error {
				note, err := member(d, "notes")
				notes[valid(question)] = valid(note)
				return err
			})
		default:
			err = d.Skip()
		}
		return err
	})
	r.outcome = nil
	for i, choice := range o.choices {
		if note := notes[choice.Question]; note != "" && note != choice.Answer {
			o.choices[i].Answer += " (" + note + ")"
		}
	}
	return o
}

// answer reads one choice, or a list of them.
func (r *record) answer(raw []byte) string {
	var choices []string
	for _, b := range blocksOf(raw) {
		choices = appendText(choices, r.unquote(b.value))
	}
	return strings.Join(choices, ", ")
}
