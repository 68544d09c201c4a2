package codex

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/go-faster/jx"
	"github.com/gofrs/flock"

	"session-absorb/absorb/internal/jsonl"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

// Annotate implements provider.Annotator.
func (p *Provider) Annotate(headers []*session.Header) error {
	if len(headers) == 0 {
		return nil
	}
	names := make(map[string]string, len(headers))
	for _, h := range headers {
		names[h.ID] = ""
	}
	err := errors.Join(p.namesFromState(names), p.namesFromIndex(names))
	loaded := p.loadedThreads(names)
	for _, h := range headers {
		if name := session.TitleFrom(names[h.ID]); name != "" {
			h.Title = name
			h.Named = true
		}
		if loaded[h.ID] && h.Stop == session.Unfinished && !h.StopCopied {
			h.State = session.Working
		} else if loaded[h.ID] {
			h.State = session.Active
		}
	}
	return err
}

// namesFromIndex fills in missing names from the log of renames, in which the last line
// for an id holds.
func (p *Provider) namesFromIndex(names map[string]string) error {
	unnamed := maps.Clone(names)
	maps.DeleteFunc(unnamed, func(_, name string) bool { return name != "" })
	if len(unnamed) == 0 {
		return nil
	}
	file, err := jsonl.Open(filepath.Join(p.Home, "session_index.jsonl"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for line := range file.Backward() {
		id := value(line.Data).get("id").word()
		if _, wanted := unnamed[string(id)]; !wanted {
			continue
		}
		if name := value(line.Data).get("thread_name"); name != nil {
			names[string(id)] = name.text()
			delete(unnamed, string(id))
			if len(unnamed) == 0 {
				break
			}
		}
	}
	return file.Close()
}

// namesFromState never waits for a lock: the index has the same names.
func (p *Provider) namesFromState(names map[string]string) error {
	path := p.stateDatabase()
	if path == "" {
		return nil
	}
	db, err := sqlite.OpenReadOnly(path, 0)
	if err == nil {
		defer db.Close()
		err = queryNames(db, names)
	}
	// Older versions keep no names here.
	if err != nil && !strings.Contains(err.Error(), "no such ") {
		return fmt.Errorf("cannot read %s, so titles come from session_index.jsonl alone: %w", path, err)
	}
	return nil
}

func queryNames(db *sql.DB, names map[string]string) error {
	var ids jx.Encoder
	ids.Arr(func(e *jx.Encoder) {
		for id := range names {
			e.Str(id)
		}
	})
	const query = "SELECT id, name FROM threads WHERE id IN (SELECT value FROM json_each(?)) AND name <> ''"
	rows, err := db.Query(query, ids.String())
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var id, name string
		if err := rows.Scan(&id, &name); err != nil {
			return err
		}
		names[id] = jsonl.Valid(name)
	}
	return rows.Err()
}

// stateDatabase returns the state_N.sqlite of the newest Codex that ran, or "".
func (p *Provider) stateDatabase() (path string) {
	dir := p.stateDir()
	entries, _ := os.ReadDir(dir) // Scan reports an unreadable home
	newest := -1
	for _, entry := range entries {
		number, prefixed := strings.CutPrefix(entry.Name(), "state_")
		number, suffixed := strings.CutSuffix(number, ".sqlite")
		if version, err := strconv.Atoi(number); prefixed && suffixed && err == nil && version > newest {
			newest = version
			path = filepath.Join(dir, entry.Name())
		}
	}
	return path
}

// loadedThreads finds which of the threads a running Codex holds the lock of.
// A lock file that nobody holds was left by one that was killed.
func (p *Provider) loadedThreads(threads map[string]string) map[string]bool {
	dir := filepath.Join(p.Home, "thread-writer-locks")
	entries, _ := os.ReadDir(dir) // older versions have no locks
	loaded := map[string]bool{}
	for _, entry := range entries {
		id := strings.TrimSuffix(entry.Name(), ".lock")
		if _, wanted := threads[id]; wanted && entry.Type().IsRegular() {
			lock := flock.New(filepath.Join(dir, entry.Name()), flock.SetFlag(os.O_RDONLY))
			free, err := lock.TryRLock()
			loaded[id] = err == nil && !free
			_ = lock.Close()
		}
	}
	return loaded
}

// stateDir holds the databases. The setting counts for more than the variable.
func (p *Provider) stateDir() string {
	config, _ := readConfig(p.configPath()) // Codex reports a broken one
	if config.StateDir != "" {
		beside := p.Env
		beside.Dir = p.Home
		return beside.Abs(config.StateDir)
	}
	if moved := p.Env.Get(stateVar); moved != "" {
		return p.Env.Abs(moved)
	}
	return p.Home
}
