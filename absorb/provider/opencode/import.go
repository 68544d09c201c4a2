package opencode

import (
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

// Import implements provider.Importer. It is one transaction. OpenCode's own
// import takes seconds and keeps half a session if it fails, so that serves only
// for tables which are not known.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	where := p.projectOf(ctx, s.Cwd)
	exported := newExport(s, where, p.modelFor(where), p.env.Now())
	if scratch != "" {
		path, err := exported.save(scratch)
		return provider.Imported{ID: exported.Info.ID, Path: path}, err
	}
	path, err := p.importTarget(ctx, where)
	if err != nil {
		return provider.Imported{}, err
	}
	err = transact(ctx, path, func(tx *sql.Tx) error { return exported.insert(tx, where) })
	if errors.Is(err, errUnknownSchema) {
		err = p.importByCLI(ctx, exported)
	}
	if err != nil {
		return provider.Imported{}, fmt.Errorf("cannot save the session for OpenCode: %w", err)
	}
	return provider.Imported{ID: exported.Info.ID, Path: path}, nil
}

// importTarget returns the database that OpenCode uses, and has it make one if need be.
func (p *Provider) importTarget(ctx context.Context, where project) (string, error) {
	paths := p.databases()
	if len(paths) == 0 {
		if _, err := p.run(ctx, where.cwd, "session", "list"); err != nil {
			return "", fmt.Errorf("OpenCode has no database yet, and could not make one: %w", err)
		}
		paths = p.databases()
	}
	if len(paths) == 0 {
		return "", fmt.Errorf("OpenCode made no database in %s. Set OPENCODE_DB to what \"opencode db path\" prints", p.dataDir)
	}
	// Of several builds' files, the one in use was changed last.
	latest := func(path string) (changed time.Time) {
		if db, err := p.database(path); err == nil {
			var stamp int64
			_ = db.each("SELECT ifnull(max(time_updated), 0) FROM project", nil, []any{&stamp}, func() { changed = time.UnixMilli(stamp) })
		}
		return changed
	}
	return slices.MaxFunc(paths, func(a, b string) int { return latest(a).Compare(latest(b)) }), nil
}

// run leaves out plugins, for which OpenCode may wait on the network.
func (p *Provider) run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	env := p.env
	env.Dir = dir
	return provider.Run(ctx, env, "", append([]string{program, "--pure"}, args...)...)
}

// transact changes the database whole or not at all.
func transact(ctx context.Context, path string, change func(*sql.Tx) error) error {
	db, err := sqlite.Open(path, writeWait, "foreign_keys(1)", "synchronous(normal)")
	if err != nil {
		return explain(path, err)
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return explain(path, err)
	}
	defer func() { _ = tx.Rollback() }()
	if err := change(tx); err != nil {
		return explain(path, err)
	}
	return explain(path, tx.Commit())
}

// checkSchema accepts tables that have the columns which an import fills, and
// demand no others.
func checkSchema(tx *sql.Tx) error {
	for table, columns := range map[string]string{
		"project": projectColumns, "session": sessionColumns, "message": messageColumns, "part": partColumns, "session_v2": "",
	} {
		var filled, others, demanded int
		err := tx.QueryRow(`SELECT count(*) FILTER (WHERE ours), count(*) FILTER (WHERE NOT ours), count(*) FILTER (WHERE demanded AND NOT ours)
			FROM (SELECT instr(?, ' ' || name || ',') > 0 AS ours, "notnull" AND dflt_value IS NULL AS demanded FROM pragma_table_info(?))`,
			" "+columns+",", table).Scan(&filled, &others, &demanded)
		if err != nil {
			return err
		}
		if filled != len(strings.Fields(columns)) || demanded > 0 || columns == "" && others > 0 {
			return errUnknownSchema
		}
	}
	return nil
}

func insertInto(table, columns string) string {
	return fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", table, columns, strings.Repeat(", ?", strings.Count(columns, ",")))
}

func (e export) insert(tx *sql.Tx, where project) error {
	if err := checkSchema(tx); err != nil {
		return err
	}
	s, now := e.Info, e.Info.Time.Updated
	vcs := sql.NullString{String: "git", Valid: where.isGit}
	if _, err := tx.Exec(insertInto("project", projectColumns)+" ON CONFLICT DO NOTHING", where.id, filepath.ToSlash(where.root), vcs, "[]", now, now); err != nil {
		return err
	}
	model, _ := json.Marshal(s.Model) // strings always encode
	if _, err := tx.Exec(insertInto("session", sessionColumns), s.ID, where.id, s.Slug, filepath.ToSlash(s.Directory), where.relativePath(),
		s.Title, s.Version, "build", sql.NullString{String: string(model), Valid: s.Model.ID != ""}, s.Time.Created, now); err != nil {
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
		m, id, at := step.Info, step.Info.ID, step.Info.Time.Created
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

func (e export) save(folder string) (string, error) {
	data, err := json.MarshalIndent(e, "", " ")
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, e.Info.ID+".json")
	return path, os.WriteFile(path, data, 0o600)
}

func (p *Provider) importByCLI(ctx context.Context, e export) error {
	folder, err := os.MkdirTemp(p.env.Get("TMPDIR"), "session-absorb-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	path, err := e.save(folder)
	if err != nil {
		return err
	}
	if _, err = p.run(ctx, e.Info.Directory, "import", path); err != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
		defer cancel()
		_, _ = p.run(ctx, e.Info.Directory, "session", "delete", e.Info.ID) // fails if nothing was written
	}
	return err
}
