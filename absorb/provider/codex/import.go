package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/google/uuid"
	"github.com/pelletier/go-toml/v2"

	"session-absorb/absorb/provider"
	"session-absorb/absorb/provider/jsonl"
	"session-absorb/absorb/session"
)

// Accepts implements provider.Importer. The default model's window is 258,400
// tokens, and code takes about three characters to the token.
func (*Provider) Accepts() provider.Accepts {
	return provider.Accepts{Characters: 400_000, StructuredCalls: true, PromptImages: true, ResultImages: true}
}

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	modelProvider, err := p.modelProvider()
	if err != nil {
		return provider.Imported{}, err
	}
	id, err := uuid.NewV7()
	if err != nil {
		return provider.Imported{}, err
	}
	w := &writer{thread: id.String(), now: p.env.Now()}
	dir := cmp.Or(scratch, filepath.Join(p.liveDir(), filepath.FromSlash(w.now.Format("2006/01/02"))))
	path := filepath.Join(dir, "rollout-"+w.now.Format(nameTime)+"-"+w.thread+".jsonl")
	if err := provider.Publish(path, func(out io.Writer) error { return w.write(ctx, out, s, modelProvider) }); err != nil {
		return provider.Imported{}, fmt.Errorf("cannot write the Codex session in %s: %w", dir, err)
	}
	// The picker lists what its database knows, and a rename enters the thread there.
	return provider.Imported{ID: w.thread, Path: path, NeedsRename: scratch == ""}, nil
}

// modelProvider returns the user's provider. A thread is tied to the one that
// it names, and cannot be resumed if that is not configured.
func (p *Provider) modelProvider() (string, error) {
	type settings struct {
		ModelProvider string `toml:"model_provider"`
	}
	var config struct {
		settings
		Profile  string              `toml:"profile"`
		Profiles map[string]settings `toml:"profiles"`
	}
	path := p.configPath()
	data, err := jsonl.ReadFile(path)
	if err == nil {
		err = toml.Unmarshal(data, &config)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("cannot read Codex's model provider from %s: %w. Repair the file and try again", path, err)
	}
	return cmp.Or(config.Profiles[config.Profile].ModelProvider, config.ModelProvider, "openai"), nil
}
