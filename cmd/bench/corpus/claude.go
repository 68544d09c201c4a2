package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

type claudeFormat struct{ home string }

func openClaude(home string) (format, error) { return claudeFormat{home}, nil }

func (claudeFormat) close() error { return nil }

func (f claudeFormat) create(d *draft) (transcript, error) {
	d.ID = d.uuid()
	slug := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(d.Cwd, "-")
	d.Path = filepath.Join(f.home, ".claude", "projects", slug, d.ID+".jsonl")
	c := &claude{lines: openLines(d), parent: "null", sidechain: "false", isNew: true}
	c.note("mode", `"mode":"normal"`)
	c.note("permission-mode", `"permissionMode":"acceptEdits"`)
	c.note("ai-title", `"aiTitle":`+quote(d.Title))
	return c, nil
}

func (claudeFormat) reopen(d *draft) (transcript, error) {
	parent, err := lastMatch(d.Path, `"uuid": ?("[^"]+")`)
	if err != nil {
		return nil, err
	}
	return &claude{lines: openLines(d), parent: parent, sidechain: "false"}, nil
}

type claude struct {
	*lines
	parent    string // as JSON
	sidechain string // the value of isSidechain, and what follows it
	isNew     bool
}

// note adds a record that is outside the tree of messages.
func (c *claude) note(kind, fields string) {
	c.add(`{"type":"%s",%s,"sessionId":"%s"}`, kind, fields, c.ID)
}

// node adds a record to the tree.
func (c *claude) node(before, after string) {
	id := c.uuid()
	c.add(`{"parentUuid":%s,"isSidechain":%s,%s,"uuid":"%s","timestamp":"%s",%s"userType":"external","entrypoint":"cli","cwd":%s,"sessionId":"%s","version":"2.1.358","gitBranch":"main"}`,
		c.parent, c.sidechain, before, id, c.stamp(), after, quote(c.Cwd), c.ID)
	c.parent = quote(id)
}

func (c *claude) user(content, after string) {
	c.node(`"promptId":"`+c.uuid()+`","type":"user","message":{"role":"user","content":`+content+`}`, after)
}

// assistant adds one message: a request record, then a line for each block.
func (c *claude) assistant(stop string, blocks ...string) {
	id := c.hex(24)
	c.note("api-request", fmt.Sprintf(`"id":"%s","timestamp":"%s","querySource":"repl_main_thread","params":{"model":"claude-opus-5-6","max_tokens":128000,"thinking":{"type":"adaptive"}},"tail":["%s"],"requestDigest":"%[3]s"`, c.uuid(), c.stamp(), c.hex(32)))
	for i, block := range blocks {
		c.node(fmt.Sprintf(`"message":{"id":"msg_%s","type":"message","role":"assistant","model":"claude-opus-5-6","content":[%s],"stop_reason":"%s","stop_sequence":null,`+
			`"usage":{"input_tokens":100,"cache_creation_input_tokens":0,"cache_read_input_tokens":9000,"output_tokens":20,"server_tool_use":{"web_search_requests":0,"web_fetch_requests":0},"service_tier":"standard"}},`+
			`"apiBlockIndex":%d,"requestId":"req_%[1]s","type":"assistant"`, id, block, stop, i), `"madeBy":"model",`)
	}
}

func claudeText(text string) string { return `{"type":"text","text":` + quote(text) + `}` }

func (c *claude) prompt(text string) {
	c.note("file-history-snapshot", `"snapshot":{"trackedFileBackups":{}},"isSnapshotUpdate":false`)
	c.user(quote(text), `"origin":{"kind":"human"},"promptSource":"typed",`)
	if c.isNew {
		c.isNew = false
		c.node(`"attachment":{"type":"skill_listing"},"type":"attachment"`, `"rendered":[{"content":`+quote("<system-reminder>\n"+c.preamble(25_000)+"</system-reminder>")+`}],`)
		c.note("api-request-shape", `"shape":{"system":[`+claudeText(c.preamble(25_000))+`],"tools":[{"name":"Agent","description":`+quote(c.preamble(85_000))+`}]}`)
	}
}

