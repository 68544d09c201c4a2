package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"session-absorb/absorb/session"
)

// block is an element of a message's content.
type block struct{ text, imageURL value }

func (v value) blocks(yield func(int, block) bool) {
	if v.word() != nil {
		yield(0, block{text: v})
		return
	}
	i := 0
	for element := range v.elements {
		var b block
		for key, field := range element.fields {
			switch string(key) {
			case "text":
				b.text = field
			case "image_url":
				b.imageURL = field
			}
		}
		if !yield(i, b) {
			return
		}
		i++
	}
}

func (r *record) prose() string {
	if r.content == nil {
		return r.message.text()
	}
	var texts []string
	for _, b := range r.content.blocks {
		if text := b.text.text(); text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n\n")
}

func (c *conversation) takeModelMessage(r *record) {
	switch string(r.role.word()) {
	case "assistant":
		c.reply(r, fromModel)
	case "user":
		c.takeUserRole(r)
	case "developer":
		kinds := r.blockKinds()
		for i, b := range r.content.blocks {
			if i >= len(kinds) || strings.HasPrefix(kinds[i], "hooks.") {
				c.absorb(b.text.text())
			}
		}
	}
}

func (c *conversation) absorb(text string) {
	if session.IsAbsorbed(text) {
		c.Absorbed = append(c.Absorbed, session.Absorbed{After: c.count(), Text: text})
	}
}

// blockKinds says where each block came from. Older versions do not record it.
func (r *record) blockKinds() (kinds []string) {
	for kind := range r.passthrough.get("content_item_kinds").elements {
		kinds = append(kinds, string(kind.word()))
	}
	return kinds
}

// takeUserRole picks what the user typed out of all that Codex says in their name.
func (c *conversation) takeUserRole(r *record) {
	var texts []string
	kinds := r.blockKinds()
	for i, b := range r.content.blocks {
		text := b.text.text()
		known := i < len(kinds) && kinds[i] != "unknown"
		switch tag := enclosingTag(text); {
		case text == "", text == "</image>", strings.HasPrefix(text, "<image") && !strings.Contains(text, "\n") && strings.HasSuffix(text, ">"):
		case known && kinds[i] == "user.text", tag == replyTag:
			texts = append(texts, text)
		case tag == "user_shell_command":
			c.takeShellEcho(text)
		case tag == "environment_context":
			c.Cwd = cmp.Or(c.Cwd, between(text, "<cwd>", "</cwd>"), between(text, "Current working directory: ", "\n"))
			c.dir = cmp.Or(c.dir, c.Cwd)
		case tag == "codex_internal_context":
			if goal, err := strconv.Unquote(between(text, "\nUser set the goal: ", "\n")); err == nil {
				texts = append(texts, "/goal "+strings.ToValidUTF8(goal, "\ufffd"))
			}
		case !known && !injected(text, tag):
			texts = append(texts, text)
		}
	}
	c.prompt(r, fromModel, strings.Join(texts, "\n\n"), c.imagesIn(r, r.content))
}

// injected recognises Codex's own text by its form. A prompt of the same form is
// not lost, since its event follows.
func injected(text, tag string) bool {
	return strings.Contains(tag, "_") || tag == "skill" || slices.ContainsFunc([]string{
		"# AGENTS.md instructions",
		"Warning: apply_patch was requested via",
		"Warning: The maximum number of unified exec processes",
		"Another language model started to solve this problem",
	}, func(start string) bool { return strings.HasPrefix(text, start) })
}

// enclosingTag returns the name of the element that is all of text, if any is.
func enclosingTag(text string) string {
	text = strings.TrimSpace(text)
	if end := strings.IndexAny(text, "> "); end > 1 && text[0] == '<' && strings.HasSuffix(text, "</"+text[1:end]+">") {
		return text[1:end]
	}
	return ""
}

func between(text, start, end string) string {
	_, text, _ = strings.Cut(text, start)
	text, _, _ = strings.Cut(text, end)
	return text
}

func (c *conversation) takeTyped(r *record) {
	images := c.imagesIn(r, r.content)
	for url := range r.images.elements {
		images = c.appendImage(images, r, url)
	}
	c.prompt(r, fromEvent, r.prose(), images)
}

func (c *conversation) prompt(r *record, from channel, text string, images []session.Image) {
	text = withoutEditorContext(text)
	if enclosingTag(text) == replyTag {
		text = c.takeLateAnswers(text)
	}
	if strings.TrimSpace(text) == "" && len(images) == 0 {
		return
	}
	if last := c.last(); last.Role == session.User && c.lone != 0 && c.lone != from && (from == fromEvent || text == last.Text) {
		if last.Text, c.lone = text, 0; len(last.Images) == 0 {
			last.Images = images
		}
		return
	}
	midTurn := c.inTask && c.busy
	if midTurn {
		c.settleScripts()
	} else {
		c.closeRequest()
		c.marks = append(c.marks, mark{len(c.Turns), c.cursorAt(r)})
	}
	turn := c.addTurn(r, session.User, text)
	turn.MidTurn, turn.Images = midTurn, images
	c.progress(r, session.Unfinished)
	c.lone = from
}

// withoutEditorContext drops the open tabs and selection that Codex's editor
// extension puts before a request.
func withoutEditorContext(text string) string {
	if start := strings.TrimLeft(text, "\n"); strings.HasPrefix(start, "# Context from my IDE") || strings.HasPrefix(start, "# Files mentioned by the user") {
		if _, request, ok := strings.Cut(text, "\n## My request for Codex:"); ok {
			return strings.TrimSpace(request)
		}
	}
	return text
}

func (c *conversation) reply(r *record, from channel) {
	text := strings.TrimSpace(r.prose())
	if text == "" {
		return
	}
	if last := c.last(); last.Role == session.Assistant && c.lone != 0 && c.lone != from {
		model, shown := text, last.Text
		if from == fromEvent {
			model, shown = shown, model
		}
		// What is shown lacks the markup for citations and plans.
		if strings.Contains(model, shown) || strings.Contains(model, "<proposed_plan>") {
			c.lone = 0
			return
		}
	}
	c.beforeReply.stop, c.beforeReply.detail, c.beforeReply.updated = c.Stop, c.StopDetail, c.UpdatedAt
	c.addTurn(r, session.Assistant, text).Reasoning, c.reasoning = c.reasoning, 0
	if r.phase.is("commentary") {
		c.progress(r, session.Unfinished)
	} else {
		c.progress(r, session.Answered)
	}
	c.lone = from
}

// takeAgentMail reads what agents send each other: a subagent's task, where it
// is not encrypted, and its answer to the agent that spawned it.
func (c *conversation) takeAgentMail(r *record) {
	heading, text, _ := strings.Cut(r.prose(), "\nPayload:\n")
	if at, spawned := c.agents[r.author.text()]; spawned && strings.Contains(heading, "FINAL_ANSWER") {
		c.call(at).Output = session.Inline(text)
	} else if c.part.subagent && strings.Contains(heading, "NEW_TASK") {
		c.prompt(r, fromModel, strings.TrimSpace(text), nil)
	}
}

func (c *conversation) imagesIn(r *record, content value) (images []session.Image) {
	if content.isArray() && bytes.Contains(content, []byte(`"image_url"`)) {
		for _, b := range content.blocks {
			images = c.appendImage(images, r, b.imageURL)
		}
	}
	return images
}

func (c *conversation) appendImage(images []session.Image, r *record, url value) []session.Image {
	start, _, embedded := bytes.Cut(url.word(), []byte(";base64,"))
	mediaType, isData := strings.CutPrefix(value(slices.Concat([]byte(`"`), start[:min(len(start), 100)], []byte(`"`))).text(), "data:")
	if !embedded || !isData {
		return images
	}
	return append(images, session.Image{MediaType: mediaType, Base64: c.part.images.Payload(r.line, url)})
}

func decodeImage(raw []byte) string {
	_, data, _ := strings.Cut(value(raw).text(), ";base64,")
	return data
}
