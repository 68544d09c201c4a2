package gemini

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/google/uuid"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Accepts implements provider.Importer. The hosted API may demand a signature
// on each call, which only its own models can give, so calls default to prose.
func (*Provider) Accepts(string) provider.Accepts {
	return provider.Accepts{
		Characters:   800_000,
		PromptImages: true,
		Images:       provider.ImageLimits{Formats: []string{"png", "jpeg", "webp"}},
	}
}

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (_ provider.Imported, err error) {
	id := uuid.NewString()
	now := p.Env.Now().UTC()
	cwd := host.Real(s.Cwd)
	if err := ctx.Err(); err != nil {
		return provider.Imported{}, err
	}
	chats := scratch
	if chats == "" {
		atomicfile.RemoveAbandoned(p.Home, "tmp/*/chats")
		chats, err = p.chatsFolder(cwd)
	}
	path := filepath.Join(chats, filePrefix+now.Format("2006-01-02T15-04")+"-"+id[:shortID]+".jsonl")
	if err == nil {
		err = atomicfile.Publish(path, func(out io.Writer) error { return writeSession(ctx, out, s, id, cwd, now) })
	}
	if err != nil {
		return provider.Imported{}, fmt.Errorf(
			"cannot save the session for Gemini CLI: %w. Check that the folder can be written", err)
	}
	return provider.Imported{ID: id, Path: path}, nil
}
