package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// block is an element of a message's content.
type block struct{ text, imageURL value }

func (v value) blocks(yield func(int, block) bool) {
	if v.word() != nil {
		yield(0, block{text: v})
		return
	}
	if !v.isArray() {
		return
	}
	d := v.decoder()
	defer jx.PutDecoder(d)
	elements, err := d.ArrIter()
	for i := 0; err == nil && elements.Next(); i++ {
		var b block
		err = jsonl.Object(d, func(d *jx.Decoder, key []byte) (err error) {
			switch string(key) {
			case "text":
				b.text, err = next(d)
			case "image_url":
				b.imageURL, err = next(d)
			default:
				err = d.Skip()
			}
			return err
		})
		if err == nil && !yield(i, b) {
			return
		}
	}
}

func (r *record) body() value {
	if r.content == nil {
		return r.message
	}
	return r.content
}

// prose returns a message's text, and its last block as it was written.
func (r *record) prose() (text string, written value) {
	texts := make([]string, 0, 1)
	for _, b := range r.body().blocks {
		if text := b.text.text(); text != "" {
			texts, written = append(texts, text), b.text
		}
	}
	return strings.Join(texts, "\n\n"), written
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
			if goal := between(text, "\nUser set the goal: ", "\n"); goal != "" {
				texts = append(texts, "/goal "+cmp.Or(value(goal).text(), goal))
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
	return strings.Contains(tag, "_") || tag == "skill" || provider.HasAnyPrefix(text,
		"# AGENTS.md instructions",
		"Warning: apply_patch was requested via",
		"Warning: The maximum number of unified exec processes",
		"Another language model started to solve this problem")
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
	text, _ := r.prose()
	c.prompt(r, fromEvent, text, images)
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
		if last.Text = text; len(last.Images) == 0 {
			last.Images = images
		}
		c.takeCopy(r)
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
	copyIsDue := c.last().Role == session.Assistant && c.lone != 0 && c.lone != from
	if copyIsDue && holds(r.body(), c.lastWritten) {
		c.takeCopy(r)
		return
	}
	text, written := r.prose()
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	model, shown := text, c.last().Text
	if from == fromEvent {
		model, shown = shown, model
	}
	// What is shown lacks the markup for citations and plans.
	if copyIsDue && (strings.Contains(model, shown) || strings.Contains(model, "<proposed_plan>")) {
		c.takeCopy(r)
		return
	}
	c.lastWritten = append(c.lastWritten[:0], written...)
	c.beforeReply.stop, c.beforeReply.detail, c.beforeReply.updated = c.Stop, c.StopDetail, c.UpdatedAt
	c.addTurn(r, session.Assistant, text).Reasoning, c.reasoning = c.reasoning, 0
	c.beforeReply.turnID = c.last().ID
	if r.phase.is("commentary") {
		c.progress(r, session.Unfinished)
	} else {
		c.progress(r, session.Answered)
	}
	c.lone = from
}

// holds tries only the first place where a long text could start. Searching for
// all of it is several times slower.
func holds(body value, text []byte) bool {
	at := bytes.Index(body, text[:min(len(text), 32)])
	return at >= 0 && bytes.HasPrefix(body[at:], text)
}

// takeCopy notes the second copy of a message. A header may be read from that
// one alone, so its time is the one that counts.
func (c *conversation) takeCopy(r *record) { c.lone, c.UpdatedAt = 0, c.timeOf(r) }

// takeAgentMail reads what agents send each other: a subagent's task, where it
// is not encrypted, and its answer to the agent that spawned it.
func (c *conversation) takeAgentMail(r *record) {
	mail, _ := r.prose()
	heading, text, _ := strings.Cut(mail, "\nPayload:\n")
	if at, spawned := c.agents[r.author.text()]; spawned && strings.Contains(heading, "FINAL_ANSWER") {
		c.call(at).Output = session.Inline(text)
	} else if c.part.subagent && strings.Contains(heading, "NEW_TASK") {
		c.prompt(r, fromModel, strings.TrimSpace(text), nil)
	}
}

func (c *conversation) imagesIn(r *record, content value) (images []session.Image) {
	if content.isArray() && bytes.Contains(content, []byte(";base64,")) {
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
