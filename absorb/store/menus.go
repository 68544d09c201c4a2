package store

import (
	"database/sql"
	"encoding/json"
	"slices"

	"session-absorb/absorb/session"
)

// keptMenus is how many menus, of all callers, can still be picked from.
const keptMenus = 500

// Menu is a numbered list of sessions as one caller saw it.
type Menu struct {
	Snapshot int64
	Sessions []session.Key
}

func scanMenu(rows *sql.Rows) (menu Menu, err error) {
	var list []byte
	if err = rows.Scan(&menu.Snapshot, &list); err == nil {
		err = json.Unmarshal(list, &menu.Sessions)
	}
	return menu, err
}

// LastMenu returns the menu that a caller saw last.
func (s *Store) LastMenu(caller string) (Menu, bool, error) {
	const statement = "SELECT id, sessions FROM menus WHERE caller = ? ORDER BY id DESC LIMIT 1"
	return first(query(s, scanMenu, statement, caller))
}

// Menu returns the menu with a snapshot number.
func (s *Store) Menu(snapshot int64) (Menu, bool, error) {
	return first(query(s, scanMenu, "SELECT id, sessions FROM menus WHERE id = ?", snapshot))
}

// SaveMenu remembers what a caller was shown, and returns its snapshot number.
func (s *Store) SaveMenu(caller string, sessions []session.Key) (snapshot int64, err error) {
	if last, found, _ := s.LastMenu(caller); found && slices.Equal(last.Sessions, sessions) {
		return last.Snapshot, nil
	}
	err = s.write(func(tx *sql.Tx) error {
		const insert = "INSERT INTO menus (caller, sessions) VALUES (?, ?) RETURNING id"
		if err := tx.QueryRow(insert, caller, asJSON(sessions)).Scan(&snapshot); err != nil {
			return err
		}
		_, err := tx.Exec("DELETE FROM menus WHERE id <= ?", snapshot-keptMenus)
		return err
	})
	return snapshot, err
}
