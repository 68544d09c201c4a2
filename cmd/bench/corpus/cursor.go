package corpus

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// cursorFormat is that of the editor, which holds more than the transcripts of the CLI.
type cursorFormat struct {
	database
	path string
}

const cursorDatabase = ".config/Cursor/User/globalStorage/state.vscdb"

func openCursor(home string) (format, error) {
	path := filepath.Join(home, cursorDatabase)
	db, err := openDatabase(path,
		`CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)`)
	return &cursorFormat{db, path}, err
}

func (f *cursorFormat) create(d *draft) (transcript, error) { return f.start(d, "null"), nil }

func (f *cursorFormat) start(d *draft, subagentInfo string) *cursor {
	d.ID = d.uuid()
	d.Path = f.path
	c := &cursor{draft: d, format: f}
	c.put("composerData:"+d.ID, fmt.Sprintf(`{"_v":10,"fullConversationHeadersOnly":[],"status":"completed",`+
		`"createdAt":%d,"name":%s,"modelConfig":{"modelName":"model-1"},"subagentInfo":%s,"subagentComposerIds":[],`+
		`"workspaceIdentifier":{"uri":{"fsPath":%s}}}`, d.clock.UnixMilli(), quote(d.Title), subagentInfo, quote(d.Cwd)))
	return c
}

func (f *cursorFormat) reopen(d *draft) (transcript, error) {
	c := &cursor{draft: d, format: f, messages: []string{""}}
	err := f.QueryRow(`SELECT trim(value ->> 'fullConversationHeadersOnly', '[]') FROM cursorDiskKV WHERE key = ?`,
		"composerData:"+d.ID).Scan(&c.messages[0])
	return c, err
}

type cursor struct {
	*draft
	format   *cursorFormat
	messages []string // as the chat lists them
	err      error
}

func (c *cursor) exec(statement string, values ...any) {
	if c.err == nil {
		_, c.err = c.format.Exec(statement, values...)
	}
}

func (c *cursor) put(key, value string) {
	c.Bytes += int64(len(value))
	c.exec(`INSERT INTO cursorDiskKV VALUES (?, ?)`, key, value)
}

// change applies one of SQLite's JSON functions to the chat's own row.
func (c *cursor) change(function, path, json string) {
	c.exec(`UPDATE cursorDiskKV SET value = `+function+`(value, ?, json(?)) WHERE key = ?`,
		path, json, "composerData:"+c.ID)
}

// emptyFields stand for the dozens that every message has.
var emptyFields = strings.Repeat(`"attachedCodeChunks":[],`, 60)

func (c *cursor) message(kind int, text, fields string) (id string) {
	id = c.uuid()
	c.messages = append(c.messages, fmt.Sprintf(`{"bubbleId":"%s","type":%d}`, id, kind))
	c.put("bubbleId:"+c.ID+":"+id, fmt.Sprintf(`{"_v":3,"type":%d,%s"bubbleId":"%s","createdAt":"%s","text":%s%s}`,
		kind, emptyFields, id, c.stamp(), quote(text), fields))
	return id
}

func (c *cursor) prompt(text string) { c.message(1, text, "") }

func (c *cursor) reply(text string) { c.message(2, text, "") }

func (c *cursor) call(id, name, input, result string) {
	c.message(2, "", fmt.Sprintf(`,"toolFormerData":{"toolCallId":"%s","name":"%s","status":"completed",`+
		`"rawArgs":%s,"params":%[3]s,"result":%s}`, id, name, quote(input), quote(result)))
}

func (c *cursor) run(remark, command, output string, exit int) {
	c.reply(remark)
	c.call(c.uuid(), "run_terminal_cmd", `{"command":`+quote(command)+`}`,
		fmt.Sprintf(`{"output":%s,"exitCode":%d}`, quote(output), exit))
}

func (c *cursor) read(path, content string) {
	c.call(c.uuid(), "read_file", `{"target_file":`+quote(path)+`}`, `{"contents":`+quote(content)+`}`)
}

func (c *cursor) edit(path, before, after string) {
	input := fmt.Sprintf(`{"file_path":%s,"old_string":%s,"new_string":%s}`, quote(path), quote(before), quote(after))
	c.call(c.uuid(), "search_replace", input, `{"diff":`+quote(diff(before, after))+`}`)
}

func (c *cursor) delegate(task, answer string) {
	id := c.uuid()
	d := c.child()
	child := c.format.start(d, fmt.Sprintf(`{"parentComposerId":"%s","toolCallId":"%s"}`, c.ID, id))
	child.prompt(task)
	c.err = errors.Join(c.err, d.assist(child, answer))
	c.call(id, "task_v2", `{"prompt":`+quote(task)+`}`, `{"output":`+quote(answer)+`}`)
	c.change("json_insert", "$.subagentComposerIds[#]", quote(d.ID))
}

func (c *cursor) compact(summary string) {
	c.Compactions = 0 // only the last is kept
	c.change("json_set", "$.latestConversationSummary", fmt.Sprintf(
		`{"summary":{"summary":%s,"truncationLastBubbleIdInclusive":"%s"}}`, quote(summary), c.message(2, "", "")))
}

func (c *cursor) close() error {
	c.change("json_set", "$.fullConversationHeadersOnly", "["+strings.Join(c.messages, ",")+"]")
	c.change("json_set", "$.lastUpdatedAt", fmt.Sprint(c.clock.UnixMilli()))
	return c.err
}
