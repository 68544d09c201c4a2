package opencode

import (
	"slices"
	"strings"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Version 2 renamed tools and fields, and keeps the old names in the sessions that it copied.
var tools = provider.Tools{
	{
		Name: "edit multiedit", Kind: session.EditTool, Subject: "filePath path",
		Old: "oldString", New: "newString", Edits: "edits",
	},
	{Name: "write", Kind: session.EditTool, Subject: "filePath path", New: "content"},
	{Name: "patch apply_patch", Kind: session.EditTool, Patch: "patchText"},
	{Name: "read", Kind: session.ReadTool, Subject: "filePath path"},
	{Name: "bash shell", Kind: session.CommandTool, Subject: "command", Dir: "workdir"},
	{Name: "todowrite", Kind: session.TasksTool, Tasks: "todos", TaskText: "content"},
	{Name: "task subagent", Kind: session.SubagentTool, Subject: "description"},
	{Name: "question", Kind: session.QuestionTool},
	{Name: "skill", Kind: session.OtherTool, Subject: "name id"},
}

// call is a tool call, and the session of the subagent that it ran.
type call struct {
	session.Call
	child string
}

// newCall reads a tool's state. Where version 1 has a text as output or error, version 2
// has blocks of content and an object.
func newCall(r *provider.Reader, id, name string, state provider.Value) *call {
	var status string
	var input, output, failure, metadata provider.Value
	var images []session.Image
	for key, value := range state.Fields() {
		switch key {
		case "status":
			status = value.Text()
		case "input":
			input = value
		case "output":
			output = value
		case "content":
			output = value
			images = imagesIn(value, "uri")
		case "attachments":
			images = imagesIn(value, "url")
		case "error":
			failure = value
		case "metadata":
			metadata = value
		}
	}
	if !input.IsObject() { // it is still being streamed
		input = provider.Value{}
	}
	c := &call{Call: r.NewCall(id, name, input)}
	exit := metadata.Get("exit")
	switch status {
	case "completed":
		c.Answer(session.Result{Exit: exit.Int(), Output: output.PayloadOf(unwrap), Images: images})
		c.judgeCompleted(output, exit)
	case "error":
		c.judgeFailure(failure, metadata)
	}

	switch c.Kind {
	case session.SubagentTool:
		c.child = metadata.First("sessionId sessionID").Text()
	case session.QuestionTool:
		c.addChoices(input, metadata)
	case session.EditTool:
		if len(c.Changes) == 1 && creates(input, output, metadata) {
			c.Changes[0].Operation = session.Added
		}
	}
	return c
}

// judgeCompleted corrects the status "completed", which every command has that started.
func (c *call) judgeCompleted(output, exit provider.Value) {
	const noteSize = 100
	json := output.JSON()
	end := json[max(len(json)-noteSize, 0):]
	switch {
	case c.Exit == 0 && c.Kind == session.CommandTool && strings.Contains(end, "User aborted the command"):
		c.Status = session.Aborted
	case exit.IsNull(), c.Name == "invalid": // it was killed, or names no tool
		c.Status = session.Failed
	}
}

func (c *call) judgeFailure(failure, metadata provider.Value) {
	kind := failure.Get("type").Text()
	if failure.IsObject() {
		failure = failure.Get("message")
	}
	c.Output = failure.Payload()
	c.Exit = metadata.Get("exit").Int()
	switch text := strings.TrimPrefix(failure.Text(), "Error: "); {
	case strings.HasPrefix(text, "The user rejected permission"):
		c.Status = session.Refused
		if _, feedback, ok := strings.Cut(text, "with the following feedback: "); ok {
			c.EditDetail().Feedback = feedback
		}
	case strings.HasPrefix(text, "The user has specified a rule"), text == "The user dismissed this question":
		c.Status = session.Refused
	case strings.HasPrefix(kind, "permission."):
		c.Status = session.Refused
		if !provider.HasAnyPrefix(text, "Permission denied", "The user declined") {
			c.EditDetail().Feedback = text
		}
	case kind == "aborted" && strings.HasPrefix(text, "The user declined"):
		c.Status = session.Refused
	case kind == "aborted", metadata.Get("interrupted").Bool(), text == "Tool execution aborted", text == "Cancelled":
		c.Status = session.Aborted
	default:
		c.Status = session.Failed
	}
}

func creates(input, output, metadata provider.Value) bool {
	return metadata.Get("exists").JSON() == "false" ||
		input.Get("oldString").JSON() == `""` ||
		strings.HasPrefix(output.Get("0.text").Text(), "Created file")
}

func (c *call) addChoices(input, metadata provider.Value) {
	answers := slices.Collect(metadata.Get("answers").Items())
	for i, question := range slices.Collect(input.Get("questions").Items()) {
		if c.Status != session.Succeeded || i >= len(answers) {
			return
		}
		var chosen []string
		for answer := range answers[i].Items() {
			chosen = append(chosen, answer.Text())
		}
		if len(chosen) > 0 {
			choice := session.Choice{Question: question.Get("question").Text(), Answer: strings.Join(chosen, ", ")}
			c.EditDetail().Choices = append(c.Details().Choices, choice)
		}
	}
}

func imagesIn(list provider.Value, field string) (images []session.Image) {
	for item := range list.Items() {
		if image := imageAt(item.Get(field)); image != nil {
			images = append(images, *image)
		}
	}
	return images
}

// imageAt returns nil unless url holds a picture.
func imageAt(url provider.Value) *session.Image {
	mediaType, _ := provider.DataURLType(url.Text())
	if !strings.HasPrefix(mediaType, "image/") {
		return nil
	}
	return &session.Image{MediaType: mediaType, Base64: url.PayloadOf(provider.DecodeDataURL)}
}

// unwrap removes what OpenCode puts around a tool's output.
func unwrap(json []byte) string {
	text := jsonl.Text(json)
	inner := func(start, end string) string {
		_, rest, _ := strings.Cut(text, start)
		if at := strings.LastIndex(rest, end); at >= 0 {
			return rest[:at]
		}
		return text
	}
	switch {
	case strings.HasPrefix(text, "<path>"):
		return inner("<content>\n", "\n</content>")
	case provider.HasAnyPrefix(text, "<task id=", "task_id: "):
		return inner("<task_result>\n", "\n</task_result>")
	case strings.HasPrefix(text, "<subagent sessionID="):
		return inner(">\n", "\n</subagent>")
	}
	return text
}
