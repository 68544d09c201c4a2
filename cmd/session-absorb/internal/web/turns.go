package web

import (
	"cmp"
	"net/http"
	"strconv"

	"session-absorb/absorb"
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
	viewErr := s.sessions.view(r, func(_ absorb.Entry, read *session.Session) {
		turnRange := r.FormValue("range")
		p, err = pageOf(s.lib, read.Turns, turnRange, r.Form.Has("whole"))
	})
	return p, cmp.Or(viewErr, err)
}

func pageOf(lib *absorb.Library, all []session.Turn, turnRange string, isWhole bool) (turnPage, error) {
	page := turnPage{Total: len(all), Turns: []turn{}}
	if len(all) == 0 {
		return page, nil
	}
	lastPage := strconv.Itoa(max(1, len(all)-pageTurns+1)) + "-"
	chosen, err := absorb.TurnRange(all, cmp.Or(turnRange, lastPage))
	if err != nil {
		return page, err
	}
	chosen = chosen[:min(len(chosen), pageTurns)]
	textLimit := textSize
	if isWhole {
		chosen = chosen[:1]
		textLimit = wholeSize
	}
	texts := 1
	for i := range chosen {
		texts += 3 * len(chosen[i].Calls)
	}
	toolLimit := min(textLimit, max(pageSize/texts, 200))
	for i := range chosen {
		page.Turns = append(page.Turns, present(lib, &chosen[i], textLimit, toolLimit))
	}
	return page, nil
}

func present(lib *absorb.Library, t *session.Turn, textLimit, toolLimit int) turn {
	shown := turn{Turn: lib.Present(t, toolLimit), Tools: []tool{}, Note: t.IsNote()}
	shown.Cut = len(shown.Text) > textLimit
	shown.Text = termtext.Ends(shown.Text, textLimit)
	for i, presented := range shown.Turn.Tools {
		call := &t.Calls[i]
		diff := lib.DiffOf(call)
		var tasks []session.Task
		for _, task := range call.Details().Tasks {
			tasks = append(tasks, session.Task{Text: lib.Line(task.Text, 200), Status: task.Status})
		}
		shown.Tools = append(shown.Tools, tool{presented, termtext.Ends(diff, toolLimit), tasks})
		shown.Cut = shown.Cut || max(call.Input.Size(), call.Output.Size(), len(diff)) > toolLimit
	}
	return shown
}
