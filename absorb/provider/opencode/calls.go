package opencode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// call is a tool call whose paths are still as the model gave them.
type call struct {
	session.Call
	child string // the session of its subagent
}

// toolState holds slices of the part that is being read.
type toolState struct {
	id, name, status, child string
	input, output, failure  []byte
	answers                 []byte
	attachments             [][]byte
	exit                    int64
	killed, isNew           bool
	interrupted             bool
}

func (t *toolState) field(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "status":
		t.status, err = jsonl.String(d)
	case "input":
		t.input, err = jsonl.Raw(d)
	case "output":
		t.output, err = jsonl.Raw(d)
	case "error":
		t.failure, err = jsonl.Raw(d)
	case "metadata":
		return jsonl.Object(d, t.metadata)
	case "attachments":
		return jsonl.Array(d, func(d *jx.Decoder) error {
			t.attachments = append(t.attachments, nil)
			return jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
				if string(key) != "url" {
					return d.Skip()
				}
				t.attachments[len(t.attachments)-1], err = jsonl.Raw(d)
				return err
			})
		})
	default:
		return d.Skip()
	}
	return err
}

func (t *toolState) metadata(d *jx.Decoder, key []byte) (err error) {
	switch string(key) {
	case "exit":
		t.killed = d.Next() == jx.Null
		t.exit, err = jsonl.Int(d)
	case "exists":
		t.isNew, err = jsonl.Bool(d)
		t.isNew = !t.isNew
	case "interrupted":
		t.interrupted, err = jsonl.Bool(d)
	case "sessionId":
		t.child, err = jsonl.String(d)
	case "answers":
		t.answers, err = jsonl.Raw(d)
	default:
		return d.Skip()
	}
	return err
}

func kindOf(tool string) session.Kind {
	switch tool {
	case "edit", "multiedit", "write", "patch", "apply_patch":
		return session.EditTool
	case "read":
		return session.ReadTool
	case "bash", "shell":
		return session.CommandTool
	case "todowrite":
		return session.TasksTool
	case "task":
		return session.SubagentTool
	case "question":
		return session.QuestionTool
	}
	return session.OtherTool
}

func (p *parser) newCall(t *toolState, at place) *call {
	c := &call{session.Call{ID: t.id, Name: t.name, Kind: kindOf(t.name), Exit: int(t.exit), Input: session.Inline("{}")}, t.child}
	switch t.status {
	case "completed":
		c.Status, c.Output = t.outcome(), p.values.payload(at.at("state.output"), t.output, false)
	case "error":
		c.Output = p.values.payload(at.at("state.error"), t.failure, false)
		c.judgeFailure(t)
	default:
		c.Status = session.Unanswered
	}
	if bytes.HasPrefix(t.input, []byte("{")) {
		c.Input = p.values.payload(at.at("state.input"), t.input, c.Status == session.Unanswered)
		p.describe(c, t)
	}
	for i, url := range t.attachments {
		if image := p.values.image(at.at(fmt.Sprintf("state.attachments.%d.url", i)), url); image != nil {
			c.EditDetail().Images = append(c.Details().Images, *image)
		}
	}
	if c.Status == session.Succeeded && (c.Kind == session.TasksTool || c.Kind == session.QuestionTool) {
		c.addDetail(t)
	}
	return c
}

// outcome judges a call that is "completed", as every command is that started.
func (t *toolState) outcome() session.Status {
	const noteSize = 100
	switch end := t.output[max(len(t.output)-noteSize, 0):]; {
	case t.exit == 0 && kindOf(t.name) == session.CommandTool && bytes.Contains(end, []byte(`User aborted the command\n</`)):
		return session.Aborted
	case t.exit != 0, t.killed, t.name == "invalid":
		return session.Failed
	}
	return session.Succeeded
}

func (c *call) judgeFailure(t *toolState) {
	switch text := strings.TrimPrefix(jsonl.Text(t.failure), "Error: "); {
	case strings.HasPrefix(text, "The user rejected permission"):
		c.Status = session.Refused
		if _, feedback, ok := strings.Cut(text, "with the following feedback: "); ok {
			c.EditDetail().Feedback = feedback
		}
	case strings.HasPrefix(text, "The user has specified a rule"), text == "The user dismissed this question":
		c.Status = session.Refused
	case t.interrupted, text == "Tool execution aborted", text == "Cancelled":
		c.Status = session.Aborted
	default:
		c.Status = session.Failed
	}
}

func (p *parser) describe(c *call, t *toolState) {
	var subject, label, workdir, patch string
	creates := t.isNew
	p.input.ResetBytes(t.input)
	_ = p.input.ObjBytes(func(d *jx.Decoder, key []byte) (err error) { // it parsed with its part
		switch string(key) {
		case "command", "filePath", "pattern", "query", "url", "name":
			subject, err = p.strings.Read(d)
			c.Subject = cmp.Or(c.Subject, subject)
		case "description", "path":
			label, err = p.strings.Read(d)
		case "workdir":
			workdir, err = p.strings.Read(d)
		case "patchText":
			patch, err = p.strings.Read(d)
		case "oldString":
			old, err := jsonl.Raw(d)
			creates = string(old) == `""`
			return err
		default:
			return d.Skip()
		}
		return err
	})
	if c.Kind == session.SubagentTool || c.Subject == "" {
		c.Subject = label
	}
	switch {
	case c.Kind == session.CommandTool && workdir != "":
		c.EditDetail().Dir = workdir
	case c.Kind != session.EditTool:
	case patch != "":
		if c.Changes = provider.PatchChanges(patch); len(c.Changes) > 0 {
			c.Subject = c.Changes[0].Path
		}
	case c.Subject != "" && creates:
		c.Changes = []session.Change{{Path: c.Subject, Operation: session.Added}}
	case c.Subject != "":
		c.Changes = []session.Change{{Path: c.Subject, Operation: session.Modified}}
	}
}

func (c *call) addDetail(t *toolState) {
	var input struct {
		Todos     []struct{ Content, Status string }
		Questions []struct{ Question string }
	}
	var answers [][]string
	// A field of an unexpected type is left empty, and the rest still counts.
	_, _ = json.Unmarshal(t.input, &input), json.Unmarshal(t.answers, &answers)
	detail := c.EditDetail()
	for _, todo := range input.Todos {
		detail.Tasks = provider.AppendTask(detail.Tasks, todo.Content, todo.Status)
	}
	for i, question := range input.Questions {
		if i < len(answers) && len(answers[i]) > 0 {
			detail.Choices = append(detail.Choices, session.Choice{Question: question.Question, Answer: strings.Join(answers[i], ", ")})
		}
	}
}
