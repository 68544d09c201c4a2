package copilot

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

type conversation struct {
	root *provider.Reader
	// agents has a Reader for each subagent, and started lists them with the calls that started them.
	agents  map[string]*provider.Reader
	started []subagent
	// assets are the images that events refer to by id.
	assets map[string]session.Image
	// shells has the id of the call that each background command belongs to.
	shells map[shellKey]string
	// typed are the "!" commands that have no result yet.
	typed map[string]session.Call
}

type subagent struct {
	callID string
	reader *provider.Reader
}

type event struct {
	kind, id, agent string
	at              time.Time
	data            provider.Value
}

func read(r *provider.Reader) error {
	c := &conversation{
		root: r, agents: map[string]*provider.Reader{"": r},
		assets: map[string]session.Image{}, shells: map[shellKey]string{}, typed: map[string]session.Call{},
	}
	for record := range r.Records(r.Path) {
		c.add(parseEvent(record))
	}
	c.attachSubagents()
	if !r.Window.Last && !r.Window.Sparse {
		readName(r, filepath.Join(filepath.Dir(r.Path), workspaceFile))
	}
	return nil
}

func parseEvent(record provider.Value) (e event) {
	for key, field := range record.Fields() {
		switch key {
		case "type":
			e.kind = field.Text()
		case "id":
			e.id = field.Text()
		case "agentId":
			e.agent = field.Text()
		case "timestamp":
			e.at = field.Time()
		case "data":
			e.data = field
		}
	}
	return e
}

func (c *conversation) add(e event) {
	r := c.agents[e.agent]
	if r == nil {
		r = c.root.Child()
		c.agents[e.agent] = r
	}
	switch data := e.data; e.kind {
	case "session.start":
		r.CreatedAt = data.Get("startTime").Time()
		setContext(r, data.Get("context"))
	case "session.resume":
		setContext(r, data.Get("context"))
	case "session.context_changed":
		setContext(r, data)
	case "session.info":
		r.ParentID = cmp.Or(forkedFrom(data), r.ParentID)
	case "session.binary_asset":
		c.assets[data.Get("assetId").Text()] = imageOf(data)
	case "subagent.started":
		c.started = append(c.started, subagent{data.Get("toolCallId").Text(), r})
	case "user.message":
		c.addPrompt(r, e)
	case "assistant.message":
		addReply(r, e)
	case "tool.user_requested":
		call := r.NewCall(data.Get("toolCallId").Text(), data.Get("toolName").Text(), data.Get("arguments"))
		c.typed[call.ID] = call
	case "tool.execution_complete":
		c.addResult(r, data)
	case "system.notification":
		c.noteExit(r, data.Get("kind"))
	case "session.task_complete":
		r.Reply(session.Turn{ID: e.id, Time: e.at, Text: data.Get("summary").Text()})
	case "session.compaction_complete":
		if data.Get("success").Bool() {
			r.Add(session.Turn{ID: e.id, Role: session.Summary, Time: e.at, Text: data.Get("summaryContent").Text()})
		}
	case "abort":
		for call := r.NextUnanswered(); call != nil; call = r.NextUnanswered() {
			call.Status = session.Aborted
		}
		r.End(e.at, session.Interrupted, "")
	case "session.error":
		message := data.Get("message").Text()
		r.End(e.at, provider.StopFor(data.Get("errorType").Text()+" "+message), message)
	}
}

func setContext(r *provider.Reader, context provider.Value) {
	r.Branch = cmp.Or(context.Get("branch").Text(), r.Branch)
	cwd := cmp.Or(context.Get("cwd").Text(), r.Cwd)
	if r.Cwd != "" && cwd != r.Cwd {
		for call := range r.AllCalls() {
			call.ResolvePaths(r.Cwd)
			if call.Kind == session.CommandTool {
				call.EditDetail().Dir = cmp.Or(call.Details().Dir, r.Cwd)
			}
		}
		r.EarlierCwds = append(r.EarlierCwds, r.Cwd)
	}
	r.Cwd = cwd
}

// forkedFrom reads `Forked from "NAME" (ID) as "NAME" (ID).`, in which a name's quotes are escaped.
func forkedFrom(info provider.Value) string {
	rest, isFork := strings.CutPrefix(info.Get("message").Text(), "Forked from ")
	parent, _, _ := strings.Cut(rest, `) as "`)
	id := strings.TrimRight(parent[strings.LastIndex(parent, "(")+1:], ").")
	if !isFork || !provider.IsName(id) {
		return ""
	}
	return id
}

func (c *conversation) addPrompt(r *provider.Reader, e event) {
	turn := session.Turn{ID: e.id, Time: e.at, Branch: r.Branch, Text: e.data.Get("content").Text()}
	turn.MidTurn = e.data.Get("delivery").Text() == "steering"
	turn.Images = c.images(e.data.Get("attachments"))
	source := e.data.Get("source").Text()
	switch {
	case e.data.Get("isAutopilotContinuation").Bool(), provider.HasAnyPrefix(source, "skill", "system"):
		return
	case r == c.root && strings.HasPrefix(source, "agent-"):
		turn.Role = session.Peer
		r.Add(turn)
		return
	}
	// What a hook adds follows the prompt in the text that the model gets.
	const hookStart = "\n<system_reminder>\n"
	sent := e.data.Get("transformedContent").Text()
	if _, added, found := strings.Cut(sent, hookStart); found && !strings.Contains(turn.Text, hookStart) {
		r.AddInjected(strings.TrimSuffix(added, "\n</system_reminder>"))
	}
	r.Prompt(turn)
}

func imageOf(value provider.Value) session.Image {
	return session.Image{MediaType: value.Get("mimeType").Text(), Base64: value.Get("data").Payload()}
}

func (c *conversation) images(list provider.Value) (images []session.Image) {
	for item := range list.Items() {
		image, isAsset := c.assets[item.Get("assetId").Text()]
		if !isAsset {
			image = imageOf(item)
		}
		if strings.HasPrefix(image.MediaType, "image/") && image.Base64.Size() > 0 {
			images = append(images, image)
		}
	}
	return images
}

func addReply(r *provider.Reader, e event) {
	turn := session.Turn{ID: e.id, Time: e.at, Branch: r.Branch}
	for key, field := range e.data.Fields() {
		switch key {
		case "content":
			turn.Text = field.Text()
		case "model":
			r.Model = field.Text()
		case "reasoningText", "reasoningOpaque":
			turn.Reasoning = 1
		case "toolRequests":
			for request := range field.Items() {
				id := request.Get("toolCallId").Text()
				turn.Calls = append(turn.Calls, r.NewCall(id, request.Get("name").Text(), request.Get("arguments")))
			}
		}
	}
	r.Reply(turn)
}

// attachSubagents goes from the last, since a subagent may have started others.
func (c *conversation) attachSubagents() {
	for i, agent := range slices.Backward(c.started) {
		isAgent := func(other subagent) bool { return other.reader == agent.reader }
		if agent.reader == c.root || slices.ContainsFunc(c.started[:i], isAgent) { // it was resumed
			continue
		}
		call := c.root.FindCall(agent.callID)
		for _, earlier := range c.started[:i] {
			call = cmp.Or(call, earlier.reader.FindCall(agent.callID))
		}
		if call != nil {
			call.EditDetail().Subagent = agent.reader.Finish().Turns
		}
	}
}
