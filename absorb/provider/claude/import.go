package claude

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"unicode"
	"unicode/utf16"

	"github.com/google/uuid"

	"session-absorb/absorb/atomicfile"
	"session-absorb/absorb/host"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Accepts implements provider.Importer. The budget is about 115,000 tokens, which
// leaves room for the CLI's own prompt in the smallest context, of 200,000.
func (*Provider) Accepts(string) provider.Accepts {
	return provider.Accepts{
		Characters:      400_000,
		StructuredCalls: true,
		PromptImages:    true,
		ResultImages:    true,
		Images: provider.ImageLimits{
			Formats:       []string{"png", "jpeg", "gif", "webp"},
			Side:          8000,
			SideAmongMany: 2000,
		},
	}
}

// Import implements provider.Importer.
func (p *Provider) Import(ctx context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	id := uuid.NewString()
	cwd := host.Real(s.Cwd)
	folder := scratch
	if folder == "" {
		folder = filepath.Join(p.projects(), p.projectName(cwd))
		atomicfile.RemoveAbandoned(p.projects(), "*")
	}
	path := filepath.Join(folder, id+extension)
	err := atomicfile.Publish(path, func(file io.Writer) error {
		return writeSession(ctx, file, s, id, cwd, p.Env.Now())
	})
	if err != nil {
		return provider.Imported{}, fmt.Errorf("cannot write the Claude Code session: %w", err)
	}
	return provider.Imported{ID: id, Path: path}, nil
}

// projectName names the folder that the CLI lists in cwd. The user can fix one,
// but only along with a store of their own.
func (p *Provider) projectName(cwd string) string {
	if name := p.Env.Get("CLAUDE_CODE_PROJECT_DIR_NAME"); provider.IsName(name) && p.Env.Get(configVar) != "" {
		return name
	}
	return slug(cwd)
}

const maxSlug = 200

// slug names a project's folder as the CLI does, which counts in UTF-16.
func slug(cwd string) string {
	var name []byte
	var hash int32
	for _, unit := range utf16.Encode([]rune(cwd)) {
		hash = hash*31 + int32(unit)
		if unit > unicode.MaxASCII || !unicode.IsLetter(rune(unit)) && !unicode.IsDigit(rune(unit)) {
			unit = '-'
		}
		name = append(name, byte(unit))
	}
	if len(name) <= maxSlug {
		return string(name)
	}
	return string(name[:maxSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}
