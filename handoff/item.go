package handoff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/catalog"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// Status is where a handoff stands.
type Status string

// The states of a handoff.
const (
	Pending      Status = "pending"
	Acknowledged Status = "acknowledged"
	Expired      Status = "expired"   // it waited longer than store.Lifetime
	Withdrawn    Status = "withdrawn" // its sender took it back
)

// Item is a handoff as one caller sees it. Its text is fit to print.
type Item struct {
	store.Handoff
	Status Status `json:"status"`
	// Alias is the sender's.
	Alias string `json:"alias_code"`
	// Own is set if the caller sent it.
	Own bool `json:"own"`
	// AckBy names who acknowledged it.
	AckBy string `json:"ack_by,omitempty"`
}

// From names the sender.
func (i Item) From() string { return termtext.Line(cmp.Or(i.Alias, i.SessionID), 80) }

func itemOf(lib *absorb.Library, h store.Handoff) Item {
	caller, _ := lib.Catalog.Caller()
	item := Item{Handoff: h, Status: Pending, Alias: lib.Catalog.Alias(h.Sender())}
	item.Own = caller.ID != "" && caller == h.Sender()
	// What was stored with --no-redact, or by another tool, is masked here.
	item.Title = lib.Line(h.Title, catalog.MaxTitle)
	item.Notes = masked(lib, h.Notes)
	switch {
	case h.Ack != nil:
		item.Status = Acknowledged
		item.Ack.Note = lib.Clean(h.Ack.Note)
		item.AckBy = lib.Line(cmp.Or(lib.Catalog.Alias(h.Ack.Key), h.Ack.ID, "a terminal"), 80)
	case !h.WithdrawnAt.IsZero():
		item.Status = Withdrawn
	case !h.RequireAck && lib.Env.Now().Sub(h.CreatedAt) >= store.Lifetime:
		item.Status = Expired
	}
	return item
}

func itemsOf(lib *absorb.Library, handoffs []store.Handoff) []Item {
	items := make([]Item, len(handoffs))
	for i, h := range handoffs {
		items[i] = itemOf(lib, h)
	}
	return items
}

// ParseID reads a handoff's id as people type it: "3" or "#3".
func ParseID(typed string) (int64, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(typed), "#"), 10, 64)
	if err != nil || id < 1 {
		return 0, fmt.Errorf(`%q is not a handoff's number. Run "sa inbox" to see them`, typed)
	}
	return id, nil
}

// Find returns the handoff with an id.
func Find(lib *absorb.Library, id int64) (Item, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return Item{}, err
	}
	h, found, err := data.Handoff(id)
	if err != nil {
		return Item{}, err
	}
	if !found {
		return Item{}, absorb.NotFound(`there is no handoff %d. Run "sa inbox --show-all" to see them`, id)
	}
	return itemOf(lib, h), nil
}
