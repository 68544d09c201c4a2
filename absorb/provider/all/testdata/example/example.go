// Package example reads the sessions of Example, an invented coding agent.
package example

import (
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// CLI describes Example.
var CLI = provider.CLI{
	Source: "example", Name: "Example", Program: "example", Revision: 1,
	Emoji: "🟡", Glyph: "●E", Color: 220,

	Home:  provider.Dir{Var: "EXAMPLE_HOME", Default: ".example"},
	Store: provider.Files{Globs: []string{"sessions/*/{id}.jsonl"}, Read: read},
	Tools: provider.Tools{
		{Name: "run", Kind: session.CommandTool, Subject: "line"},
		{Name: "change", Kind: session.EditTool, Subject: "file", Old: "from", New: "to"},
	},
	HeaderFromEnds: true,

	Resume:      []string{"--resume", provider.ID},
	IDVar:       "EXAMPLE_SESSION",
	SessionVars: []string{"EXAMPLE_SESSION"},
}

func read(r *provider.Reader) error {
	for record := range r.Records(r.Path) {
		id := record.Get("id").Text()
		at := record.Get("time").Time()
		switch record.Get("type").Text() {
		case "start":
			r.Cwd = record.Get("folder").Text()
		case "user":
			r.Prompt(session.Turn{ID: id, Time: at, Text: record.Get("text").Text()})
		case "model":
			r.Model = record.Get("model").Text()
			r.Reply(session.Turn{ID: id, Time: at, Text: record.Get("text").Text()})
		case "call":
			r.AddCall(at, r.NewCall(id, record.Get("tool").Text(), record.Get("input")))
		case "result":
			r.FindCall(id).Answer(session.Result{
				Exit:   record.Get("exit").Int(),
				Output: record.Get("output").Payload(),
			})
		}
	}
	return nil
}
