package cursor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// The table cursorDiskKV has a row "composerData:CHAT" that lists the chat's messages, and a row
// "bubbleId:CHAT:MESSAGE" for each. A range of keys ends at ";", which follows ":".
const (
	listChats = `
		WITH chat AS MATERIALIZED (
			SELECT substr(key, 14) AS id, value, iif(json_valid(CAST(value AS TEXT)), json_extract(CAST(value AS TEXT),
				'$.fullConversationHeadersOnly[0].bubbleId', '$.fullConversationHeadersOnly[#-1].bubbleId',
				'$.lastUpdatedAt', '$.createdAt'), NULL) AS facts
			FROM cursorDiskKV
			WHERE key >= 'composerData:' || ?1 AND key < iif(?1 = '', 'composerData;', 'composerData:' || ?1 || '!'))
		SELECT id, CAST(coalesce(facts ->> 2, facts ->> 3) AS INTEGER), concat(value,
			(SELECT value FROM cursorDiskKV WHERE key = 'bubbleId:' || id || ':' || (facts ->> 0)),
			(SELECT value FROM cursorDiskKV WHERE key = 'bubbleId:' || id || ':' || (facts ->> 1)),
			(SELECT value FROM cursorDiskKV WHERE key = 'messageRequestContext:' || id || ':' || (facts ->> 0)))
		FROM chat WHERE facts ->> 0 IS NOT NULL`
	chatContent = `
		SELECT value FROM cursorDiskKV WHERE key > 'bubbleId:' || ?1 || ':' AND key < 'bubbleId:' || ?1 || ';'`

	databaseFile = "state.vscdb"
	userMessage  = 1
)

func databases(b *provider.Base) []string {
	var paths []string
	for _, settings := range []string{
		b.Env.Folder("XDG_CONFIG_HOME", ".config"),
		filepath.Join(b.Env.Home, "Library", "Application Support"),
		b.Env.Folder("APPDATA", "AppData", "Roaming"),
	} {
		paths = append(paths, filepath.Join(settings, "Cursor", "User", "globalStorage", databaseFile))
	}
	return paths
}

func isDatabase(path string) bool { return filepath.Base(path) == databaseFile }

func row(r *provider.Reader, key ...string) provider.Value {
	for _, value := range r.Rows("SELECT key, value FROM cursorDiskKV WHERE key = ?", strings.Join(key, ":")) {
		return value
	}
	return provider.Value{}
}

func readChat(r *provider.Reader) error {
	chat := row(r, "composerData", r.ID)
	r.SetTitle(chat.Get("name").Text())
	r.CreatedAt = chat.Get("createdAt").Time()
	r.Model = chat.Get("modelConfig.modelName").Text()
	r.Archived = chat.Get("isArchived").Bool()
	r.ParentID = chat.Get("subagentInfo.parentComposerId").Text()
	r.Subagent = r.ParentID != ""
	r.Cwd = chatFolder(r, chat)
	readMessages(r, chat)
	if chat.Get("status").Text() == "aborted" && r.Stop == session.Unfinished {
		r.Stop = session.Interrupted
	}
	r.UpdatedAt = cmp.Or(r.UpdatedAt, chat.Get("lastUpdatedAt").Time())
	return nil
}

// chatFolder is the chat's workspace. Older releases note it only in what they sent with a prompt.
func chatFolder(r *provider.Reader, chat provider.Value) string {
	if folder := chat.Get("workspaceIdentifier.uri.fsPath").Text(); folder != "" {
		return folder
	}
	first := chat.Get("fullConversationHeadersOnly.0.bubbleId").Text()
	layout := row(r, "messageRequestContext", r.ID, first).Get("projectLayouts.0").Text()
	return provider.ParseValue(layout).Get("listDirV2Result.directoryTreeRoot.absPath").Text()
}

