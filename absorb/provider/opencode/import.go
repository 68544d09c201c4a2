package opencode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Accepts implements provider.Importer.
func (*Provider) Accepts(string) provider.Accepts {
	accepts := provider.AcceptsAnyModel()
	accepts.ResultImages = true
	return accepts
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
	folder, err := p.Env.MakeTempDir()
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
