package corpus

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
)

type openCodeFormat struct {
	database
	path string
}

const openCodeSchema = `
CREATE TABLE IF NOT EXISTS project (id text PRIMARY KEY, worktree text NOT NULL, vcs text, name text,
	time_created integer NOT NULL, time_updated integer NOT NULL, sandboxes text NOT NULL);
CREATE TABLE IF NOT EXISTS session (id text PRIMARY KEY, project_id text NOT NULL, workspace_id text, parent_id text, slug text NOT NULL,
	directory text NOT NULL, path text, title text NOT NULL, version text NOT NULL, metadata text, revert text, permission text, agent text, model text,
	time_created integer NOT NULL, time_updated integer NOT NULL, time_compacting integer, time_archived integer);
CREATE TABLE IF NOT EXISTS message (id text PRIMARY KEY, session_id text NOT NULL,
	time_created integer NOT NULL, time_updated integer NOT NULL, data text NOT NULL);
CREATE TABLE IF NOT EXISTS part (id text PRIMARY KEY, message_id text NOT NULL, session_id text NOT NULL,
	time_created integer NOT NULL, time_updated integer NOT NULL, data text NOT NULL);
CREATE TABLE IF NOT EXISTS todo (session_id text NOT NULL, content text NOT NULL, status text NOT NULL, priority text NOT NULL,
	position integer NOT NULL, time_created integer NOT NULL, time_updated integer NOT NULL, PRIMARY KEY (session_id, position));
CREATE INDEX IF NOT EXISTS session_project_idx ON session (project_id);
CREATE INDEX IF NOT EXISTS session_parent_idx ON session (parent_id);
CREATE INDEX IF NOT EXISTS message_session_time_created_id_idx ON message (session_id, time_created, id);
CREATE INDEX IF NOT EXISTS part_message_id_id_idx ON part (message_id, id);
CREATE INDEX IF NOT EXISTS part_session_idx ON part (session_id);`

func openOpenCode(home string) (format, error) {
	path := filepath.Join(home, ".local", "share", "opencode", "opencode.db")
	db, err := openDatabase(path, openCodeSchema)
	return &openCodeFormat{db, path}, err
}

func (f *openCodeFormat) create(d *draft) (transcript, error) { return f.start(d, nil), nil }

func (f *openCodeFormat) reopen(d *draft) (transcript, error) {
	return &openCode{draft: d, format: f}, nil
}

func (f *openCodeFormat) start(d *draft, parent *string) *openCode {
	o := &openCode{draft: d, format: f}
	d.ID = o.newID("ses")
	d.Path = f.path
	project := fmt.Sprintf("%.20x", sha256.Sum256([]byte(d.Cwd)))
	now := d.clock.UnixMilli()
	o.exec(`INSERT OR IGNORE INTO project VALUES (?1, ?2, 'git', NULL, ?3, ?3, '[]')`, project, d.Cwd, now)
	o.exec(`INSERT INTO session (id, project_id, parent_id, slug, directory, path, title, version, agent, model, time_created, time_updated)
		VALUES (?1, ?2, ?3, ?4, ?5, '', ?6, '1.19.5', 'build', '{"id":"model-1","providerID":"local"}', ?7, ?7)`, d.ID, project, parent, d.text.word(), d.Cwd, d.Title, now)
	return o
}

type openCode struct {
	*draft
	format           *openCodeFormat
	request, message string // the ids of the last prompt and the last message
	err              error
}

func (o *openCode) exec(statement string, values ...any) {
	if o.err == nil {
		_, o.err = o.format.Exec(statement, values...)
	}
}

func (o *openCode) newID(prefix string) string {
	return fmt.Sprintf("%s_%012x%s", prefix, o.tick().UnixMilli()<<12&(1<<48-1), o.hex(14))
}