// readMessages reads those that the chat lists. One that was rewound may still have a row.
func readMessages(r *provider.Reader, chat provider.Value) {
	listed := slices.Collect(chat.Get("fullConversationHeadersOnly").Items())
	if size := r.Window.Messages(); size > 0 && size < len(listed) {
		r.Partial = true
		if r.Window.Last {
			listed = listed[len(listed)-size:]
		} else {
			listed = listed[:size]
		}
	}
	summary := chat.Get("latestConversationSummary.summary")
	lastSummarised := summary.Get("truncationLastBubbleIdInclusive").Text()
	for _, entry := range listed {
		id := entry.Get("bubbleId").Text()
		addMessage(r, id, row(r, "bubbleId", r.ID, id))
		if id == lastSummarised && id != "" {
			r.Add(session.Turn{Role: session.Summary, Time: r.UpdatedAt, Text: summary.Get("summary").Text()})
		}
	}
	for id := range chat.Get("subagentComposerIds").Items() {
		readSubagent(r, id.Text())
	}
}

func addMessage(r *provider.Reader, id string, message provider.Value) {
	turn := session.Turn{ID: id}
	var isPrompt bool
	var tool provider.Value
	var problem string
	for key, field := range message.Fields() {
		switch key {
		case "type":
			isPrompt = field.Int() == userMessage
		case "text":
			turn.Text = field.Text()
		case "createdAt":
			turn.Time = field.Time()
		case "thinking":
			turn.Reasoning = 1
		case "toolFormerData":
			tool = field
		case "errorDetails":
			problem = field.Get("message").Text()
		}
	}
	if isPrompt {
		r.Prompt(turn)
		return
	}
	if tool.Get("name").Exists() {
		turn.Calls = []session.Call{newCall(r, tool)}
	}
	r.Reply(turn)
	if problem != "" {
		r.End(turn.Time, provider.StopFor(problem), problem)
	}
}

// readSubagent gives a call the turns of the chat that it started.
func readSubagent(r *provider.Reader, id string) {
	chat := row(r, "composerData", id)
	call := r.FindCall(callID(chat.Get("subagentInfo")))
	r.ReadSubagent(call, id, func(child *provider.Reader) {
		call.EditDetail().Inherited = true // it is a session too, with a stamp of its own
		readMessages(child, chat)
	})
}

// callID drops the model's own id for the call, which may follow on a second line.
func callID(holder provider.Value) string {
	id, _, _ := strings.Cut(holder.Get("toolCallId").Text(), "\n")
	return id
}

func newCall(r *provider.Reader, tool provider.Value) session.Call {
	input := tool.Get("rawArgs").Unquoted()
	if !input.IsObject() || input.JSON() == "{}" {
		input = tool.Get("params")
	}
	call := r.NewCall(callID(tool), tool.Get("name").Text(), input)
	result := tool.Get("result").Unquoted()
	problem := tool.Get("error").Unquoted().Get("clientVisibleErrorMessage")
	output := result
	if problem.Exists() {
		output = problem
	} else if text := result.First("output contents"); text.Exists() || call.Kind == session.CommandTool {
		output = text
	}
	call.Answer(session.Result{
		Status: outcome(tool, result, problem.Text()),
		Exit:   result.First("exitCodeV2 exitCode").Int(),
		Output: output.Payload(),
	})
	if tasks := result.Get("finalTodos"); tasks.IsArray() { // the input may hold only what changed
		call.Kind = session.TasksTool
		detail := call.EditDetail()
		for task := range tasks.Items() {
			detail.Tasks = provider.AppendTask(detail.Tasks, task.Get("content").Text(), task.Get("status").Text())
		}
	}
	return call
}

// outcome looks beyond the status, which is "completed" also for a command that failed or was refused.
func outcome(tool, result provider.Value, problem string) session.Status {
	status := tool.Get("status").Text()
	shown := tool.Get("additionalData.status").Text()
	switch {
	case shown == "rejected", result.Get("rejected").Bool(), tool.Get("userDecision").Text() == "rejected",
		status == "cancelled" && strings.Contains(problem, "rejected"):
		return session.Refused
	case status == "cancelled", shown == "cancelled":
		return session.Aborted
	case status == "error", shown == "error":
		return session.Failed
	case status == "completed":
		return session.Succeeded
	}
	return session.Unanswered
}