func (c *claude) reply(text string) {
	c.assistant("end_turn", `{"type":"thinking","thinking":`+quote(c.text.prose(100))+`,"signature":"`+c.hex(32)+`"}`, claudeText(text))
	c.node(`"type":"system","subtype":"turn_duration","durationMs":529`, "")
	c.note("last-prompt", `"leafUuid":`+c.parent)
	if c.Title != "" {
		c.note("ai-title", `"aiTitle":`+quote(c.Title))
	}
}

// call adds a tool call and its result, and returns the call's id.
func (c *claude) call(remark, name, input, output string, failed bool, detail string) string {
	id := "toolu_" + c.hex(24)
	blocks := []string{fmt.Sprintf(`{"type":"tool_use","id":"%s","name":"%s","input":%s}`, id, name, input)}
	if remark != "" {
		blocks = []string{claudeText(remark), blocks[0]}
	}
	c.assistant("tool_use", blocks...)
	c.note("call-started", fmt.Sprintf(`"toolUseId":"%s","name":"%s","input":%s`, id, name, input))
	c.user(fmt.Sprintf(`[{"tool_use_id":"%s","type":"tool_result","content":%s,"is_error":%t}]`, id, quote(output), failed),
		`"toolUseResult":`+detail+`,"sourceToolAssistantUUID":`+c.parent+`,`)
	return id
}

func (c *claude) run(remark, command, output string, exit int) {
	detail := `{"stdout":` + quote(output) + `,"stderr":"","interrupted":false,"isImage":false}`
	if exit != 0 {
		output = "Exit code " + strconv.Itoa(exit) + "\n" + output
		detail = quote("Error: " + output)
	}
	c.call(remark, "Bash", `{"command":`+quote(command)+`}`, output, exit != 0, detail)
}

func (c *claude) read(path, content string) {
	c.call("", "Read", `{"file_path":`+quote(path)+`}`, content, false,
		fmt.Sprintf(`{"type":"text","file":{"filePath":%s,"content":%s}}`, quote(path), quote(content)))
}

func (c *claude) edit(path, before, after string) {
	c.call("", "Edit", fmt.Sprintf(`{"replace_all":false,"file_path":%s,"old_string":%s,"new_string":%s}`, quote(path), quote(before), quote(after)),
		"The file "+path+" has been updated successfully.", false,
		fmt.Sprintf(`{"filePath":%s,"oldString":%s,"newString":%s,"originalFile":%s,"structuredPatch":[],"userModified":false}`,
			quote(path), quote(before), quote(after), quote(strings.Repeat(before+"\n", 4))))
}

func (c *claude) delegate(task, answer string) {
	agent := "a" + c.hex(16)
	d := c.child()
	stem := filepath.Join(strings.TrimSuffix(c.Path, ".jsonl"), "subagents", "agent-"+agent)
	d.ID = c.ID
	d.Path = stem + ".jsonl"
	d.Title = ""
	child := &claude{lines: openLines(d), parent: "null", sidechain: `true,"agentId":"` + agent + `"`}
	child.user(quote(task), "")
	c.fail(d.assist(child, answer))

	id := c.call("", "Agent", `{"description":"Look around","prompt":`+quote(task)+`,"subagent_type":"general-purpose"}`, answer, false,
		`{"status":"completed","agentId":"`+agent+`","content":[`+claudeText(answer)+`]}`)
	c.fail(os.WriteFile(stem+".meta.json", []byte(`{"agentType":"general-purpose","description":"Look around","toolUseId":"`+id+`","finished":true}`), 0o600))
}

func (c *claude) compact(summary string) {
	logicalParent := c.parent
	c.parent = "null"
	c.node(`"logicalParentUuid":`+logicalParent+`,"type":"system","subtype":"compact_boundary","content":"Conversation compacted","compactMetadata":{"trigger":"auto","preTokens":160000}`, "")
	c.user(quote(summary), `"isVisibleInTranscriptOnly":true,"isCompactSummary":true,`)
}

func (c *claude) rewind(prompt, reply string) {
	kept := c.parent
	c.prompt(prompt)
	c.reply(reply)
	c.parent = kept
}
