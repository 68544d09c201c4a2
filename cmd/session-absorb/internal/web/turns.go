package web

import (
	"cmp"
	"net/http"
	"strconv"

	"session-absorb/absorb"
	"session-absorb/absorb/provider/patch"
	"session-absorb/absorb/session"
	"session-absorb/absorb/termtext"
)

// Sizes are in bytes. Whatever is longer keeps its two ends.
const (
	pageTurns = 60
	// pageSize is shared among the texts of a page: three for each call.
	pageSize = 4 << 20
	// A text is cut to textSize in a page, and to wholeSize when its turn is asked for whole.
	textSize  = 16 << 10
	wholeSize = 1 << 20
)

// turnPage is a run of turns.
type turnPage struct {
	Total int    `json:"total"`
	Turns []turn `json:"turns"`
}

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
	// Tasks is the whole list after a call that changed it.
	Tasks []session.Task `json:"tasks,omitempty"`
}

// turns returns the first page of the parameter "range", which is written as
// for "sa show --turn", or by default the last page of the session. With "whole"
// the page is one turn.
func (s *Server) turns(r *http.Request) (p turnPage, err error) {
	viewErr := s.shelf.view(r, func(e absorb.Entry, read *session.Session) {
		p = turnPage{Total: len(read.Turns), Turns: []turn{}}
		if p.Total == 0 {
			return
		}
		var chosen []session.Turn
		chosen, err = absorb.TurnRange(read.Turns, cmp.Or(r.FormValue("range"), strconv.Itoa(max(1, p.Total-pageTurns+1))+"-"))
		count, limit := pageTurns, textSize
		if r.Form.Has("whole") {
			count, limit = 1, wholeSize
		}
		chosen = chosen[:min(len(chosen), count)]
		texts := 1
		for i := range chosen {
			texts += 3 * len(chosen[i].Calls)
		}
		for i := range chosen {
			p.Turns = append(p.Turns, present(s.lib, &chosen[i], limit, min(limit, max(pageSize/texts, 200))))
		}
	})
	return p, cmp.Or(viewErr, err)
}

func present(lib *absorb.Library, t *session.Turn, textLimit, toolLimit int) turn {
	shown := turn{Turn: lib.Present(t, toolLimit), Tools: []tool{}, Note: t.IsNote()}
	shown.Cut, shown.Text = len(shown.Text) > textLimit, termtext.Ends(shown.Text, textLimit)
	for i, presented := range shown.Turn.Tools {
		call, diff := &t.Calls[i], ""
		if call.Kind == session.EditTool {
			// Masked first: a diff may keep only some lines of a key.
			diff = lib.Clean(patch.Of(lib.Masker.JSON(call.Input.Text())))
		}
		var tasks []session.Task
		for _, task := range call.Details().Tasks {
			tasks = append(tasks, session.Task{Text: lib.Line(task.Text, 200), Status: task.Status})
		}
		shown.Tools = append(shown.Tools, tool{presented, termtext.Ends(diff, toolLimit), tasks})
		shown.Cut = shown.Cut || max(call.Input.Size(), call.Output.Size(), len(diff)) > toolLimit
	}
	return shown
}
