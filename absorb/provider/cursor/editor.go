package cursor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"session-absorb/absorb/internal/jsonl"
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
	messagesByID = `
		SELECT id.value, (SELECT value FROM cursorDiskKV WHERE key = 'bubbleId:' || ?1 || ':' || id.value)
		FROM json_each(?2) AS id`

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
	ids := make([]string, len(listed))
	for i, entry := range listed {
		ids[i] = entry.Get("bubbleId").Text()
	}
	for id, message := range r.Rows(messagesByID, r.ID, jsonl.Encode(ids)) {
		addMessage(r, id, message)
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
	var tool toolUse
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
			tool = parseToolUse(field)
		case "errorDetails":
			problem = field.Get("message").Text()
		}
	}
	if isPrompt {
		r.Prompt(turn)
		return
	}
	if tool.name != "" {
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
	call := r.FindCall(callID(chat.Get("subagentInfo.toolCallId")))
	r.ReadSubagent(call, id, func(child *provider.Reader) {
		call.EditDetail().Inherited = true // it is a session too, with a stamp of its own
		readMessages(child, chat)
	})
}
