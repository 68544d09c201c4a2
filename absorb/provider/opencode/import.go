package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
	"session-absorb/absorb/sqlite"
)

// writeWait is as long as OpenCode itself waits for the write lock.
const writeWait = 5 * time.Second

// cleanupTime bounds the removal of a session after its context has ended.
const cleanupTime = 30 * time.Second

// The columns that an import fills.
const (
	projectColumns = "id, worktree, vcs, sandboxes, time_created, time_updated"
	sessionColumns = "id, project_id, slug, directory, path, title, version, agent, model, time_created, time_updated"
	messageColumns = "id, session_id, time_created, time_updated, data"
	partColumns    = "id, message_id, session_id, time_created, time_updated, data"
)

var errUnknownSchema = errors.New("its tables are not those of a known release")

// Accepts implements provider.Importer. The model may be anyone's, so the budget
// suits a context of 128,000 tokens, and images must suit every vendor.
func (*Provider) Accepts(string) provider.Accepts {
	return provider.Accepts{
		Characters:      280_000,
		StructuredCalls: true,
		PromptImages:    true,
		ResultImages:    true,
		Images: provider.ImageLimits{
			Formats:       []string{"png", "jpeg", "webp"},
			Side:          8000,
			SideAmongMany: 2000,
		},
	}
}

// Import implements provider.Importer. It is one transaction. OpenCode's own import takes
// seconds, and in version 1 keeps half a session if it fails, so that serves only where
// the rows cannot be written from here.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	var id string
	var records any
	var store func(database string) error
	database := p.databaseInUse()
	if p.isVersion2(ctx, database) {
		e := newExportV2(s, host.Real(s.Cwd), p.Env.Now())
		id = e.Info.ID
		records = e
		store = func(database string) error { return p.importV2(ctx, e, database) }
	} else {
		where := p.projectOf(ctx, s.Cwd)
		e := newExport(s, where, p.modelFor(where), p.Env.Now())
		id = e.Info.ID
		records = e
		store = func(database string) error { return p.importV1(ctx, e, where, database) }
	}
	if scratch != "" {
		path, err := saveExport(scratch, id, records)
		return provider.Imported{ID: id, Path: path}, err
	}
	if err := store(database); err != nil {
		return provider.Imported{}, fmt.Errorf("cannot save the session for OpenCode: %w", err)
	}
	return provider.Imported{ID: id, Path: cmp.Or(database, p.databaseInUse())}, nil
}

func (p *Provider) importV1(ctx context.Context, e export, where project, database string) error {
	if database == "" {
		if _, err := p.run(ctx, where.cwd, pure, "session", "list"); err != nil {
			return fmt.Errorf("it has no database yet, and could not make one: %w", err)
		}
		database = p.databaseInUse()
	}
	if database == "" {
		return fmt.Errorf(`it made no database in %s. Set OPENCODE_DB to what "opencode db path" prints`, p.Home)
	}
	err := transact(ctx, database, func(tx *sql.Tx) error { return e.insert(tx, where) })
	if !errors.Is(err, errUnknownSchema) {
		return err
	}
	return p.withExportFile(e.Info.ID, e, func(path string) error {
		_, err := p.run(ctx, where.cwd, pure, "import", path)
		if err != nil {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
			defer cancel()
			_, _ = p.run(ctx, where.cwd, pure, "session", "delete", e.Info.ID) // fails if nothing was written
		}
		return err
	})
}

// databaseInUse returns "" if there is none. Of several builds' files, it is the one
// that was changed last.
func (p *Provider) databaseInUse() string {
	paths := databases(p.Base)
	if len(paths) == 0 {
		return ""
	}
	changed := func(path string) (latest int64) {
		if db, err := p.OpenDatabase(path); err == nil {
			_ = db.Each("SELECT ifnull(max(time_updated), 0) FROM project", nil, []any{&latest}, func() {})
		}
		return latest
	}
	return slices.MaxFunc(paths, func(a, b string) int { return cmp.Compare(changed(a), changed(b)) })
}

// pure has version 1 leave out plugins, for which it may wait on the network.
const pure = "--pure"

