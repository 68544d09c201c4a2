package opencode

import (
	"strconv"
	"strings"

	"session-absorb/absorb/provider"
)

// A session's row is not touched while a reply streams in, so the time of its last change
// is also sought in its last message. The title may come from one of its first.
const listV1 = `SELECT s.id,
	max(s.time_updated, ifnull(last.time_updated, 0),
		ifnull((SELECT max(time_updated) FROM part WHERE message_id = last.id), 0),
		ifnull((SELECT max(time_updated) FROM session WHERE parent_id = s.id), 0)),
	concat_ws(' ', s.title, s.directory, s.revert, s.time_archived, last.id, last.data,
		(SELECT group_concat(data) FROM part WHERE octet_length(data) < 100000 AND message_id IN (SELECT last.id UNION
			SELECT * FROM (SELECT id FROM message WHERE session_id = s.id ORDER BY time_created, id LIMIT 3))))
	FROM session s LEFT JOIN message last ON last.id =
		(SELECT id FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 1)
	WHERE s.id IN (SELECT ?1 UNION ALL SELECT id FROM session WHERE ?1 = '' AND parent_id IS NULL)`

const contentV1 = `WITH RECURSIVE family(id) AS
		(SELECT ?1 UNION SELECT s.id FROM session s JOIN family ON s.parent_id = family.id)
	SELECT CAST(data AS BLOB) FROM message WHERE session_id IN family
	UNION ALL SELECT CAST(data AS BLOB) FROM part WHERE session_id IN family`

// archive is one of the two places in which version 1 has kept sessions.
type archive interface {
	info(r *provider.Reader) (info, error)
	// messages returns those in r's Window, with their parts, in any order. A Window
	// leaves out what follows the first message that was undone.
	messages(r *provider.Reader, s info) []*message
}

func (p *Provider) readV1(r *provider.Reader) error { return p.readArchive(r, tables{}) }

// tables is the archive in the database.
type tables struct{}

func (tables) info(r *provider.Reader) (info, error) {
	return queryInfo(r, `SELECT id, json_object(`+infoColumns+`) FROM session WHERE id = ?`)
}

func (tables) messages(r *provider.Reader, s info) []*message {
	query := "SELECT time_created || ' ' || id, data FROM message WHERE session_id = ?1"
	args := []any{s.id}
	if r.Window.Size > 0 {
		query += " AND NOT ifnull((time_created, id) > (SELECT time_created, id FROM message WHERE id = ?2), 0)"
		query += " ORDER BY time_created" + direction(r) + ", id" + direction(r) + " LIMIT ?3"
		args = append(args, s.revert.messageID, r.Window.Messages())
	}
	var messages []*message
	byID := map[string]*message{}
	for key, record := range r.Rows(query, args...) {
		created, id, _ := strings.Cut(key, " ")
		m := parseMessage(id, record)
		m.created, _ = strconv.Atoi(created) // the column is an integer
		byID[id] = m
		messages = append(messages, m)
	}
	addParts := func(column, value string) {
		for key, record := range r.Rows("SELECT message_id || ' ' || id, data FROM part WHERE "+column+" = ?", value) {
			messageID, id, _ := strings.Cut(key, " ")
			if m := byID[messageID]; m != nil { // else it was written just now
				m.addPart(r, id, record)
			}
		}
	}
	if r.Window.Size == 0 {
		addParts("session_id", s.id)
		return messages
	}
	r.Partial = len(messages) == r.Window.Messages() || len(r.Warnings) > 0 && r.Window.Size < maxWindow
	for _, m := range messages {
		addParts("message_id", m.id)
	}
	return messages
}

// maxWindow bounds the search for a header's messages past damaged ones.
const maxWindow = 512

func direction(r *provider.Reader) string {
	if r.Window.Last {
		return " DESC"
	}
	return ""
}