func (o *openCode) addMessage(fields string, parts ...string) {
	o.message = o.newID("msg")
	now := o.clock.UnixMilli()
	data := fmt.Sprintf(`{%s,"time":{"created":%d,"completed":%[2]d}}`, fields, now)
	o.Bytes += int64(len(data))
	o.exec(`INSERT INTO message VALUES (?1, ?2, ?3, ?3, ?4)`, o.message, o.ID, now, data)
	for _, part := range parts {
		o.Bytes += int64(len(part))
		o.exec(`INSERT INTO part VALUES (?1, ?2, ?3, ?4, ?4, ?5)`, o.newID("prt"), o.message, o.ID, now, part)
	}
}

func (o *openCode) user(part string) {
	o.addMessage(`"role":"user","agent":"build","model":{"providerID":"local","modelID":"model-1"},"summary":{"diffs":[]}`, part)
	o.request = o.message
}

// step adds one call of the model.
func (o *openCode) step(finish, fields string, parts ...string) {
	const cost = `"tokens":{"total":920,"input":900,"output":20,"reasoning":0,"cache":{"write":0,"read":0}},"cost":0`
	parts = append([]string{`{"type":"step-start"}`}, parts...)
	o.addMessage(fmt.Sprintf(`"parentID":"%s","role":"assistant",%s,"path":{"cwd":%s,"root":%[3]s},%s,"modelID":"model-1","providerID":"local","finish":"%s"`,
		o.request, fields, quote(o.Cwd), cost, finish), append(parts, `{"reason":"`+finish+`","type":"step-finish",`+cost+`}`)...)
}

const building = `"mode":"build","agent":"build"`

func openCodeText(text string) string { return `{"type":"text","text":` + quote(text) + `}` }

func (o *openCode) prompt(text string) { o.user(openCodeText(text)) }

func (o *openCode) reply(text string) {
	o.step("stop", building, `{"type":"reasoning","text":`+quote(o.text.prose(100))+`}`, openCodeText(text))
}

func (o *openCode) call(remark, tool, input, output, metadata string) {
	parts := []string{fmt.Sprintf(`{"type":"tool","tool":"%s","callID":"call_%s","state":{"status":"completed","input":%s,"output":%s,"metadata":{%s,"truncated":false},"title":"","time":{"start":%d,"end":%[6]d}}}`,
		tool, o.hex(12), input, quote(output), metadata, o.clock.UnixMilli())}
	if remark != "" {
		parts = []string{openCodeText(remark), parts[0]}
	}
	o.step("tool-calls", building, parts...)
}

func (o *openCode) run(remark, command, output string, exit int) {
	o.call(remark, "bash", `{"command":`+quote(command)+`}`, output, fmt.Sprintf(`"output":%s,"exit":%d`, quote(output), exit))
}

func (o *openCode) read(path, content string) {
	o.call("", "read", `{"filePath":`+quote(path)+`}`, "<path>"+path+"</path>\n<type>file</type>\n<content>\n"+content+"\n</content>",
		`"display":{"type":"file","path":`+quote(path)+`,"text":`+quote(content)+`}`)
}

func (o *openCode) edit(path, before, after string) {
	o.call("", "edit", fmt.Sprintf(`{"filePath":%s,"oldString":%s,"newString":%s}`, quote(path), quote(before), quote(after)), "Edit applied successfully.",
		fmt.Sprintf(`"diff":%s,"filediff":{"file":%s,"patch":%[1]s}`, quote(diff(before, after)), quote(path)))
}

func (o *openCode) delegate(task, answer string) {
	d := o.child()
	child := o.format.start(d, &o.ID)
	child.prompt(task)
	o.err = errors.Join(o.err, d.assist(child, answer))
	o.call("", "task", `{"description":"Look around","prompt":`+quote(task)+`,"subagent_type":"general"}`,
		`<task id="`+d.ID+`" state="completed">`+"\n<task_result>\n"+answer+"\n</task_result>\n</task>", `"parentSessionId":"`+o.ID+`","sessionId":"`+d.ID+`"`)
}

func (o *openCode) compact(summary string) {
	o.user(`{"type":"compaction","auto":false}`)
	o.step("stop", `"mode":"compaction","agent":"compaction","summary":true`, openCodeText(summary))
}

func (o *openCode) close() error {
	o.exec(`UPDATE session SET time_updated = ? WHERE id = ?`, o.clock.UnixMilli(), o.ID)
	return o.err
}
