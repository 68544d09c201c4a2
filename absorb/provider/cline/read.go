package cline

import (
	"path/filepath"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

func read(r *provider.Reader) error {
	stem := strings.TrimSuffix(r.Path, messagesSuffix)
	readManifest(r, r.Document(stem+".json"))
	var last compaction
	if !r.HeaderOnly {
		last = readCompaction(r.Document(stem + ".compaction.json"))
	}
	readMessages(r, r.Path, last)
	r.ReadSubagentsByTask(filepath.Dir(r.Path), messagesSuffix, func(child *provider.Reader, path string) {
		readMessages(child, path, compaction{})
	})
	return nil
}

func readManifest(r *provider.Reader, manifest provider.Value) {
	metadata := manifest.Get("metadata")
	r.Cwd = manifest.Get("cwd").Text()
	r.Model = manifest.Get("model").Text()
	r.CreatedAt = manifest.Get("started_at").Time()
	r.Branch = metadata.Get("git.branch").Text()
	r.ParentID = metadata.First("restoredFromSessionId fork.forkedFromSessionId").Text() // a rewind or a fork
	// Until the user renames a session, its title is the start of a prompt.
	title := metadata.Get("title").Text()
	prompt := session.TitleFrom(manifest.Get("prompt").Text())
	if !strings.Contains(prompt, session.TitleFrom(strings.TrimRight(title, ".…"))) {
		r.SetTitle(title)
	}
}

// compaction is kept apart from the messages, which stay whole. Each replaces the one before.
type compaction struct {
	summary   session.Turn
	after     int    // the number of messages that there were
	firstKept string // the id of the first that stayed in context
}

func readCompaction(document provider.Value) compaction {
	metadata := document.Get("messages.0.metadata")
	if metadata.Get("kind").Text() != "compaction_summary" { // messages were only shortened
		return compaction{}
	}
	return compaction{
		summary:   session.Turn{ID: "compaction", Role: session.Summary, Text: metadata.Get("summary").Text()},
		after:     document.Get("source_message_count").Int(),
		firstKept: document.Get("messages.1.id").Text(),
	}
}

func readMessages(r *provider.Reader, path string, c compaction) {
	count := 0
	summarised := -1 // turns
	for value := range r.Elements(path, "messages") {
		m := parseMessage(value)
		if m.turn.ID == c.firstKept && c.firstKept != "" {
			summarised = len(r.Turns)
		}
		addMessage(r, m)
		count++
		if count != c.after {
			continue
		}
		if summarised >= 0 {
			c.summary.Keeps = len(r.Turns) - summarised
		}
		c.summary.Time = m.turn.Time
		r.Add(c.summary)
	}
}

type message struct {
	turn    session.Turn
	content provider.Value
	model   string
	// shownAs is set on what Cline wrote itself.
	shownAs string
}

func parseMessage(value provider.Value) (m message) {
	for key, field := range value.Fields() {
		switch key {
		case "id":
			m.turn.ID = field.Text()
		case "role":
			m.turn.Role = session.Role(field.Text())
		case "ts":
			m.turn.Time = field.Time()
		case "content":
			m.content = field
		case "modelInfo":
			m.model = field.Get("id").Text()
		case "metadata":
			m.shownAs = field.Get("displayRole").Text()
		}
	}
	return m
}

func addMessage(r *provider.Reader, m message) {
	turn := m.turn
	for block := range m.content.Items() {
		addBlock(r, &turn, block)
	}
	if m.model != "" {
		r.Model = m.model
	}
	switch {
	case m.shownAs == "error":
		r.End(turn.Time, provider.StopFor(turn.Text), turn.Text)
	case m.shownAs != "":
		r.AddInjected(turn.Text)
	case turn.Role == session.Assistant:
		r.Reply(turn)
	case turn.Role == session.User:
		turn.Text = asTyped(unwrap(turn.Text))
		r.Prompt(turn, "user_command")
	}
}

func addBlock(r *provider.Reader, turn *session.Turn, block provider.Value) {
	switch block.Get("type").Text() {
	case "":
		turn.AddText(block.Text())
	case "text":
		turn.AddText(block.Get("text").Text())
	case "thinking", "redacted_thinking":
		turn.Reasoning++
	case "image":
		image := session.Image{MediaType: block.Get("mediaType").Text(), Base64: block.Get("data").Payload()}
		turn.Images = append(turn.Images, image)
	case "tool_use":
		addCalls(r, turn, block)
	case "tool_result":
		addResults(r, turn.Time, block)
	}
}

// unwrap takes off the tag around a prompt. Inside it may be a notice that the mode changed.
func unwrap(text string) string {
	if !strings.HasPrefix(text, "<user_input") {
		return text
	}
	_, text, _ = strings.Cut(text, ">")
	if end := strings.LastIndex(text, "</user_input>"); end >= 0 {
		return text[:end]
	}
	return text
}
