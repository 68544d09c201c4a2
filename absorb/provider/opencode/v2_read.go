package opencode

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const listV2 = `SELECT s.id,
	max(s.time_updated, ifnull(last.time_updated, 0),
		ifnull((SELECT max(time_updated) FROM session_v2 WHERE parent_id = s.id), 0)),
	concat_ws(' ', s.title, s.directory, s.revert, s.time_archived, last.id, iif(last.type = 'idle', last.data, ''),
		(SELECT substr(data, 1, 10000) FROM session_message WHERE session_id = s.id AND type = 'user'
			ORDER BY seq LIMIT 1))
	FROM session_v2 s LEFT JOIN session_message last ON last.id =
		(SELECT id FROM session_message WHERE session_id = s.id ORDER BY seq DESC LIMIT 1)
	WHERE s.id IN (SELECT ?1 UNION ALL SELECT id FROM session_v2 WHERE ?1 = '' AND parent_id IS NULL)`

const contentV2 = `WITH RECURSIVE family(id) AS
		(SELECT ?1 UNION SELECT s.id FROM session_v2 s JOIN family ON s.parent_id = family.id)
	SELECT CAST(data AS BLOB) FROM session_message WHERE session_id IN family`

const (
	infoV2 = `SELECT id, json_object('forkedFrom', fork_session_id, ` + infoColumns + `) FROM session_v2 WHERE id = ?`

	messagesV2 = `SELECT type || ' ' || id, data FROM session_message WHERE session_id = ?1`
	// beforeUndo narrows messagesV2 to those before the message ?2.
	beforeUndo = ` AND NOT ifnull(seq >= (SELECT seq FROM session_message WHERE id = ?2), 0)`
)

// row is a message of version 2.
type row struct {
	provider.Value
	kind, id string
}

func (p *Provider) readV2(r *provider.Reader) error {
	s, err := queryInfo(r, infoV2)
	if err != nil {
		return err
	}
	s.fillHeader(r)
	abandoned := r.Child()
	t := timeline{Reader: r, p: p, asTyped: p.commandsOf(r.Cwd), turnsBefore: map[string]int{}}
	eachRow(r, s, func(m row) {
		if m.id == s.revert.messageID {
			t.Reader = abandoned
		}
		t.add(m)
	})
	s.addUndone(r, abandoned)
	return nil
}

// eachRow visits the messages in r's Window, in order.
func eachRow(r *provider.Reader, s info, visit func(row)) {
	newRow := func(key string, record provider.Value) row {
		kind, id, _ := strings.Cut(key, " ")
		return row{record, kind, id}
	}
	if r.Window.Size == 0 {
		for key, record := range r.Rows(messagesV2+" ORDER BY seq", s.id) {
			visit(newRow(key, record))
		}
		return
	}
	size := r.Window.Messages()
	query := messagesV2 + beforeUndo + " ORDER BY seq" + direction(r) + " LIMIT ?3"
	var rows []row
	for key, record := range r.Rows(query, s.id, s.revert.messageID, size) {
		rows = append(rows, newRow(key, record))
	}
	if r.Window.Last {
		slices.Reverse(rows)
	}
	r.Partial = len(rows) == size || len(r.Warnings) > 0 && size < maxWindow
	for _, m := range rows {
		visit(m)
	}
}

// timeline adds the messages of version 2 to a session.
type timeline struct {
	*provider.Reader
	p       *Provider
	asTyped func(prompt string) string

	turnsBefore map[string]int // each message
	isWorking   bool
}

func (t *timeline) add(m row) {
	t.turnsBefore[m.id] = len(t.Turns)
	turn := session.Turn{ID: m.id, Time: milliseconds(m.Get("time.created").Int())}
	switch m.kind {
	case "user":
		t.addPrompt(m, turn)
	case "assistant":
		t.addReply(m, turn)
	case "compaction":
		t.addSummary(m, turn)
	case "shell":
		t.addShellRun(m)
	case "synthetic":
		if m.Get("metadata.source").Text() != "shell" { // which repeats a "shell" message
			t.AddInjected(m.Get("text").Text())
		}
	case "idle":
		t.isWorking = false
		if m.Get("error").Exists() {
			t.fail(time.Time{}, m.Get("error"))
		} else if m.Get("outcome").Text() == "interrupted" {
			t.End(time.Time{}, session.Interrupted, "")
		}
	}
}

