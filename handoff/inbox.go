package handoff

import (
	"cmp"
	"errors"
	"slices"

	"session-absorb/absorb"
	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// Filter says whose inbox to show. The zero value is the caller's.
type Filter struct {
	Source session.Source
	Cwd    string
	// ShowAll adds the handoffs that were acknowledged or withdrawn, or have expired.
	ShowAll bool
	// Everyone adds those for other CLIs, folders and sessions.
	Everyone bool
	// Limit is the most to return, or 0 for all.
	Limit int
}

// Inbox returns, newest first, the handoffs that wait for the caller, and the caller's
// own while they wait, were lately acknowledged or have expired unread.
func Inbox(lib *absorb.Library, filter Filter) ([]Item, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return nil, err
	}
	caller, _ := lib.Catalog.Caller()
	var handoffs []store.Handoff
	if filter.ShowAll {
		handoffs, err = data.Handoffs()
	} else {
		handoffs, err = currentHandoffs(lib, data, caller)
	}
	if err != nil {
		return nil, err
	}
	r := newReceiver(lib, filter.Source, filter.Cwd)
	handoffs = slices.DeleteFunc(handoffs, func(h store.Handoff) bool {
		own := caller.ID != "" && caller == h.Sender()
		return !filter.Everyone && !own && !r.fits(h.Target)
	})
	if filter.Limit > 0 {
		handoffs = handoffs[:min(filter.Limit, len(handoffs))]
	}
	return itemsOf(lib, handoffs), nil
}

func currentHandoffs(lib *absorb.Library, data *store.Store, caller session.Key) ([]store.Handoff, error) {
	open, openErr := data.OpenHandoffs(lib.Env.Now(), caller)
	expired, expiredErr := data.ExpiredUnread(caller, "", lib.Env.Now())
	handoffs := append(open, expired...)
	slices.SortFunc(handoffs, func(a, b store.Handoff) int { return cmp.Compare(b.ID, a.ID) })
	return handoffs, errors.Join(openErr, expiredErr)
}

// Announced returns, newest first, up to limit handoffs that wait for the calling session:
// the newest of each thread. Its cost does not grow with the store.
func Announced(lib *absorb.Library, limit int) ([]Item, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return nil, err
	}
	targets, err := newReceiver(lib, "", "").targets(data)
	if err != nil {
		return nil, err
	}
	handoffs, err := data.Announced(targets, lib.Env.Now(), limit)
	return itemsOf(lib, handoffs), err
}

// ExpiredUnread returns the last few handoffs that nobody read in time, of those that the
// caller sent and, unless folder is empty, that any session in it sent.
func ExpiredUnread(lib *absorb.Library, folder string) ([]Item, error) {
	data, err := lib.Catalog.Store()
	if err != nil {
		return nil, err
	}
	caller, _ := lib.Catalog.Caller()
	handoffs, err := data.ExpiredUnread(caller, folder, lib.Env.Now())
	return itemsOf(lib, handoffs), err
}

// Read returns a handoff with the text of its brief, and records that the caller has read it.
func Read(lib *absorb.Library, id int64) (Item, string, error) {
	item, err := Find(lib, id)
	if err != nil {
		return Item{}, "", err
	}
	data, err := lib.Catalog.Store()
	if err != nil {
		return Item{}, "", err
	}
	text, err := data.Brief(id)
	if err != nil {
		return Item{}, "", err
	}
	_ = data.MarkRead(id, lib.Catalog.Viewer()) // reading works where nothing can be saved
	return item, lib.Clean(text), nil
}
