package corpus

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
)

type codex struct {
	*lines
	format  *codexFormat
	ordinal int
	turn    string
	parent  string // of a subagent
	isNew   bool   // the index has no row for it
}

// rollout starts a file of the thread. A rewind starts a further one, with a suffix.
func (c *codex) rollout(d *draft, suffix, fields string) {
	now := d.tick().UTC()
	d.Path = filepath.Join(c.format.root, "sessions", now.Format("2006/01/02"), "rollout-"+now.Format("2006-01-02T15-04-05-")+d.ID+suffix+".jsonl")
	c.lines = openLines(d)
	c.record("session_meta", fmt.Sprintf(`"id":"%s","timestamp":"%s","cwd":%s,"originator":"codex-tui","cli_version":"0.177.4","source":%s,"model_provider":"openai",`+
		`"base_instructions":{"text":%s},"history_mode":"paginated",%s"git":{"commit_hash":"%s","branch":"main"}`,
		d.ID, d.stamp(), quote(d.Cwd), c.source(`"cli"`), quote(d.preamble(20_000)), fields, d.hex(20)+d.hex(20)))
}

// source says what started the thread.
func (c *codex) source(byUser string) string {
	if c.parent == "" {
		return byUser
	}
	return `{"subagent":{"thread_spawn":{"parent_thread_id":"` + c.parent + `","depth":1,"agent_path":"/root/helper"}}}`
}

// threadID returns a UUID of version 7, whose start is the time.
func threadID(d *draft) string {
	milliseconds := d.tick().UnixMilli()
	return fmt.Sprintf("%08x-%04x-7%s", milliseconds>>16, milliseconds&0xffff, d.uuid()[15:])
}

func (c *codex) record(kind, payload string) {
	c.add(`{"timestamp":"%s","ordinal":%d,"type":"%s","payload":{%s}}`, c.stamp(), c.ordinal, kind, payload)
	c.ordinal++
}

// item adds what the interface shows, and response what the model sees.
func (c *codex) item(kind, id, fields string) {
	c.record("event_msg", fmt.Sprintf(`"type":"item_completed","thread_id":"%s","turn_id":"%s","item":{"type":"%s","id":"%s"%s},"completed_at_ms":%d`,
		c.ID, c.turn, kind, id, fields, c.clock.UnixMilli()))
}

func (c *codex) response(kind, fields, contentKind string) {
	c.record("response_item", fmt.Sprintf(`"type":"%s",%s,"internal_chat_message_metadata_passthrough":{"turn_id":"%s","content_item_kinds":["%s"]}`, kind, fields, c.turn, contentKind))
}

func codexInput(text string) string { return `{"type":"input_text","text":` + quote(text) + `}` }

func (c *codex) begin() {
	isFirst := c.turn == "" && c.isNew
	c.turn = threadID(c.draft)
	c.record("event_msg", `"type":"task_started","turn_id":"`+c.turn+`","model_context_window":258400`)
	if isFirst {
		c.response("additional_tools", `"role":"developer","tools":[{"type":"custom","name":"exec","description":`+quote(c.preamble(35_000))+`}]`, "unknown")
		c.response("message", `"role":"developer","content":[`+codexInput(c.preamble(20_000))+`]`, "model.base_instructions")
		c.response("message", `"role":"user","content":[`+codexInput("# AGENTS.md instructions for "+c.Cwd+"\n\n<INSTRUCTIONS>\n"+c.preamble(1000)+"</INSTRUCTIONS>")+`]`, "agents_md.instructions")
		c.record("world_state", `"full":true,"state":{"host_skills":{"body":`+quote(c.preamble(4000))+`}}`)
	}
	c.record("turn_context", `"turn_id":"`+c.turn+`","cwd":`+quote(c.Cwd)+`,"approval_policy":"on-request","model":"gpt-6.3-astra","summary":"none","sandbox_policy":{"type":"workspace-write","network_access":false}`)
}

func (c *codex) prompt(text string) {
	c.begin()
	c.response("message", `"role":"user","content":[`+codexInput(text)+`]`, "user.text")
	c.item("UserMessage", c.uuid(), `,"content":[{"type":"text","text":`+quote(text)+`,"text_elements":[]}]`)
}

func (c *codex) say(phase, text string) {
	id := "msg_" + c.hex(24)
	c.item("AgentMessage", id, `,"content":[{"type":"Text","text":`+quote(text)+`}],"phase":"`+phase+`"`)
	c.response("message", `"id":"`+id+`","role":"assistant","content":[{"type":"output_text","text":`+quote(text)+`}],"phase":"`+phase+`"`, "unknown")
}

func (c *codex) countTokens() {
	const usage = `{"input_tokens":1200,"cached_input_tokens":0,"cache_write_input_tokens":0,"output_tokens":40,"reasoning_output_tokens":0,"total_tokens":1240}`
	c.record("token_usage_record", `"thread_id":"`+c.ID+`","turn_id":"`+c.turn+`","usage":`+usage+`,"turn_token_usage":`+usage+`,"thread_token_usage":`+usage)
	c.record("event_msg", `"type":"token_count","info":{"total_token_usage":`+usage+`,"last_token_usage":`+usage+`,"model_context_window":258400}`)
}

