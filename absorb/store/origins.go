package store

// Transferred returns the records that have an Origin.
func (s *Store) Transferred() ([]Record, error) {
	return query(s, scanRecord, "SELECT "+recordColumns+" FROM sessions s WHERE origin_id != ''")
}