func (t *timeline) addPrompt(m row, turn session.Turn) {
	sent := strings.TrimSpace(m.Get("text").Text())
	turn.Text = t.asTyped(sent)
	turn.MidTurn = t.isWorking
	for file := range m.Get("files").Items() {
		if mediaType := file.Get("mime").Text(); strings.HasPrefix(mediaType, "image/") {
			turn.Images = append(turn.Images, session.Image{MediaType: mediaType, Base64: file.Get("data").Payload()})
		}
	}
	t.Prompt(turn)
	if !session.IsAbsorbed(turn.Text) {
		t.AddInjected(sent) // a command's template may hold a digest
	}
}

func (t *timeline) addReply(m row, turn session.Turn) {
	var blocks []string
	var finish string
	var failure provider.Value
	var isLive bool
	for key, value := range m.Fields() {
		switch key {
		case "model":
			t.Model = cmp.Or(value.Get("id").Text(), t.Model)
		case "content":
			blocks = t.readContent(value, &turn)
		case "finish":
			finish = value.Text()
		case "rawFinish": // copied and imported messages have none
			isLive = true
		case "error":
			failure = value
		}
	}
	turn.Text = strings.Join(blocks, "\n\n")
	t.Reply(turn)
	t.isWorking = isLive && finish == "tool-calls"
	switch {
	case failure.Exists():
		t.fail(turn.Time, failure)
	case finish == "" || finish == "tool-calls" || len(turn.Calls) > 0:
		t.End(turn.Time, session.Unfinished, "")
	default:
		t.End(turn.Time, session.Answered, "")
	}
}

// readContent adds a reply's calls and reasoning to its turn, and returns its texts.
func (t *timeline) readContent(content provider.Value, turn *session.Turn) (texts []string) {
	for block := range content.Items() {
		switch block.Get("type").Text() {
		case "text":
			if text := strings.TrimSpace(block.Get("text").Text()); text != "" {
				texts = append(texts, text)
			}
		case "reasoning":
			turn.Reasoning++
		case "tool":
			c := newCall(t.Reader, block.Get("id").Text(), block.Get("name").Text(), block.Get("state"))
			t.ReadSubagent(&c.Call, c.child, func(child *provider.Reader) {
				_ = t.p.readV2(child) // it was deleted, and the call holds its result
			})
			turn.Calls = append(turn.Calls, c.Call)
		}
	}
	return texts
}

func (t *timeline) fail(at time.Time, failure provider.Value) {
	kind := failure.Get("type").Text()
	detail := cmp.Or(failure.Get("message").Text(), kind)
	switch {
	case kind == "aborted":
		t.End(at, session.Interrupted, "")
	case kind == "provider.quota", kind == "provider.rate-limit",
		failure.Get("status").Int() == http.StatusTooManyRequests:
		t.End(at, session.RateLimited, detail)
	default:
		t.End(at, provider.StopFor(detail), detail)
	}
}

func (t *timeline) addSummary(m row, turn session.Turn) {
	if m.Get("status").Text() != "completed" {
		return
	}
	turn.Role = session.Summary
	turn.Text = m.Get("summary").Text()
	if before, ok := t.turnsBefore[m.Get("metadata.keepID").Text()]; ok {
		turn.Keeps = len(t.Turns) - before
	}
	t.Add(turn)
}

func (t *timeline) addShellRun(m row) {
	c := provider.ShellCall(m.id, "shell", m.Get("command").Text())
	result := session.Result{Exit: m.Get("exit").Int(), Output: m.Get("output.output").Payload()}
	switch m.Get("status").Text() {
	case "running":
		result.Status = session.Unanswered
	case "killed":
		result.Status = session.Aborted
	case "timeout":
		result.Status = session.Failed
	}
	c.Answer(result)
	t.AddShellRun(c)
}
