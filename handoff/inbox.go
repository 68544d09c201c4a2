package handoff

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"session-absorb/absorb"
	"session-absorb/absorb/host"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
	"session-absorb/absorb/termtext"
)

// Status is where a handoff stands.
type Status string

// The states of a handoff.
const (
	Pending      Status = "pending"
	Acknowledged Status = "acknowledged"
	Expired      Status = "expired" // it waited longer than store.Lifetime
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

func itemOf(lib *absorb.Library, h store.Handoff, alias string) Item {
	caller, _ := lib.Caller()
	item := Item{Handoff: h, Status: Pending, Alias: alias, Own: caller.ID != "" && caller == h.Sender()}
	// What was stored with --no-redact, or by another tool, is masked here.
	item.Title = lib.Line(h.Title, 200)
	item.Notes = masked(lib, h.Notes)
	switch {
	case h.Ack != nil:
		item.Ack.Note = lib.Clean(h.Ack.Note)
		item.Status, item.AckBy = Acknowledged, lib.Line(cmp.Or(lib.Alias(h.Ack.Key), h.Ack.ID, "a terminal"), 80)
	case !h.RequireAck && lib.Env.Now().Sub(h.CreatedAt) >= store.Lifetime:
		item.Status = Expired
	}
	return item
}

// Filter says whose inbox to show. The zero value is the caller's.
type Filter struct {
	Source session.Source
	Cwd    string
	// ShowAll adds the handoffs that were acknowledged or have expired.
	ShowAll bool
	// Everyone adds those for other CLIs, folders and sessions.
	Everyone bool
	// Limit is the most to return, or 0 for all.
	Limit int
}

// Inbox returns, newest first, the handoffs that wait for the caller, and the
// caller's own while they wait or were lately acknowledged.
func Inbox(lib *absorb.Library, filter Filter) ([]Item, error) {
	data, err := lib.Store()
	if err != nil {
		return nil, err
	}
	caller, _ := lib.Caller() // if in doubt, it misses only what is for one session
	var all []store.Handoff
	if filter.ShowAll {
		all, err = data.Handoffs()
	} else {
		all, err = data.OpenHandoffs(lib.Env.Now(), caller)
	}
	items := []Item{}
	if len(all) == 0 {
		return items, err
	}
	r := receiver{id: caller.ID, source: cmp.Or(filter.Source, lib.CallerSource()), dir: host.Real(cmp.Or(filter.Cwd, lib.Env.Dir))}
	r.project = lib.Project(r.dir)
	for _, h := range all {
		if filter.Everyone || r.fits(h.Target) || caller.ID != "" && caller == h.Sender() {
			if items = append(items, itemOf(lib, h, lib.Alias(h.Sender()))); len(items) == filter.Limit {
				break
			}
		}
	}
	return items, err
}

type receiver struct {
	id      string
	source  session.Source // empty for a person at a terminal, whom every CLI fits
	dir     string
	project *absorb.Project
}

func (r receiver) fits(target store.Target) bool {
	// A session that was started further up in the same work tree fits too.
	inFolder := func() bool {
		return host.Within(r.dir, target.Cwd) || r.project.Git && host.Within(target.Cwd, r.dir) && r.project.Holds(target.Cwd)
	}
	return (target.CLI == "" || r.source == "" || target.CLI == r.source) &&
		(target.Session == "" || target.Session == r.id) &&
		(target.Cwd == "" || inFolder())
}

// ParseID reads a handoff's id as people type it: "3" or "#3".
func ParseID(typed string) (int64, error) {
	id, err := strconv.ParseInt(strings.TrimPrefix(strings.TrimSpace(typed), "#"), 10, 64)
	if err != nil || id < 1 {
		return 0, fmt.Errorf(`%q is not a handoff's number. Run "sa inbox" to see them`, typed)
	}
	return id, nil
}

func find(lib *absorb.Library, id int64) (*store.Store, Item, error) {
	data, err := lib.Store()
	if err != nil {
		return nil, Item{}, err
	}
	h, found, err := data.Handoff(id)
	if err == nil && !found {
		err = absorb.NotFound(`there is no handoff %d. Run "sa inbox --show-all" to see them`, id)
	}
	if err != nil {
		return nil, Item{}, err
	}
	return data, itemOf(lib, h, lib.Alias(h.Sender())), nil
}

// Read returns a handoff with the text of its brief.
func Read(lib *absorb.Library, id int64) (Item, string, error) {
	data, item, err := find(lib, id)
	if err != nil {
		return item, "", err
	}
	text, err := data.Brief(id)
	return item, lib.Clean(text), err
}

// Ack records that a handoff has landed with the caller. The note may be empty.
// If another was first, nothing changes and the item says who that was.
func Ack(lib *absorb.Library, id int64, note string) (item Item, first bool, err error) {
	if note != "" {
		if err := checkNote("--note", note); err != nil {
			return item, false, err
		}
	}
	data, item, err := find(lib, id)
	if err != nil || item.Ack != nil {
		return item, false, err
	}
	caller, err := lib.Caller()
	if err != nil {
		return item, false, err
	}
	if first, err = data.Acknowledge(id, store.Ack{Key: caller, At: lib.Env.Now(), Note: lib.Clean(note)}); err != nil {
		return item, false, err
	}
	if caller.ID != "" {
		_, _ = lib.Register(caller, lib.Env.Dir) // failing that, it is shown by its id
	}
	_, item, err = find(lib, id)
	return item, first, err
}
