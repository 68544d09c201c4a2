package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
)

type piFormat struct{ root string }

func openPi(home string) (format, error) {
	return piFormat{filepath.Join(home, ".pi", "agent", "sessions")}, nil
}

func (f piFormat) create(d *draft) (transcript, error) {
	d.ID = d.uuid()
	name := d.tick().UTC().Format("2006-01-02T15-04-05-000Z") + "_" + d.ID + ".jsonl"
	d.Path = filepath.Join(f.root, "--"+filepath.Base(d.Cwd)+"--", name)
	p := &pi{lines: openLines(d)}
	p.add(`{"type":"session","version":3,"id":"%s","timestamp":"%s","cwd":%s}`, d.ID, d.stamp(), quote(d.Cwd))
	p.message("system", `"content":"","sections":{"preamble":`+quote(d.preamble(6000))+`}`)
	p.entry("session_info", `"name":`+quote(d.Title))
	return p, nil
}

func (piFormat) reopen(d *draft) (transcript, error) {
	parent, err := lastMatch(d.Path, `"id":("\w+"),"parentId"`)
	if err != nil {
		return nil, err
	}
	return &pi{lines: openLines(d), parent: parent}, nil
}

func (piFormat) close() error { return nil }

type pi struct {
	*lines
	parent string // the last entry's id, as JSON
}

func piText(text string) string { return `{"type":"text","text":` + quote(text) + `}` }

func (p *pi) entry(kind, fields string) {
	id := quote(p.hex(16))
	p.add(`{"type":"%s","id":%s,"parentId":%s,"timestamp":"%s",%s}`, kind, id, cmp.Or(p.parent, "null"), p.stamp(), fields)
	p.parent = id
}

func (p *pi) message(role, fields string) {
	p.entry("message", fmt.Sprintf(`"message":{"role":"%s",%s}`, role, fields))
}

func (p *pi) prompt(text string) { p.message("user", `"content":[`+piText(text)+`]`) }

func (p *pi) say(blocks, stop string) {
	p.message("assistant", fmt.Sprintf(`"content":[%s],"api":"api-1","provider":"vendor","model":"model-1",`+
		`"usage":{"input":900,"output":20,"cacheRead":0,"cacheWrite":0,"totalTokens":920,`+
		`"cost":{"input":0,"output":0,"cacheRead":0,"cacheWrite":0,"total":0}},"stopReason":"%s"`, blocks, stop))
}

func (p *pi) reply(text string) { p.say(piText(text), "stop") }

func (p *pi) call(remark, name, input, output string, failed bool) {
	id := "call_" + p.hex(24)
	p.say(fmt.Sprintf(`%s,{"type":"toolCall","id":"%s","name":"%s","arguments":%s}`, piText(remark), id, name, input),
		"toolUse")
	p.message("toolResult",
		fmt.Sprintf(`"toolCallId":"%s","toolName":"%s","content":[%s],"isError":%t`, id, name, piText(output), failed))
}

func (p *pi) run(remark, command, output string, exit int) {
	if exit != 0 {
		output += fmt.Sprint("\n\nCommand exited with code ", exit)
	}
	p.call(remark, "bash", `{"command":`+quote(command)+`}`, output, exit != 0)
}

func (p *pi) read(path, content string) {
	p.call("", "read", `{"path":`+quote(path)+`}`, content, false)
}

func (p *pi) edit(path, before, after string) {
	input := fmt.Sprintf(`{"path":%s,"edits":[{"oldText":%s,"newText":%s}]}`, quote(path), quote(before), quote(after))
	p.call("", "edit", input, "Successfully replaced 1 block(s) in "+path+".", false)
}

func (p *pi) compact(summary string) {
	p.entry("compaction", fmt.Sprintf(`"summary":%s,"firstKeptEntryId":%s`, quote(summary), p.parent))
}

func (p *pi) rewind(prompt, reply string) {
	parent := p.parent
	p.prompt(prompt)
	p.reply(reply)
	p.parent = parent
}
