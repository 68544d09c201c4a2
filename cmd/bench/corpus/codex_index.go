package corpus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
)

// codexFormat also keeps Codex's two indexes of its threads.
type codexFormat struct {
	database
	root  string
	names []byte
}

const codexSchema = `
CREATE TABLE IF NOT EXISTS threads (
	id TEXT PRIMARY KEY, rollout_path TEXT NOT NULL, created_at INTEGER NOT NULL, updated_at INTEGER NOT NULL,
	source TEXT NOT NULL, model_provider TEXT NOT NULL DEFAULT 'openai', cwd TEXT NOT NULL, title TEXT NOT NULL,
	sandbox_policy TEXT NOT NULL, archived INTEGER NOT NULL DEFAULT 0, git_branch TEXT DEFAULT 'main',
	first_user_message TEXT NOT NULL DEFAULT '', model TEXT DEFAULT 'gpt-6.3-astra', created_at_ms INTEGER, updated_at_ms INTEGER,
	preview TEXT NOT NULL DEFAULT '', history_mode TEXT NOT NULL DEFAULT 'paginated', name TEXT);
CREATE TABLE IF NOT EXISTS thread_spawn_edges (parent_thread_id TEXT NOT NULL, child_thread_id TEXT NOT NULL PRIMARY KEY, status TEXT NOT NULL);`

func openCodex(home string) (format, error) {
	root := filepath.Join(home, ".codex")
	db, err := openDatabase(filepath.Join(root, "state_5.sqlite"), codexSchema)
	return &codexFormat{database: db, root: root}, err
}

func (f *codexFormat) create(d *draft) (transcript, error) {
	d.ID = threadID(d)
	c := &codex{format: f, isNew: true}
	c.rollout(d, "", `"thread_source":"user",`)
	return c, nil
}

func (f *codexFormat) reopen(d *draft) (transcript, error) {
	last, err := lastMatch(d.Path, `"ordinal":(\d+)`)
	if err != nil {
		return nil, err
	}
	ordinal, err := strconv.Atoi(last)
	return &codex{lines: openLines(d), format: f, ordinal: ordinal + 1}, err
}

func (f *codexFormat) index(c *codex) error {
	updated := c.clock.UnixMilli()
	if !c.isNew {
		_, err := f.Exec(`UPDATE threads SET updated_at = ?1/1000, updated_at_ms = ?1 WHERE id = ?2`, updated, c.ID)
		return err
	}
	if c.parent != "" {
		if _, err := f.Exec(`INSERT INTO thread_spawn_edges VALUES (?, ?, 'open')`, c.parent, c.ID); err != nil {
			return err
		}
	}
	f.names = fmt.Appendf(f.names, `{"id":"%s","thread_name":%s,"updated_at":"%s"}`+"\n", c.ID, quote(c.Title), c.stamp())
	_, err := f.Exec(`INSERT INTO threads (id, rollout_path, created_at, updated_at, created_at_ms, updated_at_ms, source, cwd, title, first_user_message, preview, name, sandbox_policy)
		VALUES (?1, ?2, ?3/1000, ?4/1000, ?3, ?4, ?5, ?6, ?7, ?7, ?7, ?7, hex(zeroblob(300)))`,
		c.ID, c.Path, c.clock.Add(-c.length()).UnixMilli(), updated, c.source("cli"), c.Cwd, c.Title)
	return err
}

func (f *codexFormat) close() error {
	if f.names == nil {
		return f.database.close()
	}
	return errors.Join(f.database.close(), os.WriteFile(filepath.Join(f.root, "session_index.jsonl"), f.names, 0o600))
}
