package absorb

import "session-absorb/absorb/session"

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
	menu, found, err := data.Menu(snapshot)
	if snapshot == 0 {
		menu, found, err = data.LastMenu(l.viewer())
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
