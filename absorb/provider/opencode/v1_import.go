package opencode

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"
)

// cleanupTime bounds the removal of a session after its context has ended.
const cleanupTime = 30 * time.Second

// The columns that an import fills.
const (
	projectColumns = "id, worktree, vcs, sandboxes, time_created, time_updated"
	sessionColumns = "id, project_id, slug, directory, path, title, version, agent, model, time_created, time_updated"
	messageColumns = "id, session_id, time_created, time_updated, data"
	partColumns    = "id, message_id, session_id, time_created, time_updated, data"
)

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

func checkSchemaV1(tx *sql.Tx) error {
	return checkSchema(tx, map[string]string{
		"project": projectColumns, "session": sessionColumns, "message": messageColumns, "part": partColumns,
	})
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
