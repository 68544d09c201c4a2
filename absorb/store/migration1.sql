CREATE TABLE sessions (
	source TEXT NOT NULL, id TEXT NOT NULL,
	alias TEXT NOT NULL, cwd TEXT NOT NULL, title TEXT NOT NULL DEFAULT '',
	origin_source TEXT NOT NULL DEFAULT '', origin_id TEXT NOT NULL DEFAULT '',
	PRIMARY KEY (source, id)) WITHOUT ROWID;
CREATE TABLE aliases (code TEXT PRIMARY KEY, source TEXT NOT NULL, id TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE counters (prefix TEXT PRIMARY KEY, last INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE handoffs (
	id INTEGER PRIMARY KEY AUTOINCREMENT, created_at INTEGER NOT NULL, expires_at INTEGER NOT NULL,
	source TEXT NOT NULL, session_id TEXT NOT NULL, cwd TEXT NOT NULL, title TEXT NOT NULL,
	target_cli TEXT NOT NULL, target_cwd TEXT NOT NULL, target_session TEXT NOT NULL,
	notes TEXT NOT NULL, require_ack INTEGER NOT NULL, brief_path TEXT NOT NULL,
	ack_at INTEGER, ack_source TEXT NOT NULL, ack_session TEXT NOT NULL, ack_note TEXT NOT NULL,
	brief TEXT NOT NULL);
CREATE INDEX handoffs_waiting ON handoffs (expires_at) WHERE ack_at IS NULL;
CREATE INDEX handoffs_sent ON handoffs (session_id);
CREATE TABLE menus (id INTEGER PRIMARY KEY AUTOINCREMENT, caller TEXT NOT NULL, sessions TEXT NOT NULL);
CREATE TABLE marks (
	caller TEXT NOT NULL, source TEXT NOT NULL, id TEXT NOT NULL,
	turn_id TEXT NOT NULL, progress INTEGER NOT NULL, turn_at INTEGER NOT NULL,
	PRIMARY KEY (caller, source, id)) WITHOUT ROWID;
CREATE TABLE imports (name TEXT PRIMARY KEY) WITHOUT ROWID;
