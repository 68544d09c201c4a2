package codex

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/google/uuid"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

const (
	// defaultWindow is the default model's context, in tokens.
	defaultWindow = 258_400
	// ownPromptTokens is set aside for Codex's instructions and tools.
	ownPromptTokens = 12_000
	// defaultBudget fills about half of that window, at three characters of code to the token.
	defaultBudget = 400_000
	// leastBudget holds a digest and the last request.
	leastBudget = 4000
)

// Accepts implements provider.Importer. A smaller window gets the same share as the default.
func (p *Provider) Accepts(cwd string) provider.Accepts {
	share := float64(p.contextTokens(cwd, defaultWindow)-ownPromptTokens) / (defaultWindow - ownPromptTokens)
	return provider.Accepts{
		Characters:      max(int(share*defaultBudget), leastBudget),
		StructuredCalls: true,
		PromptImages:    true,
		ResultImages:    true,
		Images:          provider.ImageLimits{Formats: []string{"png", "jpeg", "gif", "webp"}, StillOnly: true},
	}
}

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	configured, err := p.settings()
	if err != nil {
		return provider.Imported{}, err
	}
	id, err := uuid.NewV7()
	if err != nil {
		return provider.Imported{}, err
	}
	w := &writer{thread: id.String(), now: p.Env.Now()}
	dir := scratch
	if dir == "" {
		dir = filepath.Join(p.Home, liveDir, filepath.FromSlash(w.now.Format("2006/01/02")))
		atomicfile.RemoveAbandoned(filepath.Join(p.Home, liveDir), "*/*/*")
	}
	path := filepath.Join(dir, namePrefix+w.now.Format(nameTime)+"-"+w.thread+".jsonl")
	// A thread is tied to the provider that it names, and cannot be resumed if that is not configured.
	err = atomicfile.Publish(path, func(out io.Writer) error { return w.write(ctx, out, s, configured.ModelProvider) })
	if err != nil {
		return provider.Imported{}, fmt.Errorf("cannot write the Codex session in %s: %w", dir, err)
	}
	// The picker lists what its database knows, and a rename enters the thread there.
	return provider.Imported{ID: w.thread, Path: path, NeedsRename: scratch == ""}, nil
}