func (c *codex) reply(text string) {
	id := "rs_" + c.hex(24)
	thought := quote(c.text.prose(100))
	c.item("Reasoning", id, `,"summary_text":[`+thought+`],"raw_content":[]`)
	c.response("reasoning", `"id":"`+id+`","summary":[{"type":"summary_text","text":`+thought+`}],"encrypted_content":"`+strings.Repeat(c.hex(32), 20)+`"`, "unknown")
	c.say("final_answer", text)
	c.countTokens()
	c.record("event_msg", `"type":"task_complete","turn_id":"`+c.turn+`","last_agent_message":`+quote(text))
}

// script adds a call in code mode, where the model writes JavaScript.
func (c *codex) script(code, itemKind, itemFields, result string) {
	call := `"call_id":"call_` + c.hex(24) + `"`
	c.response("custom_tool_call", `"status":"completed",`+call+`,"name":"exec","input":`+quote("text(await tools."+code+")"), "unknown")
	c.item(itemKind, "exec-"+c.uuid(), itemFields)
	c.response("custom_tool_call_output", call+`,"output":[`+codexInput("Script completed\nWall time 0.1 seconds\nOutput:\n")+","+codexInput(result)+"]", "unknown")
	c.countTokens()
}

func (c *codex) run(remark, command, output string, exit int) {
	if remark != "" {
		c.say("commentary", remark)
	}
	folder := url.URL{Scheme: "file", Path: filepath.ToSlash(c.Cwd)}
	status := "completed"
	if exit != 0 {
		status = "failed"
	}
	c.script("exec_command({cmd:"+quote(command)+"})", "CommandExecution",
		fmt.Sprintf(`,"command":["/bin/bash","-lc",%s],"cwd":%s,"parsed_cmd":[{"type":"unknown","cmd":%[1]s}],"source":"unified_exec_startup","status":"%[3]s","aggregated_output":%s,"exit_code":%d`,
			quote(command), quote(folder.String()), status, quote(output), exit),
		`{"exit_code":`+strconv.Itoa(exit)+`,"output":`+quote(output)+`}`)
}

func (c *codex) read(path, content string) { c.run("", "cat "+path, content, 0) }

func (c *codex) edit(path, before, after string) {
	hunk := "@@\n" + diff(before, after)
	c.script("apply_patch("+quote("*** Begin Patch\n*** Update File: "+path+"\n"+hunk+"*** End Patch")+")", "FileChange",
		`,"changes":{`+quote(path)+`:{"type":"update","unified_diff":`+quote(hunk)+`,"move_path":null}},"status":"completed"`, "{}")
}

func (c *codex) delegate(task, answer string) {
	d := c.child()
	call := "call_" + c.hex(24)
	path := "/root/helper" + strconv.Itoa(c.Subagents)
	d.ID = threadID(d)
	child := &codex{format: c.format, parent: c.ID, isNew: true}
	child.rollout(d, "", `"forked_from_id":"`+c.ID+`","parent_thread_id":"`+c.ID+`","thread_source":"subagent","agent_path":"`+path+`","subagent_history_start_ordinal":1,`)
	child.begin()
	child.response("agent_message", `"author":"/root","recipient":"`+path+`","content":[{"type":"encrypted_content","encrypted_content":"`+c.hex(32)+`"}]`, "unknown")
	c.fail(d.assist(child, answer))

	c.response("function_call", `"name":"spawn_agent","namespace":"collaboration","arguments":`+quote(`{"task_name":"`+filepath.Base(path)+`","message":`+quote(task)+`}`)+`,"call_id":"`+call+`"`, "unknown")
	c.item("SubAgentActivity", call, `,"kind":"started","agent_thread_id":"`+d.ID+`","agent_path":"`+path+`"`)
	c.response("function_call_output", `"call_id":"`+call+`","output":`+quote(`{"task_name":"`+path+`"}`), "unknown")
	c.response("agent_message", `"author":"`+path+`","recipient":"/root","content":[`+codexInput("Message Type: FINAL_ANSWER\nTask name: /root\nSender: "+path+"\nPayload:\n"+answer)+`]`, "unknown")
}

func (c *codex) compact(summary string) {
	c.begin()
	c.record("compacted", `"message":`+quote("Another language model started this work.\n"+summary)+
		`,"replacement_history":[{"type":"message","role":"developer","content":[`+codexInput(c.preamble(55_000))+`]}]`)
	c.item("ContextCompaction", c.uuid(), "")
	c.record("event_msg", `"type":"task_complete","turn_id":"`+c.turn+`","last_agent_message":null`)
}

// rewind leaves the exchange in this file, and goes on in one that is based on
// the part before it.
func (c *codex) rewind(prompt, reply string) {
	name := strings.TrimSuffix(c.Path, ".jsonl")
	base := fmt.Sprintf(`"history_base":{"thread_id":"%s","end_ordinal_exclusive":%d,"end_byte_offset":%d},`, name[len(name)-len(c.ID):], c.ordinal, c.written)
	kept := c.ordinal
	c.prompt(prompt)
	c.reply(reply)
	err := c.lines.close()
	c.ordinal = kept
	c.rollout(c.draft, "_"+threadID(c.draft), base)
	c.fail(err)
}

func (c *codex) close() error {
	c.fail(c.format.index(c))
	return c.lines.close()
}