func (p *Provider) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return provider.Run(ctx, provider.InFolder(p.Env, dir, ""), "", append([]string{program}, args...)...)
}

// transact changes the database whole or not at all.
func transact(ctx context.Context, path string, change func(*sql.Tx) error) error {
	db, err := sqlite.Open(path, writeWait, "foreign_keys(1)", "synchronous(normal)")
	if err != nil {
		return provider.ExplainSQLite(path, err)
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return provider.ExplainSQLite(path, err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return provider.ExplainSQLite(path, err)
	}
	return provider.ExplainSQLite(path, tx.Commit())
}

// checkSchema accepts tables that have the columns which an import fills, and
// demand no others.
func checkSchema(tx *sql.Tx, columnsOf map[string]string) error {
	const query = `SELECT count(*) FILTER (WHERE ours), count(*) FILTER (WHERE demanded AND NOT ours) FROM
		(SELECT instr(?, ' ' || name || ',') > 0 AS ours, "notnull" AND dflt_value IS NULL AS demanded
		FROM pragma_table_info(?))`
	for table, columns := range columnsOf {
		var filled, demanded int
		if err := tx.QueryRow(query, " "+columns+",", table).Scan(&filled, &demanded); err != nil {
			return err
		}
		if filled != len(strings.Fields(columns)) || demanded > 0 {
			return errUnknownSchema
		}
	}
	return nil
}

func checkSchemaV1(tx *sql.Tx) error {
	return checkSchema(tx, map[string]string{
		"project": projectColumns, "session": sessionColumns, "message": messageColumns, "part": partColumns,
	})
}

func insertInto(table, columns string) string {
	more := strings.Repeat(", ?", strings.Count(columns, ","))
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", table, columns, more)
}

func (e export) insert(tx *sql.Tx, where project) error {
	if err := checkSchemaV1(tx); err != nil {
		return err
	}
	s := e.Info
	now := s.Time.Updated
	vcs := sql.NullString{String: "git", Valid: where.isGit}
	_, err := tx.Exec(insertInto("project", projectColumns)+" ON CONFLICT DO NOTHING",
		where.id, filepath.ToSlash(where.root), vcs, "[]", now, now)
	if err != nil {
		return err
	}
	model, _ := json.Marshal(s.Model) // strings always encode
	_, err = tx.Exec(insertInto("session", sessionColumns),
		s.ID, where.id, s.Slug, filepath.ToSlash(s.Directory), where.relativePath(), s.Title, s.Version, "build",
		sql.NullString{String: string(model), Valid: s.Model.ID != ""}, s.Time.Created, now)
	if err != nil {
		return err
	}
	addMessage, err := tx.Prepare(insertInto("message", messageColumns))
	if err != nil {
		return err
	}
	addPart, err := tx.Prepare(insertInto("part", partColumns))
	if err != nil {
		return err
	}
	for _, step := range e.Messages {
		m := step.Info
		id := m.ID
		at := m.Time.Created
		m.idsJSON = idsJSON{}
		if err := addRow(addMessage, m, id, s.ID, at, at); err != nil {
			return err
		}
		for _, part := range step.Parts {
			partID := part.ID
			part.idsJSON = idsJSON{}
			if err := addRow(addPart, part, partID, id, s.ID, at, at); err != nil {
				return err
			}
		}
	}
	return nil
}

func addRow(insert *sql.Stmt, record any, columns ...any) error {
	data, err := json.Marshal(record)
	if err == nil {
		_, err = insert.Exec(append(columns, string(data))...)
	}
	return err
}

func saveExport(folder, id string, records any) (string, error) {
	data, err := json.MarshalIndent(records, "", " ")
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, id+".json")
	return path, os.WriteFile(path, data, 0o600)
}

// withExportFile gives use a file that holds the records, and removes it afterwards.
func (p *Provider) withExportFile(id string, records any, use func(path string) error) error {
	folder, err := os.MkdirTemp(p.Env.Get("TMPDIR"), "session-absorb-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path, err := saveExport(folder, id, records)
	if err != nil {
		return err
	}
	return use(path)
}
