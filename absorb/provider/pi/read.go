package pi

import (
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type conversation struct {
	root *provider.Reader
	// turnsBefore counts the turns that came before each entry, for a compaction that keeps some.
	turnsBefore map[string]int
}

func read(r *provider.Reader) error {
	c := conversation{root: r, turnsBefore: map[string]int{}}
	r.AddTree(r.Path, "id", "parentId", c.add)
	return nil
}

func (c conversation) add(r *provider.Reader, entry provider.Value) {
	turn := session.Turn{ID: entry.Get("id").Text(), Time: entry.Get("timestamp").Time()}
	c.turnsBefore[turn.ID] = len(r.Turns)
	switch entry.Get("type").Text() {
	case "session":
		r.Cwd = entry.Get("cwd").Text()
		r.CreatedAt = turn.Time
		r.ParentID = idInName(entry.First("parentSession branchedFrom").Text())
	case "session_info": // it counts on any branch
		c.root.SetTitle(entry.Get("name").Text())
	case "message":
		addMessage(r, turn, entry.Get("message"))
	case "custom_message":
		r.AddInjected(entry.Get("content").Payload().Text())
	case "compaction":
		turn.Role = session.Summary
		turn.Text = entry.Get("summary").Text()
		if before, found := c.turnsBefore[entry.Get("firstKeptEntryId").Text()]; found && turn.ID != "" {
			turn.Keeps = len(r.Turns) - before
		}
		r.Add(turn)
	}
}

// idInName returns the id in a transcript's path, which may be another system's.
func idInName(path string) string {
	_, id, _ := strings.Cut(path[strings.LastIndexAny(path, `/\`)+1:], "_")
	return strings.TrimSuffix(id, extension)
}

func addMessage(r *provider.Reader, turn session.Turn, message provider.Value) {
	switch message.Get("role").Text() {
	case "user":
		addBlocks(r, &turn, message.Get("content"))
		turn.Text = asTyped(turn.Text)
		turn.MidTurn = r.Stop == session.Unfinished && len(r.Turns[len(r.Turns)-1].Calls) > 0
		r.Prompt(turn)
	case "assistant":
		addReply(r, turn, message)
	case "toolResult":
		addResult(r, turn, message)
	case "bashExecution":
		addShellRun(r, turn.ID, message)
	case "custom", "hookMessage":
		r.AddInjected(message.Get("content").Payload().Text())
	}
}

func addBlocks(r *provider.Reader, turn *session.Turn, content provider.Value) {
	for block := range content.Items() {
		switch block.Get("type").Text() {
		case "":
			turn.AddText(block.Text())
		case "text":
			turn.AddText(block.Get("text").Text())
		case "thinking":
			turn.Reasoning++
		case "image":
			turn.Images = append(turn.Images, imageOf(block))
		case "toolCall":
			turn.Calls = append(turn.Calls, newCall(r, block))
		}
	}
}

func imageOf(block provider.Value) session.Image {
	return session.Image{MediaType: block.Get("mimeType").Text(), Base64: block.Get("data").Payload()}
}

func newCall(r *provider.Reader, call provider.Value) session.Call {
	return r.NewCall(call.Get("id").Text(), call.Get("name").Text(), call.Get("arguments"))
}

// asTyped returns the skill or the command of ours that a prompt was expanded from, or else the prompt.
func asTyped(prompt string) string {
	if typed, isOurs := provider.CommandAsTyped(prompt); isOurs {
		return typed
	}
	rest, isSkill := strings.CutPrefix(prompt, `<skill name="`)
	name, _, _ := strings.Cut(rest, `"`)
	if _, words, ends := strings.Cut(rest, "\n</skill>"); isSkill && ends {
		return "/skill:" + name + " " + strings.TrimSpace(words)
	}
	return prompt
}

func addReply(r *provider.Reader, turn session.Turn, message provider.Value) {
	addBlocks(r, &turn, message.Get("content"))
	r.Reply(turn)
	if model := message.Get("model").Text(); model != "" {
		r.Model = model
	}
	switch message.Get("stopReason").Text() {
	case "aborted":
		r.End(turn.Time, session.Interrupted, "")
	case "error":
		cause := message.Get("errorMessage").Text()
		r.End(turn.Time, provider.StopFor(cause), cause)
	}
}

func addResult(r *provider.Reader, turn session.Turn, message provider.Value) {
	call := r.FindCall(message.Get("toolCallId").Text())
	if call == nil {
		return
	}
	content := message.Get("content")
	result := session.Result{Output: content.Payload()}
	for block := range content.Items() {
		if block.Get("type").Text() == "image" {
			result.Images = append(result.Images, imageOf(block))
		}
	}
	if message.Get("isError").Bool() {
		result.Status, result.Exit = failure(result.Output.Text())
	}
	call.Answer(result)
	// A script may have called tools itself.
	for nested := range message.Get("nestedCalls.calls").Items() {
		inner := newCall(r, nested)
		switch cause := nested.Get("error"); nested.Get("status").Text() {
		case "ok":
			inner.Answer(session.Result{})
		case "error":
			status, exit := failure(cause.Text())
			inner.Answer(session.Result{Status: status, Exit: exit, Output: cause.Payload()})
		}
		r.AddCall(turn.Time, inner)
	}
}

// failure reads how a call failed from the last line of its output.
func failure(output string) (status session.Status, exit int) {
	last := output[strings.LastIndex(output, "\n")+1:]
	if last == "Command aborted" || last == "Operation aborted" {
		return session.Aborted, 0
	}
	exit, _ = provider.NumberAfter(last, "Command exited with code ")
	return session.Failed, exit
}

// addShellRun leaves out a "!!" command, which the user keeps from every model.
func addShellRun(r *provider.Reader, id string, message provider.Value) {
	if message.Get("excludeFromContext").Bool() {
		return
	}
	result := session.Result{Exit: message.Get("exitCode").Int(), Output: message.Get("output").Payload()}
	if message.Get("cancelled").Bool() {
		result.Status = session.Aborted
	}
	call := provider.ShellCall(id, "bash", message.Get("command").Text())
	call.Answer(result)
	r.AddShellRun(call)
}
