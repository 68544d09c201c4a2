package absorb

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"session-absorb/absorb/plain"
	"session-absorb/absorb/provider"
	"session-absorb/absorb/session"
)

// Markdown is the target that writes HANDOFF.md, for a tool of any kind.
const Markdown session.Source = "markdown"

type markdownPage struct{ digest string }

func (*markdownPage) Accepts() provider.Accepts { return provider.Accepts{Characters: 60_000} }

func (m *markdownPage) Import(_ context.Context, s *session.Session, scratch string) (provider.Imported, error) {
	path := filepath.Join(cmp.Or(scratch, s.Cwd), "HANDOFF.md")
	if err := requireOwnPage(filepath.Join(s.Cwd, "HANDOFF.md")); err != nil {
		return provider.Imported{}, err
	}
	var page strings.Builder
	page.WriteString(m.digest + "\n# The conversation\n")
	for _, turn := range s.Turns[:len(s.Turns)-1] { // the last only answers the closing note
		fmt.Fprintf(&page, "\n**%s**\n%s\n", turn.Role, plain.Quote(turn.Text))
	}
	return provider.Imported{Path: path}, atomic.WriteFile(path, strings.NewReader(seal(page.String())+page.String()))
}

// seal is the first line of a page. It shows who wrote the rest, and that nobody
// has edited it.
func seal(page string) string {
	sum := sha256.Sum256([]byte(page))
	return fmt.Sprintf("<!-- Written by session-absorb, which leaves it alone once you edit it. %x -->\n", sum[:6])
}

func requireOwnPage(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	if err == nil && info.Mode().IsRegular() {
		content, _ := os.ReadFile(path)
		first, page, _ := strings.Cut(strings.ReplaceAll(strings.TrimPrefix(string(content), "\ufeff"), "\r\n", "\n"), "\n")
		if first+"\n" == seal(page) {
			return nil
		}
	}
	return fmt.Errorf("%s was not written by session-absorb, or has been edited, and was left as it is. Move it away, or choose another folder with --target-cwd", path)
}
