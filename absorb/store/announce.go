package store

import (
	"time"

	"session-absorb/absorb/session"
)

// The hooks run the queries in this file. Each reads a few index entries, however
// many handoffs there are.

// isAnnounced is the condition of the partial indexes that the queries use.
const isAnnounced = "ack_at IS NULL AND withdrawn_at IS NULL AND superseded_by IS NULL"

// LastHandoffID returns the id of the newest handoff, or 0.
func (s *Store) LastHandoffID() (int64, error) {
	id, _, err := first(query(s, scanValue[int64], "SELECT coalesce(max(id), 0) FROM handoffs"))
	return id, err
}

// TargetFolders returns the folders that start with prefix, and are the target of a
// handoff that may be announced.
func (s *Store) TargetFolders(prefix string) ([]string, error) {
	// Each step seeks to the next folder, past all the handoffs of the last.
	const next = "SELECT min(target_cwd) FROM handoffs WHERE " + isAnnounced + " AND target_cwd < ?2 AND target_cwd "
	return query(s, scanValue[string], `
		WITH RECURSIVE folders (path) AS (
			`+next+`>= ?1 UNION ALL
			SELECT (`+next+`> path) FROM folders WHERE path IS NOT NULL)
		SELECT path FROM folders WHERE path IS NOT NULL`, prefix, prefix+"\U0010FFFF")
}

// Announced returns, newest first, up to limit handoffs that wait for exactly one of
// targets and have not been superseded.
func (s *Store) Announced(targets []Target, now time.Time, limit int) ([]Handoff, error) {
	// Those that need an ack never expire, so they are a range of their own in the index.
	type indexRange struct {
		Target
		Given      bool `json:"cwd_given"`
		RequireAck bool `json:"require_ack"`
	}
	var ranges []indexRange
	for _, target := range targets {
		ranges = append(ranges, indexRange{target, target.CwdGiven, false}, indexRange{target, target.CwdGiven, true})
	}
	return query(s, scanHandoff, selectHandoffs+`WHERE id IN (
		SELECT h.id FROM json_each(?1) r CROSS JOIN handoffs h WHERE h.id IN (
			SELECT id FROM handoffs INDEXED BY handoffs_announced WHERE `+isAnnounced+`
			AND target_cwd = coalesce(r.value ->> 'target_cwd', '')
			AND cwd_given = r.value ->> 'cwd_given'
			AND target_cli = coalesce(r.value ->> 'target_cli', '')
			AND target_session = coalesce(r.value ->> 'target_session_id', '')
			AND require_ack = r.value ->> 'require_ack'
			AND expires_at > ?2
			ORDER BY expires_at DESC, id DESC LIMIT ?3))
		ORDER BY id DESC LIMIT ?3`, asJSON(ranges), now.UnixMilli(), limit)
}

// ExpiredUnread returns, newest first, those of the last few handoffs to expire that nobody but
// their sender read. It looks at those of sender, and of any session in folder unless that is empty.
func (s *Store) ExpiredUnread(sender session.Key, folder string, now time.Time) ([]Handoff, error) {
	const lastToExpire = " AND " + isAnnounced + " AND expires_at <= ?3 ORDER BY expires_at DESC LIMIT 3"
	return query(s, scanHandoff, selectHandoffs+`WHERE id IN (
		SELECT * FROM (SELECT id FROM handoffs INDEXED BY handoffs_by_sender
			WHERE session_id = ?1 AND ?1 != ''`+lastToExpire+`) UNION
		SELECT * FROM (SELECT id FROM handoffs INDEXED BY handoffs_by_folder
			WHERE cwd = ?2 AND ?2 != ''`+lastToExpire+`))
		AND NOT EXISTS (SELECT 1 FROM handoff_reads WHERE handoff = id AND viewer != source || ':' || session_id)
		ORDER BY id DESC`, sender.ID, folder, now.UnixMilli())
}

// HasReadHandoff reports whether a viewer has read a handoff that sender saved at a time or later.
func (s *Store) HasReadHandoff(viewer string, sender session.Key, since time.Time) (bool, error) {
	const statement = `SELECT 1 FROM handoff_reads CROSS JOIN handoffs ON id = handoff
		WHERE viewer = ? AND source = ? AND session_id = ? AND created_at >= ? LIMIT 1`
	_, found, err := first(query(s, scanValue[int], statement, viewer, sender.Source, sender.ID, since.UnixMilli()))
	return found, err
}
