package codex

import (
	"cmp"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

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
				c.AddInjected(b.text.text())
			}
		}
	}
}

// takeUserRole picks what the user typed out of all that Codex says in their name.
func (c *conversation) takeUserRole(r *record) {
	var texts []string
	kinds := r.blockKinds()
	for i, b := range r.content.blocks {
		kind := "unknown"
		if i < len(kinds) {
			kind = kinds[i]
		}
		if text := c.takeUserBlock(b.text.text(), kind); text != "" {
			texts = append(texts, text)
		}
	}
	c.prompt(r, fromModel, strings.Join(texts, "\n\n"), c.imagesIn(r, r.content))
}

// takeUserBlock returns a block if it is a part of the prompt, and else takes what it tells.
func (c *conversation) takeUserBlock(text, kind string) (typed string) {
	switch tag := enclosingTag(text); {
	case isImageLabel(text):
	case kind == "user.text", tag == replyTag:
		return text
	case tag == "user_shell_command":
		c.takeShellEcho(text)
	case tag == "environment_context":
		c.Cwd = cmp.Or(c.Cwd, between(text, "<cwd>", "</cwd>"), between(text, "Current working directory: ", "\n"))
		c.dir = cmp.Or(c.dir, c.Cwd)
	case tag == "codex_internal_context":
		if goal := between(text, "\nUser set the goal: ", "\n"); goal != "" {
			return "/goal " + cmp.Or(value(goal).text(), goal)
		}
	case kind == "unknown" && !isInjected(text):
		return text
	}
	return ""
}

// isImageLabel reports the tags that Codex puts around an image, each in a block of its own.
func isImageLabel(text string) bool {
	opens := strings.HasPrefix(text, "<image") && strings.HasSuffix(text, ">") && !strings.Contains(text, "\n")
	return opens || text == "</image>"
}

// isInjected recognises a program's text by its form. A prompt of the same form is not
// lost, since its event follows.
func isInjected(text string) bool {
	parts := session.SplitByAuthor(text)
	return parts.User == "" && parts.Peer == "" || provider.HasAnyPrefix(text,
		"Warning: apply_patch was requested via",
		"Warning: The maximum number of unified exec processes",
		summaryPreamble)
}

func (c *conversation) takeTyped(r *record) {
	images := c.imagesIn(r, r.content)
	for url := range r.images.elements {
		images = c.appendImage(images, r, url)
	}
	c.prompt(r, fromEvent, r.prose(), images)
}

// prompt takes one copy of a message that came from the user's side.
func (c *conversation) prompt(r *record, from channel, text string, images []session.Image) {
	role := session.User
	if enclosingTag(text) == replyTag {
		text = c.takeLateAnswers(text)
	} else if !c.inCopy {
		role, text = speakerOf(text, len(images) > 0)
	}
	if strings.TrimSpace(text) == "" && len(images) == 0 {
		return
	}
	last := c.last()
	if last.Role == role && c.awaitsCopy(from) && (from == fromEvent || text == last.Text) {
		last.Text = text
		if len(last.Images) == 0 {
			last.Images = images
		}
		c.takeSecondCopy(r)
		return
	}
	c.approvePlan(text)
	midTurn := c.inTask && c.busy
	if midTurn {
		c.closeScripts()
	} else {
		c.closeRequest()
	}
	turn := c.addTurn(r, role, text)
	turn.MidTurn = midTurn && role == session.User
	turn.Images = images
	c.progress(r, session.Unfinished)
	c.firstCopy = from
}

// speakerOf takes off what an editor or a front end added. If that would leave nothing, the
// text stays whole: Codex recorded it as typed, and it is then the only request.
func speakerOf(text string, hasImages bool) (session.Role, string) {
	parts := session.SplitByAuthor(text)
	switch {
	case parts.User != "", hasImages:
		return session.User, parts.User
	case parts.Peer != "":
		return session.Peer, parts.Peer
	}
	return session.User, text
}

// awaitsCopy reports whether the last message has been seen only on the other channel.
func (c *conversation) awaitsCopy(from channel) bool { return c.firstCopy != 0 && c.firstCopy != from }

// takeSecondCopy takes its time, since a header may be read from that copy alone.
func (c *conversation) takeSecondCopy(r *record) {
	c.firstCopy = 0
	c.UpdatedAt = c.timeOf(r)
}

// takeAgentMessage reads what agents send each other, where it is not encrypted: a
// subagent's task, its answer to the agent that spawned it, or any other message.
func (c *conversation) takeAgentMessage(r *record) {
	heading, text, _ := strings.Cut(r.prose(), "\nPayload:\n")
	spawn, spawned := c.agents[r.author.text()]
	switch {
	case spawned && strings.Contains(heading, "FINAL_ANSWER"):
		c.call(spawn).Output = session.Inline(text)
	case c.part.subagent && strings.Contains(heading, "NEW_TASK"):
		c.prompt(r, fromModel, strings.TrimSpace(text), nil)
	case strings.TrimSpace(text) != "":
		c.addTurn(r, session.Peer, strings.TrimSpace(text))
		c.firstCopy = 0
	}
}
