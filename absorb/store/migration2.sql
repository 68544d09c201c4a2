-- cwd_given is set where the sender named the target folder.
ALTER TABLE handoffs ADD COLUMN cwd_given INTEGER NOT NULL DEFAULT 0;
ALTER TABLE handoffs ADD COLUMN withdrawn_at INTEGER;
-- superseded_by is the newer handoff of the same work, which is announced in this one's place.
ALTER TABLE handoffs ADD COLUMN superseded_by INTEGER;

-- Format 1 did not say whether the folder was named. By default it is the sender's, or holds it.
UPDATE handoffs SET cwd_given = 1
WHERE target_cwd != '' AND substr(cwd, 1, length(target_cwd)) != target_cwd;
UPDATE handoffs SET superseded_by = later.next_id
FROM (
	SELECT id, lead(id) OVER (
		PARTITION BY source, session_id, target_cli, target_cwd, target_session ORDER BY id) AS next_id
	FROM handoffs) AS later
WHERE later.id = handoffs.id AND later.next_id IS NOT NULL AND session_id != '';

CREATE INDEX handoffs_announced ON handoffs (target_cwd, cwd_given, target_cli, target_session, require_ack, expires_at)
WHERE ack_at IS NULL AND withdrawn_at IS NULL AND superseded_by IS NULL;
CREATE INDEX handoffs_by_sender ON handoffs (session_id, expires_at)
WHERE ack_at IS NULL AND withdrawn_at IS NULL AND superseded_by IS NULL;
CREATE INDEX handoffs_by_folder ON handoffs (cwd, expires_at)
WHERE ack_at IS NULL AND withdrawn_at IS NULL AND superseded_by IS NULL;

-- Who has read which brief. The newest row is the latest reading.
CREATE TABLE handoff_reads (handoff INTEGER NOT NULL, viewer TEXT NOT NULL, UNIQUE (handoff, viewer));
CREATE INDEX handoff_reads_by_viewer ON handoff_reads (viewer);

-- Sessions whose work went to another. to_id is empty until a launched handoff is acknowledged.
CREATE TABLE switches (
	source TEXT NOT NULL, id TEXT NOT NULL,
	to_source TEXT NOT NULL, to_id TEXT NOT NULL, handoff INTEGER NOT NULL,
	PRIMARY KEY (source, id)) WITHOUT ROWID;

-- What the hooks have already told each session.
CREATE TABLE notices (
	source TEXT NOT NULL, id TEXT NOT NULL, topic TEXT NOT NULL,
	PRIMARY KEY (source, id, topic)) WITHOUT ROWID;

-- The session that each tab started last.
CREATE TABLE tabs (source TEXT NOT NULL, tab TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (source, tab)) WITHOUT ROWID;

-- Sessions that carry on another's work.
CREATE TABLE links (
	source TEXT NOT NULL, id TEXT NOT NULL, kind TEXT NOT NULL,
	from_source TEXT NOT NULL, from_id TEXT NOT NULL, created_at INTEGER NOT NULL,
	PRIMARY KEY (source, id)) WITHOUT ROWID;

-- What is known of each folder, for when it has been renamed or removed.
CREATE TABLE folders (path TEXT PRIMARY KEY, identity TEXT NOT NULL, project TEXT NOT NULL) WITHOUT ROWID;
