package web

import (
	"cmp"
	"net/http"
	"strconv"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/rank"
)

const pageTurns = 60

// turnPage is a run of turns.
type turnPage struct {
	Total int    `json:"total"`
	Turns []turn `json:"turns"`
}

// turns returns the first page of the parameter "range", which is written as for
// "sa show --turn", or by default the last page of the session. With "whole" the page is
// one turn, and what is still too long for that keeps the part that matches the search "q".
func (s *Server) turns(r *http.Request) (turnPage, error) {
	page := turnPage{Turns: []turn{}}
	err := s.sessions.view(r, func(_ absorb.Entry, read *session.Session) error {
		page.Total = len(read.Turns)
		if page.Total == 0 {
			return nil
		}
		lastPage := strconv.Itoa(max(1, page.Total-pageTurns+1)) + "-"
		chosen, err := absorb.TurnRange(read.Turns, cmp.Or(r.FormValue("range"), lastPage))
		if err != nil {
			return err
		}
		p := presenter{lib: s.lib, session: read, isWhole: r.Form.Has("whole")}
		chosen = chosen[:min(len(chosen), pageTurns)]
		if p.isWhole {
			chosen = chosen[:1]
			p.query, _ = rank.Parse(r.FormValue("q"), s.lib.Env.Now()) // without one, long texts keep their ends
		}
		for i := range chosen {
			page.Turns = append(page.Turns, p.present(&chosen[i]))
		}
		return nil
	})
	return page, err
}
