package absorb

import (
	"strconv"
	"strings"

	"session-absorb/absorb/session"
	"session-absorb/absorb/store"
)

// MenuNumber reads a menu's number as people type it: "2", "#2" or "2.".
func MenuNumber(typed string) (number int, ok bool) {
	number, err := strconv.Atoi(strings.Trim(typed, "#. "))
	return number, err == nil
}

// SaveMenu remembers that the caller was shown entries, numbered from 1. It
// returns the menu's snapshot number, or 0 if it could not be saved.
func (l *Library) SaveMenu(entries []Entry) int64 {
	data, err := l.store()
	if err != nil {
		return 0
	}
	keys := make([]session.Key, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	snapshot, err := data.SaveMenu(l.viewer(), keys)
	if l.warn(err); err != nil {
		return 0
	}
	return snapshot
}

// Pick returns the session with a number in a menu, whatever has changed since
// it was shown. Snapshot 0 is the menu that the caller saw last.
func (l *Library) Pick(number int, snapshot int64) (Entry, error) {
	data, err := l.store()
	if err != nil {
		return Entry{}, err
	}
	var menu store.Menu
	var found bool
	if snapshot == 0 {
		menu, found, err = data.LastMenu(l.viewer())
	} else {
		menu, found, err = data.Menu(snapshot)
	}
	switch {
	case err != nil:
		return Entry{}, err
	case !found:
		return Entry{}, NotFound(`there is no menu to pick %d from. Run "sa list" first, or give an alias`, number)
	case number < 1 || number > len(menu.Sessions):
		return Entry{}, NotFound("the menu has no number %d. Pick from 1 to %d", number, len(menu.Sessions))
	}
	return l.Entry(menu.Sessions[number-1])
}
