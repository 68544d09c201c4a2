package catalog

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"session-absorb/absorb/host"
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
func (c *Catalog) SaveMenu(entries []Entry) int64 {
	keys := make([]session.Key, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	snapshot := fromStore(c, func(data *store.Store) (int64, error) {
		snapshot, err := data.SaveMenu(c.Viewer(), keys)
		if err != nil {
			return 0, err
		}
		return snapshot, nil
	})
	if snapshot == 0 {
		_ = os.Mkdir(c.unsavedMenuMarker(), 0o700) // lastMenuMayBeUnsaved covers a failure
	} else {
		_ = os.Remove(c.unsavedMenuMarker())
	}
	return snapshot
}

// unsavedMenuMarker exists while the menu that the caller saw last is not in the store.
// It is among the temporary files, which most sandboxes can write.
func (c *Catalog) unsavedMenuMarker() string {
	owner := xxhash.Sum64String(c.env.DataDir() + "\x00" + c.Viewer())
	return filepath.Join(c.env.TempDir(), fmt.Sprintf("session-absorb-unsaved-menu-%x", owner))
}

func (c *Catalog) lastMenuMayBeUnsaved() bool {
	if _, err := os.Lstat(c.unsavedMenuMarker()); err == nil {
		return true
	}
	return !host.CanWriteIn(c.env.TempDir()) && !host.CanWriteIn(c.env.DataDir())
}

// Pick returns the session with a number in a menu, whatever has changed since
// it was shown. Snapshot 0 is the menu that the caller saw last.
func (c *Catalog) Pick(number int, snapshot int64) (Entry, error) {
	menu, found, err := c.menu(snapshot)
	switch {
	case err != nil:
		return Entry{}, err
	case !found:
		return Entry{}, NotFound(`there is no menu to pick %d from. Run "sa list" first, or give an alias`, number)
	case number < 1 || number > len(menu.Sessions):
		return Entry{}, NotFound("the menu has no number %d. Pick from 1 to %d", number, len(menu.Sessions))
	}
	return c.Entry(menu.Sessions[number-1])
}

func (c *Catalog) menu(snapshot int64) (store.Menu, bool, error) {
	data, err := c.store()
	if err != nil {
		return store.Menu{}, false, err
	}
	if snapshot != 0 {
		return data.Menu(snapshot)
	}
	if c.lastMenuMayBeUnsaved() {
		return store.Menu{}, false, errors.New("menus could not be saved from here, so a number might mean " +
			"a line of an older one. Give the session's alias or id, or use --snapshot")
	}
	return data.LastMenu(c.Viewer())
}
