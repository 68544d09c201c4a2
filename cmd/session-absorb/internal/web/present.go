package web

import (
	"math"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/changes"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
	"session-absorb/rank"
)

// Sizes are in bytes: of one text, and of all the texts of a turn's calls.
const (
	textSize      = 16 << 10
	turnSize      = 96 << 10
	wholeTextSize = 1 << 20
	wholeTurnSize = 16 << 20
	leastTextSize = 400
)

const maxTask = 200 // characters

type turn struct {
	absorb.Turn
	Tools []tool `json:"tools"`
	// Note marks what a transfer wrote, and nobody said.
	Note bool `json:"note,omitempty"`
	// Cut is set if asking for the turn whole would show more.
	Cut bool `json:"cut,omitempty"`
}

type tool struct {
	absorb.Tool
	Diff string `json:"diff,omitempty"`
	// Added and Removed count the lines of the diff before it was cut.
	Added   int `json:"added,omitempty"`
	Removed int `json:"removed,omitempty"`
	// Files are those that the call changed, also through a shell or a subagent.
	Files []string `json:"files,omitempty"`
	// Tasks is the whole list after a call that changed it.
	Tasks []session.Task `json:"tasks,omitempty"`
	// ByUser marks a command that the user ran after the turn.
	ByUser bool `json:"by_user,omitempty"`
	// Subagent has SubagentTurns turns if the turn was asked for whole, and otherwise none.
	Subagent      []turn `json:"subagent,omitempty"`
	SubagentTurns int    `json:"subagent_turns,omitempty"`
}

// presenter readies a session's turns for the page. Its methods change a copy.
type presenter struct {
	lib     *absorb.Library
	session *session.Session
	isWhole bool
	query   *rank.Query // may be nil

	// The limits and the outcome of the turn in hand.
	textLimit, toolLimit int
	hasCut               bool
}

func (p presenter) present(t *session.Turn) turn {
	typed := p.typedAfter(t.Number)
	const textsOfCall = 3
	texts := textsOfCall * max(1, p.countCalls(t.Calls)+len(typed))
	p.textLimit = textSize
	share := turnSize / texts
	if p.isWhole {
		p.textLimit = wholeTextSize
		share = wholeTurnSize / texts
	}
	p.toolLimit = min(p.textLimit, max(share, leastTextSize))

	shown := p.turn(t)
	for _, call := range typed {
		run := p.tool(call)
		run.ByUser = true
		shown.Tools = append(shown.Tools, run)
	}
	shown.Cut = p.hasCut && !p.isWhole
	return shown
}

// typedAfter returns the user's own commands that stand under a turn, as they do in a search.
func (p *presenter) typedAfter(number int) []*session.Call {
	var calls []*session.Call
	for i := range p.session.Shell {
		if run := &p.session.Shell[i]; max(run.After, 1) == number {
			calls = append(calls, &run.Call)
		}
	}
	return calls
}

func (p *presenter) countCalls(calls []session.Call) int {
	count := len(calls)
	if !p.isWhole {
		return count
	}
	for i := range calls {
		for _, inner := range calls[i].Details().Subagent {
			count += p.countCalls(inner.Calls)
		}
	}
	return count
}

func (p *presenter) turn(t *session.Turn) turn {
	speech := *t
	speech.Calls = nil
	shown := turn{Turn: p.lib.Present(&speech, 0), Tools: []tool{}, Note: t.IsNote()}
	shown.Text = p.cut(shown.Text, p.textLimit)
	for i := range t.Calls {
		shown.Tools = append(shown.Tools, p.tool(&t.Calls[i]))
	}
	return shown
}

func (p *presenter) tool(call *session.Call) tool {
	shown := tool{Tool: p.lib.PresentCall(call, math.MaxInt)}
	shown.Subject = p.cut(shown.Subject, p.toolLimit)
	shown.Input = p.cut(shown.Input, p.toolLimit)
	shown.Output = p.cut(shown.Output, p.toolLimit)

	diff := p.lib.DiffOf(call)
	shown.Added = strings.Count("\n"+diff, "\n+")
	shown.Removed = strings.Count("\n"+diff, "\n-")
	shown.Diff = p.cut(diff, p.toolLimit)
	for _, change := range changes.Of(call, p.session.Cwd) {
		shown.Files = append(shown.Files, p.lib.Clean(change.Path))
	}

	details := call.Details()
	for _, task := range details.Tasks {
		shown.Tasks = append(shown.Tasks, session.Task{Text: p.lib.Line(task.Text, maxTask), Status: task.Status})
	}
	shown.SubagentTurns = len(details.Subagent)
	if !p.isWhole {
		p.hasCut = p.hasCut || shown.SubagentTurns > 0
		return shown
	}
	for i := range details.Subagent {
		shown.Subagent = append(shown.Subagent, p.turn(&details.Subagent[i]))
	}
	return shown
}

// cut keeps the part of a long text that matches the query, or else its two ends.
func (p *presenter) cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	p.hasCut = true
	if p.query != nil {
		if excerpt, matches := p.query.Excerpt(text, limit); len(matches) > 0 {
			return excerpt
		}
	}
	return termtext.Ends(text, limit)
}
