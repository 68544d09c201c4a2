package web

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"session-absorb/absorb"
	"session-absorb/handoff"
)

// handoffCard is a handoff as the inbox shows it.
type handoffCard struct {
	handoff.Item
	// Folder is where the receiver is to work, if that was said.
	Folder string `json:"folder,omitempty"`
}

func cardOf(lib *absorb.Library, item handoff.Item) handoffCard {
	card := handoffCard{Item: item}
	if item.Target.Cwd != "" {
		card.Folder = lib.Folder(item.Target.Cwd)
	}
	return card
}

func (s *Server) brief(r *http.Request) (handoff.Brief, error) {
	id, err := handoff.ParseID(r.PathValue("id"))
	if err != nil {
		return handoff.Brief{}, err
	}
	item, text, err := handoff.Read(s.lib, id)
	return handoff.Brief{Path: item.BriefPath, Text: text}, err
}

// receipt is a handoff after an ack. First is false if another came before.
type receipt struct {
	handoffCard
	First bool `json:"first"`
}

func (s *Server) ack(r *http.Request) (receipt, error) {
	id, err := handoff.ParseID(r.PathValue("id"))
	if err != nil {
		return receipt{}, err
	}
	var body struct{ Note string }
	if err := json.NewDecoder(io.LimitReader(r.Body, 2*handoff.MaxNote)).Decode(&body); err != nil {
		return receipt{}, fmt.Errorf(`cannot read the note (%w). Send {"note": "…"} with at most %d bytes of text`,
			err, handoff.MaxNote)
	}
	item, first, err := handoff.Ack(s.lib, id, body.Note)
	s.watcher.expire()
	return receipt{cardOf(s.lib, item), first}, err
}
