package qwen

import (
	"cmp"
	"path/filepath"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type conversation struct {
	root *provider.Reader
	// command is a slash command as typed, until the prompt that it expands to.
	command string
	// subagents holds, for a session's id, its subagents' transcripts by the calls that started them.
	subagents map[string]map[string]string
}

type record struct {
	turn                     session.Turn
	kind, subtype, cwd       string
	model, forkedFrom        string
	parts, payload, callInfo provider.Value
}

func read(r *provider.Reader) error {
	c := &conversation{root: r, subagents: map[string]map[string]string{}}
	r.Archived = filepath.Base(filepath.Dir(r.Path)) == "archive"
	r.AddTree(r.Path, "uuid", "parentUuid", c.add)
	return nil
}

func parseRecord(value provider.Value) (rec record) {
	for key, field := range value.Fields() {
		switch key {
		case "uuid":
			rec.turn.ID = field.Text()
		case "timestamp":
			rec.turn.Time = field.Time()
		case "gitBranch":
			rec.turn.Branch = field.Text()
		case "type":
			rec.kind = field.Text()
		case "subtype":
			rec.subtype = field.Text()
		case "cwd":
			rec.cwd = field.Text()
		case "model":
			rec.model = field.Text()
		case "forkedFrom":
			rec.forkedFrom = field.Get("sessionId").Text()
		case "message":
			rec.parts = field.Get("parts")
		case "systemPayload":
			rec.payload = field
		case "toolCallResult":
			rec.callInfo = field
		}
	}
	return rec
}

func (c *conversation) add(r *provider.Reader, value provider.Value) {
	rec := parseRecord(value)
	r.Cwd = cmp.Or(r.Cwd, rec.cwd)
	r.Branch = cmp.Or(rec.turn.Branch, r.Branch)
	r.Model = cmp.Or(rec.model, r.Model)
	r.ParentID = cmp.Or(r.ParentID, rec.forkedFrom)
	switch rec.kind {
	case "user":
		c.addPrompt(r, rec)
	case "assistant":
		c.addReply(r, rec)
	case "tool_result":
		addResults(r, rec)
	case "system":
		c.addEvent(r, rec)
	}
}

const (
	hookStart   = "<qwen:user-prompt-submit-context>"
	filesStart  = "--- Content from referenced files ---"
	skillStart  = "Base directory for this skill: "
	summaryEnd  = "\n\nResume the prior task using the summary above."
	summaryNext = "Got it. Thanks for the additional context!"
)

func (c *conversation) addPrompt(r *provider.Reader, rec record) {
	turn := rec.turn
	turn.MidTurn = rec.subtype == "mid_turn_user_message"
	if rec.subtype != "" && !turn.MidTurn && rec.subtype != "realtime_message" { // a notification or a timer
		return
	}
	inFiles := false
	for part := range rec.parts.Items() {
		turn.Images = appendImage(turn.Images, part)
		text := part.Get("text").Text()
		inFiles = inFiles || strings.TrimSpace(text) == filesStart
		if strings.HasPrefix(text, hookStart) {
			context := provider.Between(text, hookStart, "</"+hookStart[1:])
			r.AddInjected(strings.NewReplacer("&lt;", "<", "&gt;", ">").Replace(context))
		} else if !inFiles {
			turn.AddText(text)
		}
	}
	turn.Text = asTyped(turn.Text, c.command)
	c.command = ""
	r.Prompt(turn)
}

// asTyped returns the command that a prompt was expanded from, or else the prompt.
// A run without a terminal does not record the command.
func asTyped(prompt, command string) string {
	if typed, isOurs := provider.CommandAsTyped(prompt); isOurs {
		return typed
	}
	rest, isSkill := strings.CutPrefix(prompt, skillStart)
	if command != "" || !isSkill {
		return cmp.Or(command, prompt)
	}
	folder, _, _ := strings.Cut(rest, "\n")
	_, words, _ := strings.Cut(rest, "<skill-args>")
	words, _, _ = strings.Cut(words, "</skill-args>")
	return "/" + folder[strings.LastIndexAny(folder, `/\`)+1:] + " " + words
}

func appendImage(images []session.Image, part provider.Value) []session.Image {
	data := part.Get("inlineData")
	if mediaType := data.Get("mimeType").Text(); strings.HasPrefix(mediaType, "image/") {
		return append(images, session.Image{MediaType: mediaType, Base64: data.Get("data").Payload()})
	}
	return images
}

func (c *conversation) addReply(r *provider.Reader, rec record) {
	turn := rec.turn
	for part := range rec.parts.Items() {
		if call := part.Get("functionCall"); call.Exists() {
			turn.Calls = append(turn.Calls, c.newCall(r, call, rec.forkedFrom))
		} else if part.Get("thought").Bool() {
			turn.Reasoning++
		} else {
			turn.AddText(part.Get("text").Text())
		}
	}
	r.Reply(turn)
}

func (c *conversation) addEvent(r *provider.Reader, rec record) {
	switch payload := rec.payload; rec.subtype {
	case "custom_title": // it counts on any branch
		c.root.SetTitle(payload.Get("customTitle").Text())
	case "slash_command":
		if payload.Get("phase").Text() == "invocation" {
			c.command = ""
		}
		if payload.Get("sentToModel").Bool() {
			c.command = payload.Get("rawCommand").Text()
		}
	case "chat_compression":
		summary, _, isMarked := strings.Cut(payload.Get("compressedHistory.0.parts.0.text").Text(), summaryEnd)
		// Without either sign, old results were only shortened.
		if isMarked || payload.Get("compressedHistory.1.parts.0.text").Text() == summaryNext {
			rec.turn.Role = session.Summary
			rec.turn.Text = summary
			r.Add(rec.turn)
		}
	case "ui_telemetry":
		if r.Stop != session.Answered {
			noteFailure(r, rec)
		}
	}
}

// noteFailure reads the only record of a request that failed.
func noteFailure(r *provider.Reader, rec record) {
	const ownPrompt = "########" // the id of a subagent's request or a side question has another form
	event := rec.payload.Get("uiEvent")
	cause := event.Get("error_message").Text()
	if cause != "" && strings.Contains(event.Get("prompt_id").Text(), ownPrompt) {
		stop := provider.StopFor(cause)
		if event.Get("status_code").Int() == 429 {
			stop = session.RateLimited
		}
		r.End(rec.turn.Time, stop, cause)
	}
}
