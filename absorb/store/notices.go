package store

import "session-absorb/absorb/session"

// FirstNotice records that a session is being told about a topic, and reports
// whether that is the first time. The zero Key stands for the user, in any session.
func (s *Store) FirstNotice(to session.Key, topic string) (bool, error) {
	// Reading first spares most calls the write lock.
	const find = "SELECT 1 FROM notices WHERE source = ? AND id = ? AND topic = ?"
	_, told, err := first(query(s, scanValue[int], find, to.Source, to.ID, topic))
	if told || err != nil {
		return false, err
	}
	added, err := s.exec("INSERT OR IGNORE INTO notices (source, id, topic) VALUES (?, ?, ?)", to.Source, to.ID, topic)
	return added == 1, err
}
